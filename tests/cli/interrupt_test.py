# Not under sanitizers: it would take minutes.
"""[interrupt]: where one can be taken on each CPU, what a handler may do, and what it must find."""

from programs import POOL, DescriptorTest, link_6502, link_8080

# A stack of four slots. `free` counts its slot before it stores it, so {a} to {d} decide whether that is safe.
STACK_6502 = """
        .zeropage
count:  .res 1
slots:  .res 4
spare:  .res 1
        .code
init:   ldx #4; stx count
fill:   dex; txa; sta slots,x; bne fill; rts
alloc:  sei; lda #$ff; ldx count; beq none; dex; stx count; lda slots,x
none:   cli; rts
free:   {a}
        ldx count; inc count
        {b}
        sta slots,x
        {c}
        rts
{more}
"""
STACK_8080 = """
        .bss
slots:  .space 4
count:  .space 1
spare:  .space 1
        .text
init:   ld hl,count; ld (hl),l
fill:   dec l; ld (hl),l; jr nz,fill; ret
alloc:  di; ld hl,count; ld a,(hl); sub 1; jr c,none; ld (hl),a; ld l,a; ld a,(hl)
none:   ei; ret
free:   {a}
        ld hl,count; inc (hl); ld l,(hl); dec l
        {b}
        ld (hl),a
        {c}
        ret
{more}
"""
RUNS = {"runs": ["alloc", "free"]}


class StackTest(DescriptorTest):
    def stack(self, cpu, a="", b="", c="", more=""):
        is_6502 = cpu.startswith("65")
        source = (STACK_6502 if is_6502 else STACK_8080).format(a=a, b=b, c=c, more=more)
        self.write("a.s", source.replace("; ", "\n "))
        link_6502(self.folder) if is_6502 else link_8080(self.folder)
        alloc = {"call": "alloc", "result": "a", "failed": "a == $FF"}
        self.descriptor = {**POOL, "cpu": cpu, "ops": {**POOL["ops"], "alloc": alloc}, "interrupt": RUNS}


class Masks(StackTest):
    def test_the_6502_takes_none_between_sei_and_the_instruction_after_cli_or_plp(self):
        for cpu in ("6502", "65c02"):
            for a, b, c in (("sei", "", "cli"), ("sei", "cli", ""), ("php; sei", "plp", "")):
                self.stack(cpu, a, b, c)
                self.assertNotIn("interrupt", self.passes()["unchecked"])
            for a, b in (("sei", "cli; nop"), ("php; sei", "plp; nop")):
                self.stack(cpu, a, b)
                self.fails("interrupt", 3, "an interrupt after 'nop'")

    def test_the_6502_takes_one_straight_after_sei_and_straight_after_rti(self):
        self.stack("6502", "sei", "cli; sei", "cli")
        self.fails("interrupt", 3, "after 'sei'")
        self.stack("6502", "tay; lda #>on; pha; lda #<on; pha; tya; php; sei", "rti\non:")
        self.fails("interrupt", 3, "after 'rti'")

    def test_the_z80_and_the_sm83_take_none_between_di_and_the_instruction_after_ei(self):
        for cpu in ("z80", "z80n", "sm83"):
            for b, c in (("", "ei"), ("ei", ""), ("ei; di", "ei")):
                self.stack(cpu, "di", b, c)
                self.passes()
            self.stack(cpu, "di", "ei; nop")
            self.fails("interrupt", 3, "after 'nop'")

    def test_no_mask_holds_off_an_nmi(self):
        for cpu, a, c in (("6502", "sei", "cli"), ("z80", "di", "ei")):
            self.stack(cpu, a, "", c)
            self.fails("interrupt", 1, "an NMI after", interrupt={"nmi": True})

    def test_a_mask_lasts_from_one_step_to_the_next(self):
        steps = [{"call": "hold"}, {"call": "free", "set": {"a": "node"}}, {"call": "resume"}]
        for cpu, more in (("6502", "hold: sei; rts\nresume: cli; rts"), ("sm83", "hold: di; ret\nresume: ei; ret")):
            self.stack(cpu, more=more)
            self.passes(ops={"free": {"call": None, "set": None, "steps": steps}})
            self.fails("interrupt", ops={"free": {"call": None, "set": None, "steps": steps[1:]}})

    def test_an_operation_can_be_held_to_ending_with_interrupts_enabled(self):
        for cpu, hold, resume in (("6502", "sei", "cli"), ("z80", "di", "ei"), ("sm83", "di", "ei")):
            self.stack(cpu, hold, "", resume)
            self.passes(interrupt={"ends_enabled": True})
            self.stack(cpu, hold)
            self.passes()
            self.fails("interrupt", 2, "returns with interrupts masked", interrupt={"ends_enabled": True})

    def test_a_race_goes_unseen_without_the_table_or_when_skipped(self):
        self.stack("6502")
        self.fails("interrupt", 2)
        self.assertIn("interrupt", self.passes(interrupt=None)["unchecked"])
        self.assertIn("interrupt", self.passes(skip=["interrupt"])["unchecked"])


