# Not under sanitizers: it would take minutes.
"""`mutate`: which mutants it makes, which it kills, and what it says."""

import json

from programs import DescriptorTest

BRIEF = ("--seed", 1, "--cases", 8)


class Mutate(DescriptorTest):
    def mutation(self, **changes):
        return self.result("mutate", self.describe(**changes), *BRIEF)

    def survivors(self, label, **changes):
        """What the instruction at that label can be altered to unnoticed."""
        return {(each["kind"], each["altered"]) for each in self.mutation(**changes)["survivors"] if each["label"] == label}

    def test_nine_in_ten_are_killed_on_every_cpu(self):
        for subject in ("stack-alloc/6502", "soa-roots/65c02", "stack-alloc/z80/irq-safe", "free-used/z80n", "free-used/sm83"):
            with self.subTest(subject):
                result = self.result("mutate", f"{subject}/small", *BRIEF)
                self.assertEqual((result["status"], result["untried"]), ("pass", 0))
                self.assertGreaterEqual(result["killed"], 0.9 * result["mutants"])
                self.assertEqual(result["killed"] + len(result["survivors"]), result["mutants"])
                self.assertEqual(result["killed"], sum(result["killed_by"].values()))

    def test_an_instruction_that_does_not_matter_survives_in_each_of_its_forms(self):
        drop = ("drop", "nop")
        forms = {
            ("6502", "lda #5"): {("operand", "lda #$04"), ("operand", "lda #$06"), ("register", "ldx #$05")},
            ("65c02", "inx"): {("register", "iny"), ("operation", "dex")},
            ("6502", "bne *+2"): {("branch", "beq alloc+2")},
            ("z80", "ld bc,0x00ff"): {("operand", "ld bc,$00fe"), ("operand", "ld bc,$0100"), ("register", "ld de,$00ff")},
            ("z80", "jr c,$+2"): {("branch", "jr nc,alloc+2")},
            ("sm83", "set 7,c"): {("operand", "set 0,c"), ("register", "set 7,d"), ("operation", "res 7,c")},
            ("sm83", "ld b,a"): {("register", "ld c,a"), ("register", "ld b,c")},
        }
        for (cpu, instruction), altered in forms.items():
            with self.subTest(instruction):
                self.pool(cpu, instruction)
                self.assertEqual(self.survivors("alloc"), {drop, *altered})

    def test_a_stronger_descriptor_kills_more(self):
        self.pool("6502", "ldy #7")
        self.assertEqual(len(self.survivors("alloc")), 4)
        self.assertEqual(self.survivors("alloc", ops={"alloc": {"ensures": "y == 7"}}), set())

    def test_an_init_that_trusts_its_registers_is_caught(self):
        self.pool("z80")
        self.assertEqual(self.survivors("init+5"), set())
        self.pool("z80", more="careless: ld hl,count; ld (hl),4; jr fill")
        self.assertIn("all clear", self.run_program("check", self.describe(ops={"init": {"call": "careless"}}), status=1).stdout)

    def test_the_time_that_nops_take_kills_nothing(self):
        self.pool("6502", "ldy #7")
        self.assertIn(("drop", "nop"), self.survivors("alloc", ops={"alloc": {"max_cycles": 24}}))

    def test_only_instructions_that_run_are_altered(self):
        self.pool("6502")
        plain = self.mutation()["mutants"]
        self.pool("6502", more="unused: lda #1; rts")
        self.assertEqual(self.mutation()["mutants"], plain)

    def test_an_instruction_that_the_program_writes_is_left_alone(self):
        self.pool("6502", "inc held+1;held: ldy #0")
        report = self.run_program("mutate", self.describe(), *BRIEF).stdout
        self.assertIn("left alone: 1 instruction that the program writes itself", report)
        self.assertRegex(report, r"\$80[0-9A-F]{2}  alloc +inc held\+1 +->  \(dropped\)")

    def test_a_seed_gives_the_same_report_at_any_number_of_jobs(self):
        def report(jobs):
            return {**self.result("mutate", "soa-roots/6502/small", *BRIEF, "--jobs", jobs), "seconds": 0}

        self.assertEqual(report(1), report(3))

    def test_the_corpus_kills_too(self):
        self.pool("6502")
        without = self.result("mutate", self.describe(), "--cases", 0, status=3)["killed"]
        self.write("corpus/a/both.trace", "a = alloc\nfree node=a\n")
        self.assertGreater(self.result("mutate", "a.toml", "--cases", 0)["killed"], without)

    def test_a_subject_that_fails_unaltered_gets_its_failure_instead(self):
        result = self.result("mutate", "free-used/z80/appends-to-empty/small", *BRIEF, status=1)
        self.assertEqual((result["mutants"], result["killed"]), (0, 0))
        self.assertEqual((result["failures"][0]["properties"][0], result["failures"][0]["length"]), ("stray-write", 1))

    def test_running_out_of_time_is_incomplete(self):
        done = self.run_program("mutate", "free-used/z80", "--time", "0.001s", "--json", status=3)
        self.assertGreater(json.loads(done.stdout)["results"][0]["untried"], 0)

    def test_a_native_subject_is_refused(self):
        self.assertIn("native code", self.refusal("mutate", "soa-roots/native"))
