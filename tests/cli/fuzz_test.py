# Not under sanitizers: it takes minutes there, and campaign_test runs the same code.
"""What a campaign finds, and what it says."""

import json
import re
import shutil

from bundled_faults import FAULTS
from fuzzing import PILES, SOURCES, FuzzTest, faults_of
from harness import BUILD

REPEATABLY = ("--seed", 1, "--jobs", 1)


class Finding(FuzzTest):
    def test_sound_subjects_pass_and_leave_a_corpus_that_check_replays(self):
        subjects = ["soa-roots/native", "soa-roots/z80/small", "stack-alloc/6502"]
        results = self.results("fuzz", *subjects, "--cases", 1500, "--seed", 1)
        self.assertEqual([result["cases"] for result in results], [1500] * 3)
        self.assertEqual(results[0]["peak_live"], 127)
        for subject, result in zip(subjects, results):
            self.assertGreater(result["coverage"]["edges"], 2)
            self.assertEqual(len(self.traces(f"corpus/{subject}")), result["corpus"]["added"])
            self.assertGreater(self.result("check", subject, "--cases", 0)["ops"], 100)

    def test_a_fault_behind_five_comparisons_falls_on_each_cpu_and_natively(self):
        for program, subject in self.locked_subjects():
            with self.subTest(subject):
                result = self.result("fuzz", subject, "--cases", 40_000, *REPEATABLY, program=program, status=1)
                self.assertEqual(faults_of(result), {("value", "push_back"): 5})
                self.run_program("replay", subject, result["failures"][0]["file"], program=program, status=1)

    def test_the_operands_of_wide_comparisons_are_used(self):
        result = self.result("fuzz", "two-words", "--cases", 10_000, *REPEATABLY, program=PILES, status=1)
        self.assertEqual(faults_of(result), {("value", "push_back"): 2})

    def test_two_shallow_faults_do_not_hide_a_deep_third(self):
        subjects = [(PILES, "three-faults", "crash"), (None, self.pile_6502("LOCKED", "MORE"), "stray-write")]
        for program, subject, first in subjects:
            with self.subTest(subject):
                arguments = ("fuzz", subject, "--hang-time", "0.2s", *REPEATABLY)
                result = self.result(*arguments, "--cases", 60_000, program=program, status=1)
                expected = {(first, "pop_back"): 2, ("termination", "pop_back"): 4, ("value", "push_back"): 5}
                self.assertEqual(faults_of(result), expected)
                again = self.result(*arguments, "--cases", 100, program=program, status=1)
                self.assertEqual(again["failures"], result["failures"])
        self.assertEqual(sum("-" in path.name for path in self.traces()), 6)

    def test_bundled_faults_are_found_at_their_shortest(self):
        # Shrinking a long hang takes seconds, and is the same as for check.
        faults = {subject: fault for subject, fault in FAULTS.items() if "native" in subject and fault[0] != "termination"}
        results = self.results("fuzz", *faults, "--cases", 300, *REPEATABLY, status=1)
        for result, (signature, length, _) in zip(results, faults.values()):
            self.assertIn((signature, length), [(name, n) for (name, _), n in faults_of(result).items()], result["subject"])

    def test_a_broken_init_ends_the_campaign(self):
        result = self.result("fuzz", "broken-init", "--time", "8h", program=PILES, status=1)
        self.assertEqual([failure["operation"] for failure in result["failures"]], ["init"])

    def test_a_crash_in_the_destructor_is_a_failure_that_a_proof_does_not_rule_out(self):
        result = self.result("fuzz", "dies-badly", "--cases", 300, *REPEATABLY, program=PILES, status=1)
        self.assertEqual(faults_of(result)["crash", "push_back"], 3)
        self.assertIn("destructor", result["failures"][0]["message"])
        proof = self.result("prove", "dies-badly", "--depth", 2, program=PILES, status=3)
        self.assertIn("destructor", proof["assumptions"][-1])

    def test_globals_are_put_back_and_coverage_is_not(self):
        result = self.result("fuzz", "pile", "--cases", 3000, program=PILES)
        self.assertEqual(result["notes"], [])
        self.assertGreaterEqual(result["coverage"]["edges"], 4)

    def test_state_that_outlives_a_trace_is_not_held_against_the_subject(self):
        campaign = self.start("fuzz", "tires", "--cases", 600, *REPEATABLY, "--json", program=PILES)
        (result,) = json.loads(campaign.communicate()[0])["results"]
        self.assertEqual(result["failures"], [])
        self.assertIn("carries state", result["notes"][0])

    def test_a_seed_repeats_a_campaign_and_a_shard_does_not(self):
        def names(corpus, *more):
            self.run_program("fuzz", "stack-alloc/6502", "--cases", 300, *REPEATABLY, "--corpus", corpus, *more)
            return {path.name for path in self.traces(corpus)}

        self.assertEqual(names("a"), names("b"))
        self.assertNotEqual(names("c", "--shard", "1/2"), names("d", "--shard", "2/2"))


