# Not under sanitizers: it would take minutes.
"""The properties that only an emulated machine has, and the keys that bear on them."""

from programs import DescriptorTest

CPUS = ("6502", "65c02", "z80", "z80n", "sm83")


def alloc(**keys):
    return {"alloc": keys}


class MachineTest(DescriptorTest):
    def pools(self, on_6502, on_8080, more=("", ""), cpus=("6502", "z80", "sm83")):
        """Builds the pool for each CPU in turn, with `alloc` beginning as given."""
        for cpu in cpus:
            family = 0 if cpu.startswith("65") else 1
            self.pool(cpu, (on_6502, on_8080)[family], more[family])
            yield cpu


class Properties(MachineTest):
    def test_the_pool_is_sound_on_every_cpu(self):
        for _ in self.pools("", "", cpus=CPUS):
            result = self.passes()
            self.assertEqual((result["peak_live"], result["assumptions"]), (4, []))
            self.assertLessEqual({"stray-write", "register", "assertion", "cycles"}, set(result["unchecked"]))

    def test_an_illegal_opcode_is_a_crash(self):
        for _ in self.pools(".byte 2", ".byte 0xED, 0", cpus=("6502", "z80", "z80n", "sm83")):
            self.fails("crash", 1, "(alloc) is no instruction")

    def test_each_variant_has_its_own_opcodes(self):
        for plain, variant, opcode in (("6502", "65c02", ".byte $12, count"), ("z80", "z80n", ".byte 0xED, 0x23")):
            self.pool(variant, opcode)
            self.passes(memory={"zeroed": ["0..$FFF"]})
            self.fails("crash", 1, cpu=plain)

    def test_a_jump_to_nothing_is_a_crash(self):
        for _ in self.pools("jsr $1234", "call 0x1234"):
            self.fails("crash", 1, "$1234, where no code is loaded")
            self.fails("crash", 1, "[stubs]", memory={"rom": ["$1000..$1FFF"]})

    def test_brk_without_a_handler_is_a_crash(self):
        self.pool("6502", "brk")
        self.fails("crash", 1, "has no handler")
        self.fails("crash", 1, "has no handler", memory={"zeroed": ["0..$FFFF"]})

    def test_an_endless_loop_is_termination_whatever_it_pushed(self):
        hooks = ("jsr nothing; pha; pha; spin: jmp spin", "call nothing; push hl; spin: jr spin")
        for _ in self.pools(*hooks, more=("nothing: rts", "nothing: ret")):
            self.fails("termination", 1, "1,000,000 cycles")

    def test_waiting_for_an_interrupt_is_termination(self):
        for _ in self.pools("wai", "halt", cpus=("65c02", "z80", "sm83")):
            self.fails("termination", 1, "no interrupt comes")

    def test_a_call_may_take_exactly_a_million_cycles(self):
        # 7 + 10 + 38,460 * 26 - 5 + 4 * 2 + 10 + 10 T-states.
        wait = "wait: ld a,0; ld bc,38460; round: dec bc; ld a,b; or c; jr nz,round; nop; nop; jp done; done: ret"
        steps = {"init": {"call": None, "steps": [{"call": "wait"}, {"call": "init"}]}}
        self.pool("z80", more=wait)
        self.passes(ops=steps)
        self.pool("z80", more=wait.replace("nop; nop", "nop; ret c"))
        self.fails("termination", 0, ops=steps)

    def test_a_push_without_its_pop_breaks_the_stack(self):
        for _ in self.pools("pha", "push bc"):
            self.fails("stack", 1, "no call pushed")
            self.fails("crash", 1, skip=["stack"])

    def test_a_pop_without_its_push_breaks_the_stack(self):
        for _ in self.pools("pla; pla", "pop bc"):
            self.fails("stack", 1, "no call pushed")

    def test_returning_with_the_pointer_moved_breaks_the_stack(self):
        for _ in self.pools("pla; tax; pla; pha; pha; txa; pha", "pop bc; dec sp; push bc"):
            self.fails("stack", 1, "1 byte too few popped")

    def test_jumping_by_a_pushed_address_is_sound(self):
        for _ in self.pools("lda #>(on-1); pha; lda #<(on-1); pha; rts; on:", "ld hl,on; push hl; ret; on:"):
            self.passes(memory={"writable": ["count..slots + 3"]})

    def test_giving_back_stack_that_was_never_filled_is_sound(self):
        self.pool("z80", "dec sp; dec sp; ex (sp),hl; dec sp; dec sp; pop af; pop af")
        self.passes()

    def test_a_pointer_that_leaps_over_the_nodes_is_no_longer_the_stack(self):
        memory = {"stack": 0xC200, "writable": ["count..spare + 1"]}
        borrow = "ld (spare),sp; ld sp,{}; {} hl; ld sp,(spare)"
        for access, signature in (("push", "stray-write"), ("pop", "uninitialised-read")):
            self.pool("z80", borrow.format("count - 2", access))
            self.fails(signature, 1, f"'{access} hl'", memory=memory)
            self.pool("z80", borrow.format("count + 0x20", access))
            self.passes(memory=memory)

    def test_a_register_in_keeps_must_come_back(self):
        for cpu in self.pools("ldy #0", "ld b,0"):
            kept = "y" if cpu == "6502" else "bc"
            failure = self.fails("register", 1, f"{kept} is in 'keeps'", ops=alloc(keeps=[kept]))
            self.assertIn("noise=1", failure["trace"])
            self.assertIn("alloc: ld", failure["message"])
            self.passes(ops={"free": {"keeps": ["A", kept]}})

    def test_noise_finds_a_flag_that_was_taken_for_granted(self):
        for _ in self.pools("bcs full", "ret c"):
            self.assertIn("noise=1", self.fails("capacity", 1)["trace"])
            self.passes(ops=alloc(set={"carry": 0}))

    def test_traces_start_from_the_noise_under_which_init_writes_least(self):
        careless = "careless: bcc on; lda #0; sta spare; on: jmp init"
        self.pool("6502", "lda spare", careless)
        keys = {"nodes": {"live_count": "4 - byte[count] + byte[spare]"}}
        self.fails("uninitialised-read", 1, "(spare)", ops={"init": {"call": "careless"}}, **keys)
        result = self.passes(ops={"init": {"call": "careless", "set": {"carry": 1}}}, **keys)
        self.assertEqual(result["assumptions"], [])

    def test_a_field_that_only_holds_because_nothing_wrote_it_is_an_assumption(self):
        self.pool("6502")
        unset = {"invariants": ["byte[spare] == 0"]}
        self.assertEqual(self.passes()["assumptions"], [])
        self.assertIn("RAM begins as 0", self.passes(**unset)["assumptions"][0])
        self.assertEqual(self.passes(**unset, memory={"zeroed": ["spare..spare"]})["assumptions"], [])
        (assumption,) = self.passes(nodes={"live_count": "4 - byte[count] + byte[spare]"})["assumptions"]
        self.assertRegex(assumption, r"count can break at init .*\(spare\)")

    def test_a_field_in_io_is_said_to_drop_its_writes(self):
        self.pool("6502")
        report = self.run_program("check", self.describe(memory={"io": ["count..count"]}), status=1).stdout
        self.assertIn("drops every write", " ".join(report.split()))

    def test_noise_leaves_decimal_mode_off_and_interrupts_on(self):
        self.pool("6502", "php; pla; and #$0C; bne full")
        self.passes()
        self.pool("z80", "ld a,i; scf; ret po")
        self.passes()

    def test_an_ensures_finds_decimal_mode_left_on(self):
        self.pool("6502", "sed; cld")
        self.passes(ops=alloc(ensures="!(p & 8)"))
        self.pool("6502", "sed")
        self.fails("assertion", 1, ops=alloc(ensures="!(p & 8)"))

    def test_max_cycles_counts_through_the_return(self):
        cycles = {"6502": 3 + 4 + 5 + 6, "z80": 10 + 11 + 7 + 7 + 10, "sm83": 3 + 3 + 2 + 2 + 4}
        for cpu in self.pools("", ""):
            self.passes(ops={"free": {"max_cycles": cycles[cpu]}})
            self.fails("cycles", 2, f"took {cycles[cpu]} cycles", ops={"free": {"max_cycles": cycles[cpu] - 1}})

    def test_max_cycles_counts_refusals_and_may_depend_on_the_model(self):
        self.pool("6502")
        self.passes(ops=alloc(max_cycles="live == 4 ? 14 : 22"))
        self.fails("cycles", 5, ops=alloc(max_cycles="live == 4 ? 13 : 22"))


