"""Native subjects that signal, leak, hang outside an operation or keep state in odd places.

The subjects are in tests/search/conduct.
"""

# Not under sanitizers: the subjects have their own, and the limits on memory are for a plain build.

import contextlib
import json
import os
import signal
import subprocess
import time
from pathlib import Path

from harness import BUILD, ProgramTest

FOLDER = BUILD / "tests/search/conduct"
QUICK = ["--seed", 1, "--jobs", 1, "--hang-time", "100ms"]
TWO_PUSHES = "push_front list=0 value=0\n" * 2


def doing(deed="", place="push_front", number=0, **more):
    """Options for a run in a session of its own, where no signal to a group can reach the tests."""
    return {"env": {**os.environ, "DEED": deed, "PLACE": place, "NUMBER": str(int(number)), **more}, "start_new_session": True}


class ConductTest(ProgramTest):
    program = FOLDER / "conduct_subjects"

    def start(self, *arguments, **options):
        command = [str(self.program), *map(str, arguments), "--json"]
        process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True, **options)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.kill)
        return process

    def need_fuzzer(self):
        if not (FOLDER / "conduct_subjects-fuzzer").exists():
            self.skipTest("fuzzing native code needs clang")

    def fresh_failure(self, command, subject, **options):
        self.setUp()
        flags = QUICK[2:] if command == "prove" else QUICK
        return self.failure(command, subject, *flags, **options)


class Signals(ConductTest):
    def expect(self, signature, number, command="check", **options):
        failure = self.fresh_failure(command, "stack", **options)
        self.assertEqual((failure["properties"], failure["trace"]), ([signature], TWO_PUSHES))
        self.assertIn(f"signal {int(number)} ", failure["message"])

    def test_a_signal_that_would_end_it_is_a_crash_however_it_is_sent(self):
        for deed, number in [
            ("raise", signal.SIGINT),
            ("raise", signal.SIGXFSZ),
            ("raise", signal.SIGRTMIN + 3),
            ("kill-self", signal.SIGTERM),
            ("kill-group", signal.SIGINT),
            ("kill-group", signal.SIGKILL),
            ("broken-pipe", signal.SIGPIPE),
            ("alarm", signal.SIGALRM),
        ]:
            with self.subTest(deed=deed, number=number):
                self.expect("crash", number, **doing(deed, number=number))

    def test_a_signal_that_would_stop_it_breaks_termination(self):
        for deed, number in [("raise", signal.SIGSTOP), ("kill-group", signal.SIGTSTP)]:
            with self.subTest(deed=deed, number=number):
                self.expect("termination", number, **doing(deed, number=number))

    def test_what_listcheck_inherits_as_ignored_or_blocked_still_counts(self):
        for shield in [
            lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN),
            lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP]),
        ]:
            self.expect("crash", signal.SIGHUP, preexec_fn=shield, **doing("raise", number=signal.SIGHUP))

    def test_every_command_sees_it(self):
        options = doing("kill-group", number=signal.SIGTERM)
        self.expect("crash", signal.SIGTERM, "prove", **options)
        self.expect("crash", signal.SIGALRM, "prove", **doing("alarm"))
        trace = self.write("long.trace", "push_front\npop_front\nrepeat 3 push_front\n")
        self.assertEqual(self.failure("replay", "stack", trace, **options)["length"], 4)
        self.assertEqual(self.failure("shrink", "stack", trace, **options)["trace"], TWO_PUSHES)

    def test_fuzzing_sees_it(self):
        self.need_fuzzer()
        options = doing("kill-group", number=signal.SIGINT)
        self.assertEqual(self.failure("fuzz", "stack", "--time", "300ms", *QUICK, **options)["trace"], TWO_PUSHES)

    def test_a_signal_that_does_no_harm_is_no_failure(self):
        for deed, number in [("handled", signal.SIGINT), ("raise", signal.SIGWINCH), ("cancelled-alarm", 0)]:
            with self.subTest(deed):
                self.run_program("check", "stack", "--cases", 3, *QUICK, **doing(deed, number=number))


