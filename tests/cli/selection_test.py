# Not under sanitizers: its searches take ten times as long there.
"""--only and --except."""

import re

from harness import BUILD, ROOT
from two_ways import BRIEF, FAULT, TwoWaysTest

NATIVE = BUILD / "tests/golden/golden_subjects"


class Selection(TwoWaysTest):
    def setUp(self):
        super().setUp()
        self.copy_pool()
        # `borrow` does not keep X, and that fault hides the one in `drop`.
        self.write("both.toml", (self.folder / "faulty.toml").read_text() + 'keeps = ["x"]\n')

    def test_leaving_out_one_fault_shows_the_next(self):
        for command in ("check", "prove", "cycles", "mutate"):
            with self.subTest(command):
                run = (command, "both.toml", "--corpus", command, *BRIEF)
                self.assertEqual(self.failure(*run)["operation"], "borrow")
                self.assertEqual(self.failure(*run, "--except", "borrow")["operation"], "drop")

    def test_every_search_passes_without_the_faults_and_says_what_it_left_out(self):
        for command in ("check", "fuzz", "merge", "prove", "cycles", "mutate"):
            for flags in (("--except", "borrow,DROP"), ("--only", "take", "--only", "give")):
                with self.subTest(command=command, flags=flags):
                    result = self.result(command, "both.toml", *flags, *BRIEF)
                    self.assertEqual(result["left_out"], ["drop", "borrow"])
                    self.assertIn("drop, borrow are left out of this run", result["assumptions"])
                    self.assertEqual([name for name, count in result["ops_by_name"].items() if count], ["give", "take"])

    def test_what_is_left_out_is_not_code_that_never_ran(self):
        text = self.run_program("fuzz", "both.toml", "--except", "borrow,drop", "--cases", 200, "--seed", 1).stdout
        self.assertNotIn("never ran", text)
        mutation = self.result("mutate", "both.toml", "--except", "borrow,drop", *BRIEF)
        self.assertNotRegex(str(mutation["survivors"]), "borrow|drop")
        self.assertGreater(len(mutation["killed_by"]), 1)

    def test_each_native_operation_can_be_left_out(self):
        for subject in ("rows/wears-out", "table/wears-out"):
            names = self.result("check", subject, "--cases", 100, program=NATIVE, status=1)["ops_by_name"]
            for name in set(names) - {"insert"}:
                with self.subTest(subject=subject, name=name):
                    result = self.result("check", subject, "--except", name, *BRIEF, program=NATIVE)
                    self.assertEqual((result["ops_by_name"][name], result["replayed"]), (0, 1))

    def test_an_interrupt_handler_does_not_run_it(self):
        self.write("raced.toml", (self.folder / "sound.toml").read_text() + '[interrupt]\nruns = ["borrow"]\n')
        self.assertEqual(self.failure("check", "raced.toml", *BRIEF)["properties"], ["interrupt"])
        self.run_program("check", "raced.toml", "--except", "borrow", *BRIEF)

    def test_the_plain_fuzzer_takes_it(self):
        run = ("--subject=faulty.toml", "-seed=1", "-runs=3000")
        fuzzer = BUILD / "listcheck-fuzzer"
        self.assertIn("ownership", self.run_program(*run, program=fuzzer, status=None).stderr)
        self.run_program(*run, "--except=drop", program=fuzzer)

    def test_the_printed_commands_keep_it(self):
        text = self.run_program("check", "both.toml", "--only", "take,drop", *BRIEF, status=1).stdout
        self.assertIn("(--seed 1 --only take,drop)", text)
        (command,) = re.findall("Replay: (.*)", text)
        self.assertTrue(command.endswith(" --except give,borrow"), command)
        self.assertIn("ownership at step 5, drop", self.run_program("-c", command, program="sh", status=1).stdout)

    def test_a_trace_runs_without_those_steps(self):
        self.write("mixed.trace", "b = borrow\ngive node=b\n" + FAULT)
        result = self.result("replay", "both.toml", "mixed.trace", "--except", "borrow", status=1)
        self.assertEqual(result["failures"][0]["operation"], "drop")
        self.assertIn("mixed.trace:1: step 1 was skipped: the operation is left out", result["notes"])
        self.assertEqual(self.failure("shrink", "both.toml", "mixed.trace", "--except", "borrow")["length"], 5)

    def test_a_crash_file_keeps_its_meaning(self):
        def first_lines(*flags):
            crash = ROOT / "tests/golden/crashes/two-ways.lc1"
            steps = self.result("replay", "sound.toml", crash, "--steps", *flags)["steps"]
            return [step.splitlines()[0].split("  #")[0] for step in steps]

        self.assertEqual(first_lines("--except", "take,give"), first_lines())

    def test_saved_traces_that_use_it_are_kept_without_complaint(self):
        for seed in (1, 2):
            self.run_program("fuzz", "faulty.toml", "--cases", 300, "--seed", seed, "--jobs", 1, status=1)
        before = self.contents("corpus")
        for command in ("check", "merge", "fuzz"):
            result = self.result(command, "faulty.toml", "--except", "drop", *BRIEF)
            self.assertEqual((result["notes"], result["replayed"]), ([], len(before)))
            self.assertLessEqual(before.items(), self.contents("corpus").items())
        self.failure("check", "faulty.toml", "--cases", 0)

    def test_a_name_need_only_be_of_one_subject(self):
        results = self.results("check", "faulty.toml", "hash/6502/small", "--except", "drop,find", *BRIEF)
        self.assertEqual([result["left_out"] for result in results], [["drop"], ["find"]])

    def test_each_mistake_is_refused_with_its_cause(self):
        for flags, cause in [
            (("--except", "dorp"), "did you mean 'drop'?"),
            (("--only", "take,free"), "(there are give, take, drop, borrow)"),
            (("--except", "init"), "init runs before every trace"),
            (("--only", ","), "the list is empty"),
            (("--only", "give"), "no operation is left that makes a first node"),
            (("--only", "take", "--except", "take"), "no operation is left"),
        ]:
            self.assertIn(cause, self.refusal("check", "both.toml", *flags))