class Conditions(MachineTest):
    def test_ensures_sees_before_and_after(self):
        for _ in self.pools("", ""):
            promises = ["byte[count] == old(byte[count]) - 1", "live == old(live) + 1", "a == node"]
            self.passes(ops=alloc(ensures=promises))
            self.fails("assertion", 4, "(count) holds $00", ops=alloc(ensures="byte[count] != 0"))

    def test_old_sees_the_registers_that_went_in(self):
        self.pool("6502")
        self.passes(ops={"free": {"ensures": "a == old(a) && y == old(y) && old(a) == node"}})
        self.fails("assertion", 2, ops={"free": {"ensures": "x == old(x)"}})

    def test_ensures_failed_is_for_refusals(self):
        self.pool("6502")
        self.passes(ops=alloc(ensures_failed="x == 0 && live == 4"))
        self.fails("assertion", 5, "'ensures_failed'", ops=alloc(ensures_failed="x == 1"))

    def test_invariants_hold_after_init_and_every_operation(self):
        for _ in self.pools("", ""):
            self.passes(invariants=["byte[count] + live == 4"])
            self.fails("assertion", 0, invariants=["live > 0"])
            self.fails("assertion", 3, "live=3", invariants=["1", "live < 3"])

    def test_an_invariant_that_names_a_node_holds_for_each_live_one(self):
        self.pool("6502")
        self.fails("assertion", 3, "node=1", invariants=["node != 1"])

    def test_requires_keeps_an_operation_away(self):
        self.pool("6502", "ldx count; spin: beq spin")
        self.fails("termination", 5)
        result = self.passes(ops=alloc(requires="live < 4"))
        self.assertEqual(result["assumptions"], ["alloc is only run when live < 4"])

    def test_an_operation_that_never_runs_leaves_the_run_incomplete(self):
        self.pool("6502")
        descriptor = self.describe(ops={"free": {"requires": "live > 4"}})
        self.assertEqual(self.result("check", descriptor, "--cases", 5, status=3)["status"], "incomplete")

    def test_skip_leaves_one_property_out_and_says_so(self):
        self.pool("6502", "lda spare")
        result = self.passes(skip=["uninitialised-read"])
        self.assertIn("uninitialised-read", result["unchecked"])
        self.assertEqual(result["assumptions"], ["uninitialised-read is skipped"])
        self.fails("uninitialised-read", skip=["stack"])