class UsersSignals(ConductTest):
    def start_working(self):
        """Gives the process and its worker. Its group is in our session, or Ctrl-Z would do nothing."""
        process = self.start("check", "stack", "--time", "60s", *QUICK, process_group=0)
        time.sleep(0.3)
        self.wait_until(lambda: self.children_of(process))
        return process

    def wait_until(self, is_so):
        deadline = time.monotonic() + 30
        while not is_so():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    @staticmethod
    def states_by_id(is_wanted):
        states = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            try:
                state, parent = path.read_text().rpartition(")")[2].split()[:2]
            except (OSError, ValueError):
                continue
            if state != "Z" and is_wanted(int(path.parent.name), int(parent)):
                states[int(path.parent.name)] = state
        return states

    def children_of(self, process):
        return self.states_by_id(lambda _, parent: parent == process.pid)

    def expect_no_accusation(self, process):
        (result,) = json.loads(process.communicate(timeout=60)[0])["results"]
        self.assertEqual((process.returncode, result["failures"]), (3, []))

    def test_ctrl_c_only_ends_the_run(self):
        process = self.start_working()
        os.killpg(process.pid, signal.SIGINT)
        self.expect_no_accusation(process)

    def test_sigterm_to_each_process_only_ends_the_run(self):
        process = self.start_working()
        for child in self.children_of(process):
            with contextlib.suppress(ProcessLookupError):
                os.kill(child, signal.SIGTERM)
        time.sleep(0.2)
        process.terminate()
        self.expect_no_accusation(process)

    def test_ctrl_z_stops_the_workers_too_and_is_no_hang(self):
        process = self.start_working()
        os.killpg(process.pid, signal.SIGTSTP)
        self.wait_until(lambda: set(self.states_by_id(lambda *ids: process.pid in ids).values()) == {"T"})
        time.sleep(0.3)
        os.killpg(process.pid, signal.SIGCONT)
        self.wait_until(lambda: set(self.children_of(process).values()) - {"T"})
        time.sleep(0.2)
        process.terminate()
        self.expect_no_accusation(process)


class Leaks(ConductTest):
    def bounded(self, *arguments, status=0, mebibytes, **options):
        process = self.start(*arguments, "--jobs", 1, **options)
        output = process.stdout.read()
        _, ending, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(ending)
        self.assertEqual(process.returncode, status, output)
        self.assertLess(usage.ru_maxrss, mebibytes << 10)
        return json.loads(output)["results"][0]

    def test_a_leak_in_init_does_not_grow_a_check(self):
        self.bounded("check", "stack", "--seed", 1, "--cases", 100, mebibytes=250, **doing("leak", "init", 4096))

    def test_a_leak_in_init_does_not_grow_shrinking(self):
        options = doing("leak", "init", 1024, HOME_OF_COUNTER="function", WEARS="1")
        result = self.bounded("check", "stack", "--seed", 1, "--time", "1s", status=1, mebibytes=250, **options)
        self.assertEqual(result["failures"][0]["properties"], ["capacity"])

    def test_a_trace_whose_operations_leak_is_cut_short(self):
        result = self.bounded("check", "stack", "--seed", 1, "--cases", 2, mebibytes=500, **doing("leak", number=4096))
        self.assertIn("cut short", json.dumps(result))

    def test_a_leak_does_not_grow_a_campaign(self):
        self.need_fuzzer()
        self.bounded("fuzz", "stack", "--seed", 1, "--time", "1s", mebibytes=600, **doing("leak", "init", 4096))

    def test_a_proof_goes_on_in_new_processes(self):
        options = doing("leak", number=3072, HOME_OF_COUNTER="function")
        result = self.bounded("prove", "stack", "--values", 0, mebibytes=250, **options)
        self.assertEqual((result["complete"], result["states"]), (True, 4 * 64))