class Reporting(FuzzTest):
    def test_unreached_code_is_disassembled_and_goes_to_lcov(self):
        subject = self.pile_6502()
        text = self.run_program("fuzz", subject, "--cases", 500, "--lcov", "pile.info").stdout
        self.assertIn("reached: 21 of 23 instructions, 5 of 6 ways out of branches", text)
        self.assertRegex(text, r"never ran .* never: lda #\$ff")
        self.assertRegex(text, r"never jumped .* bcs never")

        lines = (SOURCES / "pile_6502.s").read_text().splitlines()
        never = next(number for number, line in enumerate(lines, 1) if line.startswith("never:"))
        lcov = (self.folder / "pile.info").read_text()
        self.assertEqual(re.findall(r"^DA:(\d+),0$", lcov, re.M), [str(never), str(never + 1)])
        for record in ["pile_6502.s\n", "FNDA:1,init\n", "BRF:6\nBRH:5\n", "LF:23\nLH:21\nend_of_record\n"]:
            self.assertIn(record, lcov)

        routines = self.result("fuzz", subject, "--cases", 0)["coverage"]["routines"]
        self.assertEqual([(each["name"], len(each["gaps"])) for each in routines], [("init", 0), ("push", 0), ("pop", 3)])

    def test_bad_flags_are_refused(self):
        for shard in ["3/2", "1", "1/0", "a/2"]:
            self.assertIn("--shard", self.refusal("fuzz", "hash/z80", "--shard", shard))
        self.assertIn("nowhere", self.refusal("merge", "hash/z80", "--from", "nowhere"))
        self.assertIn("a file each", self.refusal("fuzz", "hash/z80", "--cases", 1, "--html", "r", "--lcov", "./r"))

    def test_without_its_fuzzer_the_program_fuzzes_descriptors_and_says_what_native_code_needs(self):
        alone = shutil.copy(self.program, self.folder)
        self.run_program("fuzz", "hash/z80", "--cases", 100, program=alone)
        self.assertIn("clang", self.refusal("fuzz", "hash/native", program=alone))


class PlainLibFuzzer(FuzzTest):
    def test_each_structure_has_a_program_that_takes_libfuzzers_flags(self):
        for structure in ["soa-roots", "free-used", "stack-alloc", "hash"]:
            done = self.run_program("-runs=300", "-seed=1", program=BUILD / "fuzz" / f"fuzz_{structure}")
            self.assertRegex(done.stderr, r"#300\s+DONE\s+cov: [1-9]")

    def test_a_crash_file_replays_and_shrinks(self):
        for program, subject, length in [(PILES, "five-bytes", 5), (self.program, "free-used/z80/appends-to-empty", 1)]:
            arguments = (f"--subject={subject}", "-seed=1", "-runs=3000000", "-exact_artifact_path=crash-1")
            done = self.run_program(*arguments, program=f"{program}-fuzzer", status=77)
            self.assertIn(f"FAIL {subject}", done.stderr)
            self.run_program("replay", subject, "crash-1", "--steps", program=program, status=1)
            self.assertEqual(self.failure("shrink", subject, "crash-1", program=program)["length"], length)
            self.assertIn("push_back", self.run_program("export", subject, "crash-1", program=program).stdout)
        self.assertIn("crash-1: ", self.refusal("replay", "stack-alloc/z80", "crash-1"))

    def test_traces_are_seeds_and_merging_works(self):
        self.write("seeds/a.trace", "push_back value=1\npop_back\n")
        self.write("seeds/b.trace", "PUSH_BACK value=1\r\npop_back\r\n")
        self.write("seeds/c.trace", "repeat 140 push_back\n")
        (self.folder / "merged").mkdir()
        self.run_program("--subject=five-bytes", "-merge=1", "merged", "seeds", program=f"{PILES}-fuzzer")
        self.assertEqual(len(list((self.folder / "merged").iterdir())), 2)

    def test_it_asks_which_subject_when_there_are_several(self):
        self.assertIn("--subject=", self.refusal(program=f"{self.program}-fuzzer"))
