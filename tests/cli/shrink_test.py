"""Faults of a count, of a total and of one list among thousands. The subjects are in tests/search/shrink."""

# Not under sanitizers: these run millions of operations.

import os
import pty
import subprocess

from harness import BUILD, ProgramTest

MOVES = "a = push_back\nb = push_back\nrepeat 100 move_back node=a\nrepeat 156 move_back node=b\n"


def having(fault, **more):
    return {**os.environ, "FAULT": fault, **{name: str(value) for name, value in more.items()}}


class DeepFaultTest(ProgramTest):
    program = BUILD / "tests/search/shrink/shrink_subjects"

    def expect_shortest(self, subject, lengths, *flags, **more):
        for fault, length in lengths.items():
            with self.subTest(fault):
                corpus = self.folder / "-".join([fault, *map(str, more.values())])
                arguments = ["check", subject, "--seed", 1, "--jobs", 1, "--corpus", corpus, *flags]
                self.assertEqual(self.failure(*arguments, env=having(fault, **more))["length"], length)


class Counts(DeepFaultTest):
    def test_the_sound_subjects_pass(self):
        for subject in ("rows", "wheel", "table", "ring"):
            self.assertEqual(self.result("check", subject, "--seed", 1, "--cases", 40)["status"], "pass")

    def test_a_count_of_calls_wraps_in_the_first_few_cases(self):
        lengths = {"moves": 257, "moves-of-a-node": 257, "moves-across": 257, "misses": 256, "refusals": 60 + 256}
        self.expect_shortest("rows", lengths, "--cases", 6)

    def test_a_count_that_needs_two_operations_in_turn_has_no_step_to_spare(self):
        self.expect_shortest("rows", {"removals": 512, "allocations": 512 - 60, "lives-of-a-node": 59 + 511})

    def test_a_count_may_be_of_one_list_key_or_bucket(self):
        self.expect_shortest("rows", {"moves-to-a-list": 257})
        self.expect_shortest("table", {"hits-of-a-key": 257, "removals-from-a-bucket": 512})

    def test_a_wrap_may_only_show_in_the_next_operation(self):
        self.expect_shortest("rows", {"moves-then-removal": 258})

    def test_a_wrap_is_reached_by_the_cheapest_step(self):
        pops = "pop_front\nn{} = push_back\n"
        fill = "".join(f"n{index} = push_back\n" for index in range(6))
        self.write("t.trace", fill + "".join(map(pops.format, range(6, 11))) + "move_back node=n5\npop_front\n")
        self.assertEqual(self.failure("shrink", "ring", "t.trace", env=having("start"))["length"], 6 + 6 + 1)


class Totals(DeepFaultTest):
    def test_values_are_merged_into_the_fewest_steps(self):
        self.expect_shortest("rows", {"total": 4, "large-total": 36, "wrapped-total": 2})


class ManyLists(DeepFaultTest):
    def test_a_default_check_reaches_the_last_of_4096_lists(self):
        self.expect_shortest("wheel", {"one-list": 4}, LIST=4094)

    def test_a_default_check_reaches_any_bucket(self):
        for bucket in (33, 1023):
            self.expect_shortest("table", {"one-list": 4}, LIST=bucket)


class Limits(DeepFaultTest):
    def test_time_stops_the_shrink_command_and_the_failure_is_kept(self):
        self.write("t.trace", MOVES)
        done = self.run_program("shrink", "rows", "t.trace", "--time", "1ms", status=1, env=having("moves", SLOW=1))
        self.assertIn("Shrinking was stopped early", done.stdout)
        self.assertEqual(len(list(self.folder.glob("corpus/rows/unshrunk-*.trace"))), 1)

    def test_time_stops_the_shrinking_of_a_check(self):
        self.write("corpus/rows/t.trace", MOVES)
        done = self.run_program("check", "rows", "--time", "1ms", status=1, env=having("moves", SLOW=1))
        self.assertIn("Shrinking was stopped early", done.stdout)

    def test_a_terminal_is_shown_how_far_shrinking_has_got(self):
        self.write("t.trace", MOVES)
        controller, terminal = pty.openpty()
        command = [self.program, "shrink", "rows", "t.trace", "--time", "1s"]
        variables = having("moves", SLOW=1, TERM="xterm", NO_COLOR="")
        subprocess.run(command, cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal, env=variables)
        os.close(terminal)
        with os.fdopen(controller, "rb", buffering=0) as screen:
            self.assertRegex(screen.read(65536), rb"\rrows: crash broke; shrinking 258 operations, now 25[78] \(\d+ tried\)")

    def test_shrinking_keeps_no_memory_for_its_attempts(self):
        self.write("t.trace", MOVES)
        command = [self.program, "shrink", "rows", "t.trace"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL, env=having("moves")) as process:
            _, status, usage = os.wait4(process.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 1)
        self.assertLess(usage.ru_maxrss, 128 * 1024)
