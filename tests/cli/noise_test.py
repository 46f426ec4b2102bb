"""Registers and flags that a routine reads without being given them, and CPU state that lasts between calls."""

from programs import DescriptorTest

CRASH_6502, CRASH_8080 = ".byte 2; on:", ".byte 0xED, 0; on:"
SPARE = {"zeroed": ["spare..spare + 1"]}


class NoiseTest(DescriptorTest):
    def proof(self, status=0, **changes):
        return self.result("prove", self.describe(**changes), "--jobs", 1, status=status)

    def refuted(self, signature, length, **changes):
        (failure,) = self.proof(1, **changes)["failures"]
        self.assertEqual((failure["properties"][0], failure["length"]), (signature, length), failure)
        self.failure("replay", "a.toml", self.write("found.trace", failure["trace"]))
        return failure

    def runs(self, **changes):
        """How many operations a proof with no assumptions takes."""
        result = self.proof(**changes)
        self.assertEqual(result["assumptions"], [])
        return result["ops"]


class Inputs(NoiseTest):
    def test_every_mix_of_flags_is_tried(self):
        for cpu, hook in (
            ("6502", "bcc on; bmi on; bvc on; beq on; " + CRASH_6502),
            ("z80", "jr c,on; jp p,on; jp pe,on; " + CRASH_8080),
            ("sm83", "jr c,on; jr nz,on; " + CRASH_8080),
        ):
            self.pool(cpu, hook)
            self.refuted("crash", 1)
            self.runs(ops={"alloc": {"set": {"carry": int(cpu != "6502")}}})

    def test_every_value_of_a_register_is_tried_wherever_it_travels(self):
        for cpu, hook in (
            ("6502", "tya; pha; lda #0; pla; eor #$0F; cmp #$62; bne on; " + CRASH_6502),
            ("6502", "sty op+1; op: lda #0; cmp #$62; bne on; " + CRASH_6502),
            ("z80", "exx; push de; pop ix; ld a,ixh; cp 0x62; jr nz,on; " + CRASH_8080),
            ("z80", "ld a,r; cp 0xB3; jr nz,on; " + CRASH_8080),
            ("z80", "ld a,i; cp 0x3F; jr nz,on; " + CRASH_8080),
            ("sm83", "push af; pop bc; ld a,c; cp 0x20; jr nz,on; " + CRASH_8080),
        ):
            with self.subTest(hook):
                self.pool(cpu, hook)
                self.refuted("crash", 1)

    def test_every_value_of_a_pair_is_tried(self):
        self.pool("z80", "ld hl,0x5A17; or a; sbc hl,de; jr nz,on; " + CRASH_8080)
        self.refuted("crash", 1)

    def test_a_later_step_has_noise_of_its_own(self):
        self.pool("6502", more="twice: cpy #$31; bne on; .byte 2; on: rts; nothing: rts")
        steps = [{"call": "nothing"}, {"call": "twice"}, {"call": "alloc"}]
        self.refuted("crash", 1, ops={"alloc": {"call": None, "steps": steps}})

    def test_what_only_the_descriptor_reads_is_tried(self):
        self.pool("6502")
        self.refuted("assertion", 1, ops={"alloc": {"ensures": "y != $31"}})

    def test_two_kept_registers_may_not_change_places(self):
        self.pool("z80", "push ix; push iy; pop ix; pop iy")
        self.refuted("register", 1, ops={"alloc": {"keeps": ["ix", "iy"]}})

    def test_saving_and_restoring_is_no_read(self):
        for cpu, hook, kept in (
            ("6502", "php; sty spare; ldy #1; ldy spare; sei; plp; sbc #0", ["y"]),
            ("z80", "push af; push bc; xor a; ld b,a; pop bc; pop af; ex af,af'; ex af,af'; sbc a,a", ["bc", "af2"]),
        ):
            keys = {"ops": {"alloc": {"keeps": kept}}, "memory": {"scratch": ["spare..spare"]}}
            self.pool(cpu)
            plain = self.runs(**keys)
            self.pool(cpu, hook)
            self.assertEqual(self.runs(**keys), plain)

    def test_a_read_through_a_pointer_needs_no_more_noise(self):
        self.pool("6502")
        plain = self.runs(memory=SPARE)
        self.pool("6502", "ldy #count; lda (spare),y")
        self.assertEqual(self.runs(memory=SPARE), plain)

    def test_too_many_inputs_are_named(self):
        self.pool("z80", "add a,b; add a,c; jr z,on; on: nop")
        result = self.result("prove", self.describe(), "--depth", 1, status=3)
        self.assertRegex(result["assumptions"][0], "alloc holds under every mix of a, b, c")

    def test_a_stored_register_is_followed_into_the_call_that_reads_it(self):
        self.pool("6502", "sty spare", "peek: ldx spare; cpx #$31; bne on; .byte 2; on: jmp free")
        self.proof(memory=SPARE)
        self.refuted("crash", 2, memory=SPARE, ops={"free": {"call": "peek"}})
        self.refuted("assertion", 1, memory=SPARE, invariants=["byte[spare] != $31"])

    def test_init_is_tried_under_what_it_reads(self):
        self.pool("6502", more="picky: cpy #$31; bne on; .byte 2; on: jmp init")
        self.fails("crash", 0, ops={"init": {"call": "picky"}})
        self.assertEqual(self.passes(ops={"init": {"call": "picky", "set": {"y": 0}}})["assumptions"], [])


class LastingState(NoiseTest):
    def test_i_lasts_between_calls(self):
        self.pool("z80", "ld a,i; inc a; ld i,a; cp 7; jr nz,on; " + CRASH_8080, "zero: xor a; ld i,a; jp init")
        for init in ({"call": "zero"}, {"set": {"i": 0}}):
            self.refuted("crash", 7, ops={"init": init})
            self.fails("crash", 7, ops={"init": init})

    def test_what_init_puts_in_i_and_the_top_of_r_can_be_relied_on(self):
        self.pool("z80", "ld a,i; cp 0xBE; jr nz,bad; ld a,r; jp m,on; bad: " + CRASH_8080,
                  "setup: ld a,0xBE; ld i,a; ld r,a; jp init")
        self.runs(ops={"init": {"call": "setup"}})
        self.passes(ops={"init": {"call": "setup"}})

    def test_check_varies_r(self):
        self.pool("z80", "ld a,r; and 0x7F; cp 0x23; jr nz,on; " + CRASH_8080)
        self.fails("crash", 1)

    def test_the_modes_that_each_call_starts_in_are_named_where_they_matter(self):
        for cpu, hook, says in (
            ("z80", "ld a,i; jp pe,on; on: nop", "alloc is called with interrupts enabled"),
            ("6502", "sed", "it can return in decimal mode"),
        ):
            self.pool(cpu, hook)
            (assumption,) = self.proof()["assumptions"]
            self.assertIn(says, assumption)