class Blame(MachineTest):
    SPOIL = ("spoil: lda #9; sta slots; rts", "spoil: ld a,9; ld (slots),a; ret")

    def test_a_write_in_a_subroutine_names_the_call(self):
        for _ in self.pools("nop; jsr spoil", "nop; call spoil", more=self.SPOIL, cpus=("6502", "z80")):
            self.fails("ownership", 1, "; called from $")
            self.fails("ownership", 1, "(alloc+1)")

    def test_a_call_is_over_once_its_return_address_is_popped(self):
        hooks = ("jsr on; on: pla; pla; lda #9; sta slots", "call on; on: pop hl; ld a,9; ld (slots),a")
        for _ in self.pools(*hooks, cpus=("6502", "z80")):
            self.assertNotIn("called from", self.fails("ownership", 1, "last written by")["message"])

    def test_a_kept_register_that_a_subroutine_changed_names_the_call(self):
        self.pool("6502", "jsr spoil", "spoil: ldy #0; rts")
        self.fails("register", 1, "ldy #$00 ; called from $", ops=alloc(keeps=["y"]))


class MemoryKeys(MachineTest):
    READ = ("lda spare", "ld hl,spare; ld a,(hl)")
    WRITE = ("sta spare", "ld hl,spare; ld (hl),a")

    def test_a_read_of_nothing_names_its_label_and_the_key_that_allows_it(self):
        for _ in self.pools(*self.READ):
            self.assertIn("zeroed", self.fails("uninitialised-read", 1, "(spare)")["message"])
            for key in ("zeroed", "io", "rom"):
                self.passes(memory={key: ["spare..spare"]})
            self.fails("uninitialised-read", memory={"zeroed": ["spare + 1..spare + 9"]})

    def test_a_bit_that_only_steps_over_an_instruction_reads_nothing(self):
        for hook in ("clc; .byte $24; other: sec", "ldy #0; .byte $2C; other: ldy #1",
                     "bcs :+; ldy #0; .byte $2C; : ldy #1", "bcs :+; .byte $2C; : iny; iny",
                     "clc; .byte $24; other: sec; php; plp", ".byte $2C; other: ldy #1; tya; beq *+2"):
            self.pool("6502", hook)
            self.passes()

    def test_any_other_bit_reads_its_operand(self):
        for hook in ("bit $38", "bit $01A0", ".byte $24; operand: .byte $38; bmi *+2"):
            self.pool("6502", hook)
            self.fails("uninitialised-read", 1, "'bit ")

    def test_a_skip_reads_its_operand_when_a_later_branch_depends_on_it(self):
        for later in ("pha; bne *+2; pla", "lda #0; bvs *+2", "jmp on; brk; on: bmi *+2"):
            self.pool("6502", "ldy #0; .byte $2C; other: ldy #1; " + later)
            self.fails("uninitialised-read", 1, "'bit ")

    def test_bytes_that_set_writes_count_as_initialised(self):
        for _ in self.pools(*self.READ):
            self.passes(ops=alloc(set={"byte[spare]": "live"}, ensures="byte[spare] == live - 1"))

    def test_what_one_trace_wrote_is_unwritten_in_the_next(self):
        self.pool("6502", "ldx count; cpx #4; bcc on; bit spare; bvc on; lda spare+1; on: sta spare+1")
        self.fails("uninitialised-read", 1, ops=alloc(set={"byte[spare]": "y"}))

    def test_writable_allows_its_ranges_and_the_stack_alone(self):
        for _ in self.pools(*self.WRITE):
            self.passes()
            self.passes(memory={"writable": ["count..spare"]})
            self.passes(memory={"writable": ["count..spare - 1"], "scratch": ["spare..spare"]})
            failure = self.fails("stray-write", 1, "(spare)", memory={"writable": ["count..spare - 1"]})
            self.assertIn("[memory] writable", failure["message"])
            self.assertEqual(failure["message"].count(" at $80"), 1, "the instruction is named once")

    def test_the_call_stack_is_what_has_been_pushed(self):
        only_data = {"writable": ["count..spare"]}
        for _ in self.pools("pha; tsx; sta $101,x; pla", "push af; ld hl,0; add hl,sp; ld (hl),a; pop af"):
            self.passes(memory=only_data)
        for _ in self.pools("sta $100", "ld hl,-9; add hl,sp; ld (hl),a"):
            self.fails("stray-write", 1, memory=only_data)

    def test_a_push_through_a_borrowed_stack_pointer_is_an_ordinary_write(self):
        self.pool("z80", "ld hl,0; add hl,sp; ld sp,spare+2; push hl; ld sp,hl")
        self.passes(memory={"stack": 0xFF00, "writable": ["count..spare + 1"]})
        self.fails("stray-write", 1, memory={"stack": 0xFF00, "writable": ["count..spare"]})

    def test_deep_recursion_is_still_the_call_stack(self):
        self.pool("z80", "ld bc,1500; call down", "down: dec bc; ld a,b; or c; call nz,down; ret")
        self.passes(memory={"writable": ["count..spare"]})

    def test_a_write_to_rom_is_dropped_and_the_call_runs_on(self):
        for _ in self.pools(*self.WRITE):
            rom = {"rom": ["spare..spare"]}
            self.assertEqual(self.fails("stray-write", 1, memory=rom)["properties"], ["stray-write"])
            self.passes(memory=rom, skip=["stray-write"], invariants=["byte[spare] == 0"])

    def test_io_and_ignore_writes_win_over_rom(self):
        for _ in self.pools(*self.WRITE):
            for key in ("io", "ignore_writes"):
                memory = {"rom": ["spare..spare + 1"], "writable": ["count..spare - 1"], key: ["spare..spare"]}
                self.passes(memory=memory, invariants=["byte[spare] == 0"])

    def test_io_reads_0_where_ignore_writes_reads_the_image(self):
        self.pool("6502", "inc mark", "mark: .byte 7")
        self.passes(memory={"io": ["mark..mark"]}, invariants=["byte[mark] == 0"])
        self.passes(memory={"ignore_writes": ["mark..mark"]}, invariants=["byte[mark] == 7"])

    def test_stack_places_the_pointer(self):
        self.pool("6502", "tsx; stx spare")
        for stack, seen in ((None, 0xFD), ("$7F", 0x7D), ("$17F", 0x7D)):
            self.passes(memory={"stack": stack} if stack else {}, ops=alloc(ensures=f"byte[spare] == {seen}"))
        self.pool("z80", "ld (spare),sp")
        for stack in (0xF000, 0, 0x10000):
            self.passes(memory={"stack": stack}, ops=alloc(ensures=f"word[spare] == {(stack - 2) & 0xFFFF}"))

    def test_several_images_load_side_by_side(self):
        self.pool("6502", "lda $3000")
        self.write("table.prg", b"\x00\x30\x2A")
        self.passes(image=[self.descriptor["image"], "table.prg"], invariants=["byte[$3000] == 42"])

    def test_bank_maps_a_cartridge(self):
        self.pool("sm83", "call 0x4000")
        rom = bytearray(0x10000)
        rom[0x4000], rom[0x8000] = 0xD3, 0xC9
        self.write("game.gb", bytes(rom))
        images = [self.descriptor["image"], "game.gb"]
        self.passes(image=images, memory={"bank": 2})
        self.fails("crash", 1, image=images)