class Handlers(StackTest):
    def test_a_temporary_is_shared_unless_the_handler_saves_it(self):
        self.stack("6502", "sta spare; sei; lda spare", "", "cli")
        self.fails("interrupt", 3, "runs 'free node=")
        self.passes(interrupt={"saves": ["spare..spare"]})

    def test_so_is_an_operand_that_the_code_writes(self):
        self.stack("6502", "sta held+1; sei\nheld: lda #0", "", "cli")
        self.fails("interrupt", 3)

    def test_a_handler_that_waits_for_the_interrupted_call_hangs(self):
        self.stack("6502", "\nwait: ldy spare; bne wait; inc spare; sei", "", "dec spare; cli")
        self.fails("interrupt", 3, "the handler breaks termination", memory={"zeroed": ["spare..spare"]})

    def test_a_leak_shows_though_nothing_describes_the_free_nodes(self):
        self.stack("6502", "sei", "", "cli")
        self.passes(free=None)
        self.stack("6502", "ldx count; sei; stx count", "", "cli")
        self.fails("interrupt", 2, "a later alloc", free=None)

    def test_a_handler_keeps_to_what_an_operation_requires(self):
        self.stack("6502", "sei", "", "cli", more="take: sei; dec count; ldx count; lda slots,x; cli; rts")
        self.passes(ops={"alloc": {"call": "take", "failed": None, "requires": "live < 4"}})

    def test_a_handler_does_not_allocate_past_a_capacity_that_is_skipped(self):
        self.stack("6502", "sei", "", "cli", more="take: sei; dec count; ldx count; lda slots,x; cli; rts")
        self.passes(skip=["capacity"], ops={"alloc": {"call": "take", "failed": None}})

    def test_what_lies_below_the_stack_pointer_is_lost(self):
        self.stack("z80", "ld b,a; push bc; pop bc; dec sp; dec sp; pop af; di", "", "ei")
        self.fails("interrupt", 2, "pushes the registers over something in use")
        self.stack("z80", "di; ld b,a; push bc; pop bc; dec sp; dec sp; pop af", "", "ei")
        self.passes()

    def test_a_fault_that_needs_no_interrupt_keeps_its_own_name(self):
        self.stack("6502", "sei; lda #3", "", "cli")
        self.fails("ownership", 3)


class Commands(StackTest):
    def test_every_search_finds_the_race_and_its_trace_replays(self):
        self.stack("z80", "di", "ei; nop")
        self.write("long.trace", "a = alloc\nfree node=a\nb = alloc\nrepeat 3 alloc\nfree node=b\n")
        for command, *rest in (("prove",), ("shrink", "long.trace"), ("fuzz", "--time", "1s", "--jobs", 1)):
            with self.subTest(command):
                failure = self.failure(command, self.describe(), *rest)
                self.assertEqual((failure["properties"], failure["length"]), (["interrupt"], 3))
                self.assertEqual(self.failure("replay", "a.toml", failure["file"])["message"], failure["message"])

    def test_interrupts_add_no_states_to_a_proof(self):
        self.stack("6502", "sei", "", "cli")
        states = self.result("prove", self.describe())["states"]
        self.assertEqual(self.result("prove", self.describe(interrupt=None))["states"], states)