class Blame(ConductTest):
    def test_a_member_that_is_no_operation_is_named(self):
        for deed, place, member, length in [
            ("hang", "size", "size(0)", 2),
            ("throw", "next", "next(2)", 2),
            ("throw", "invariant", "invariant()", 2),
            ("throw", "admits", "admits()", 2),
            ("throw", "null", "null(0)", 0),
        ]:
            with self.subTest(place):
                failure = self.fresh_failure("check", "stack", **doing(deed, place))
                self.assertIn(f"in the adapter's {member}: ", failure["message"])
                self.assertEqual(failure["length"], length)

    def test_the_headline_names_a_field_in_the_middle_of_a_trace(self):
        trace = self.write("long.trace", "repeat 3 push_front\n")
        report = self.run_program("replay", "stack", trace, status=1, **doing("throw", "size")).stdout
        self.assertIn("crash at step 2, in size(0)", report)

    def test_a_hash_that_crashes_while_keys_are_chosen_gets_a_trace(self):
        for seed in (1, 2, 3):
            self.setUp()
            failure = self.failure("check", "table", "--seed", seed, "--jobs", 1, **doing("throw", "bucket", 77))
            self.assertEqual((failure["reproduced"], failure["length"]), (True, 1))
            self.assertIn("in the adapter's bucket(77): ", failure["message"])
        self.assertIn("bucket(1): ", self.fresh_failure("prove", "table", **doing("throw", "bucket", 1))["message"])

    def test_an_operation_keeps_its_own_blame(self):
        failure = self.fresh_failure("check", "stack", **doing("throw"))
        self.assertNotIn("in the adapter's", failure["message"])


class State(ConductTest):
    HOMES = "noinit named-data named-bss large-bss thread thread-with-value function common library library-thread library-export"

    def test_a_proof_counts_a_variable_wherever_it_lies(self):
        for home in self.HOMES.split():
            with self.subTest(home):
                result = self.result("prove", "stack", "--values", 0, **doing(HOME_OF_COUNTER=home))
                self.assertTrue(result["complete"])
                self.assertIn(result["states"], range(4 * 64, 4 * 64 + 2))
                failure = self.failure("prove", "stack", "--values", 0, **doing(HOME_OF_COUNTER=home, WEARS="1"))
                self.assertEqual(failure["properties"], ["capacity"])

    def test_each_trace_starts_with_it_as_it_was(self):
        for home in self.HOMES.split():
            with self.subTest(home):
                report = self.run_program("check", "stack", "--cases", 16, *QUICK, **doing(HOME_OF_COUNTER=home)).stdout
                self.assertNotIn("carries state", report)

    def test_what_cannot_be_captured_is_refused(self):
        for home, reason in [("mapping", "mapped memory"), ("fixed-mapping", "0x30000000"), ("rand", "rand()")]:
            with self.subTest(home):
                self.assertIn(reason, self.refusal("prove", "stack", **doing(HOME_OF_COUNTER=home)))

    def test_iterating_leaves_no_state_of_ours_behind(self):
        self.assertTrue(self.result("prove", "table")["complete"])


class UndefinedBehaviour(ConductTest):
    without_null = FOLDER / "conduct_without_null"

    def test_the_report_says_how_to_turn_off_the_check_that_fired(self):
        self.assertIn("'NO_UBSAN null'", self.failure("check", "owners", *QUICK)["message"])

    def test_without_it_the_code_passes(self):
        self.run_program("check", "--cases", 10, program=self.without_null)

    def test_real_faults_still_crash_without_it(self):
        for fault, words in [("CARELESS", ""), ("OVERRUNS", "heap-buffer-overflow")]:
            self.setUp()
            failure = self.failure("check", *QUICK, program=self.without_null, **doing(**{fault: "1"}))
            self.assertEqual(failure["properties"], ["crash"])
            self.assertIn(words, failure["message"])