class Calls(MachineTest):
    def test_a_stub_returns_at_once_for_the_cost_of_a_return(self):
        cycles = {"6502": 6, "z80": 10, "sm83": 4}
        for cpu in self.pools("jsr $1234; bcs full", "call 0x1234; ret c"):
            result = self.passes(stubs={"$1234": {"set": {"carry": 0}}})
            self.assertEqual(result["assumptions"], ["$1234 is a stub, and returns at once"])
            self.fails("capacity", 1, stubs={"$1234": {"set": {"carry": 1}}})
            idle = {"init": {"max_cycles": cycles[cpu] - 1}}
            self.fails("cycles", 0, f"took {cycles[cpu]} cycles", stubs={"init": {"set": {
                "byte[count]": 4, "word[slots]": 0x100, "word[slots + 2]": 0x302}}}, ops=idle)

    def test_a_stub_pops_what_it_is_told_to(self):
        for _ in self.pools("pha; pha; jsr draw", "push bc; call draw", more=("draw: jmp draw", "draw: jr draw")):
            self.passes(stubs={"draw": {"pops": 2}})
            self.fails("stack", 1, stubs={"draw": {}})

    def test_a_stub_can_step_over_an_inline_argument(self):
        for cpu in self.pools("jsr $1234; .byte 2", "call 0x1234; .byte 0x76"):
            address = "word[$101 + sp]" if cpu == "6502" else "word[sp]"
            self.passes(stubs={"$1234": {"set": {address: address + " + 1"}}})
            self.fails("crash" if cpu == "6502" else "termination", 1, stubs={"$1234": {}})

    def test_a_stub_pops_its_arguments_where_the_abi_has_the_callee_do_so(self):
        self.pool("z80", "push bc; call 0x1234")
        self.passes(abi="sdcccall1", stubs={"$1234": {"args": ["u16", "u16", "u16"]}})
        self.fails("stack", 1, abi="sdcccall0", stubs={"$1234": {"args": ["u16"]}})

    def test_the_abi_says_who_pops(self):
        by_caller = "take: ld hl,2; add hl,sp; ld a,(hl); jp free"
        by_callee = "take: pop hl; dec sp; pop af; push hl; jp free"
        for cpu in ("z80", "sm83"):
            self.pool(cpu, more=by_caller)
            self.passes(abi="sdcccall0", ops={"free": {"call": "take", "set": None, "args": ["u8 node"]}})
            third = {"free": {"call": "take", "set": None, "args": ["u16 0", "u16 0", "u8 node"]}}
            self.fails("stack", 2, abi="sdcccall1", ops=third)
            self.pool(cpu, more=by_callee)
            self.passes(abi="sdcccall1", ops=third)

    def test_cc65_code_must_pop_its_own_stack(self):
        keys = {"abi": "cc65", "constants": {"sp": "spare"},
                "memory": {"c_stack": 0x4080, "writable": ["count..slots + 3"]},
                "ops": {"free": {"call": "take", "set": None, "args": ["u8 node", "u8 0"]}}}
        self.pool("6502", more="take: ldy #0; lda (spare),y; sta (spare),y; inc spare; jmp free")
        self.passes(**keys)
        self.pool("6502", more="take: ldy #0; lda (spare),y; jmp free")
        self.fails("stack", 2, "C stack", **keys)
        self.pool("6502", more="take: ldy #0; lda (spare),y; iny; sta (spare),y; inc spare; jmp free")
        self.fails("stray-write", 2, "$4080", **keys)

    def test_a_later_step_sees_what_the_last_left_and_gets_noise_for_the_rest(self):
        self.pool("6502", more="from_y: tya; rts; nothing: rts")
        first = {"call": "alloc", "failed": "carry"}
        for second, verdict in (({"call": "from_y", "set": {"y": "a"}}, None), ({"call": "nothing"}, "ownership")):
            ops = alloc(call=None, failed=None, steps=[first, second])
            self.fails(verdict, ops=ops) if verdict else self.passes(ops=ops)

    def test_steps_end_at_the_first_that_fails_and_their_cycles_add_up(self):
        self.pool("6502", more="guard: ldx count; rts; blind: dec count; ldx count; lda slots,x; rts")
        steps = [{"call": "guard", "failed": "zero"}, {"call": "blind"}]
        self.passes(ops=alloc(call=None, failed=None, steps=steps, max_cycles=27))
        self.fails("cycles", 1, ops=alloc(call=None, failed=None, steps=steps, max_cycles=26))

    def test_each_repeats_a_step_for_every_node(self):
        self.pool("6502", more="empty: lda #0; sta count; rts")
        steps = [{"call": "empty"}, {"call": "free", "set": {"a": "node"}, "each": "node"}]
        self.passes(ops={"init": {"call": None, "steps": steps}})
        steps[1]["set"] = {"a": "node & 2"}
        self.fails("ownership", 0, ops={"init": {"call": None, "steps": steps}})

    def test_does_lets_two_routines_do_one_operation(self):
        self.pool("6502", more="from_y: tya; jmp free")
        result = self.passes(ops={"release": {"does": "free", "call": "from_y", "set": {"y": "node"}}})
        self.assertGreater(min(result["ops_by_name"][name] for name in ("free", "release")), 0)
        failure = self.fails("ownership", ops={"release": {"does": "free", "call": "from_y", "set": {"x": "node"}}})
        self.assertEqual(failure["operation"], "release")

    def test_boot_runs_once_and_may_touch_any_ram(self):
        start = ("start: lda $700; sta $701; sta spare; sta $1000; main: jmp main",
                 "start: ld sp,0xD000; halt; ld hl,spare; ld a,(hl); ld (hl),a; ld hl,0x1000; ld (hl),a; main: jr main")
        for _ in self.pools(*MemoryKeys.READ, more=start):
            boot = {"from": "start", "until": "main"}
            self.passes(boot=boot, memory={"writable": ["count..slots + 3"]})
            self.fails("stray-write", 0, boot=boot, memory={"rom": ["$1000..$1FFF"]})
            self.passes(boot=boot, memory={"rom": ["$1000..$1FFF"], "ignore_writes": ["$1000..$1000"]})

    def test_calls_use_the_stack_that_boot_left_and_the_code_that_it_copied(self):
        self.pool("z80", "ld (spare),sp",
                  "start: ld sp,0xD000; ld a,0xC3; ld (0x6000),a; ld hl,free; ld (0x6001),hl; main: jr main")
        self.passes(boot={"from": "start", "until": "main"},
                    ops={"alloc": {"ensures": "word[spare] == $CFFE"}, "free": {"call": 0x6000}})
