import json
import os
import pty
import shlex
import signal
import subprocess
import time
from pathlib import Path

from bundled_faults import FAULTS
from harness import ROOT, ProgramTest

SOUND = "soa-roots/native"
FAULTY = "free-used/native/stale-tail"


def catches(process_id, number):
    status = Path(f"/proc/{process_id}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (number - 1) & 1


class Check(ProgramTest):
    def test_every_sound_subject_passes_and_fills_its_pool(self):
        subjects = json.loads(self.run_program("list", "--json").stdout)["subjects"]
        results = {result["subject"]: result for result in self.results("check", "--seed", 1, "--cases", 4)}
        self.assertEqual(list(results), [subject["name"] for subject in subjects if not subject["faulty"]])
        capacities = {"soa-roots": 127, "free-used/native": 1024, "hash/native": 1024, "free-used/sm83-paged": 24,
                      "ring": 16}
        for name, result in results.items():
            capacity = capacities.get(name, capacities.get(name.split("/")[0], 128))
            if not name.startswith("first-fit"):
                self.assertEqual(result["peak_live"], 4 if name.endswith("/small") else capacity, name)
            self.assertEqual(result["ops"], sum(result["ops_by_name"].values()))

    def test_a_default_check_says_what_it_covered(self):
        result = self.result("check", SOUND)
        self.assertEqual((result["status"], result["peak_live"], result["failures"]), ("pass", 127, []))
        self.assertGreaterEqual(result["ops"], 100_000)
        self.assertEqual(result["unchecked"], ["count", "assertion"])

    def test_each_fault_is_found_at_its_shortest_and_its_trace_passes_on_the_sound_twin(self):
        for subject, (signature, length, twin) in FAULTS.items():
            with self.subTest(subject):
                failure = self.failure("check", subject, "--seed", 5, "--hang-time", "0.2s")
                self.assertEqual((failure["properties"][0], failure["length"]), (signature, length))
                self.assertEqual((self.folder / failure["file"]).read_text(), failure["trace"])
                self.assertEqual(os.listdir(self.folder / "corpus" / subject), [os.path.basename(failure["file"])])
                self.run_program("replay", twin, failure["file"])

    def test_the_committed_corpus_holds_each_fault(self):
        for subject, (signature, length, _) in FAULTS.items():
            (trace,) = (ROOT / "corpus" / subject).glob("*.trace")
            failure = self.failure("replay", subject, trace, "--hang-time", "0.2s")
            self.assertEqual((failure["properties"][0], failure["length"]), (signature, length))

    def test_the_printed_command_replays_the_failure(self):
        report = self.run_program("check", FAULTY, "--corpus", "my corpus's", status=1).stdout
        self.assertIn("tail of list 0: expected null, found node #0", report)
        (command,) = [line.split("Replay:")[1] for line in report.splitlines() if "Replay:" in line]
        self.assertIn("root at step 2, remove", self.run_program(*shlex.split(command)[1:], status=1).stdout)

    def test_a_saved_failure_is_replayed_before_any_search(self):
        first = self.failure("check", FAULTY)
        again = self.result("check", FAULTY, "--cases", 0, status=1)
        self.assertEqual((again["ops"], again["failures"]), (2, [first]))

    def test_a_damaged_file_in_the_corpus_is_reported_and_kept(self):
        damaged = self.write(f"corpus/{SOUND}/old.trace", "push_front\nfrobnicate\n")
        self.assertIn("old.trace:2: ", self.result("check", SOUND, "--cases", 1)["notes"][0])
        self.assertTrue(damaged.exists())

    def test_a_failure_that_cannot_be_saved_is_still_printed(self):
        self.write("corpus", "a file where the folder should be")
        done = self.run_program("check", FAULTY, status=4)
        self.assertIn("remove node=a", done.stdout)
        self.assertIn("corpus/free-used", done.stderr)

    def test_a_search_that_runs_nothing_is_incomplete(self):
        self.assertEqual(self.result("check", SOUND, "--cases", 0, status=3)["status"], "incomplete")

    def test_the_same_seed_and_cases_run_the_same_operations_at_any_number_of_jobs(self):
        counts = [self.result("check", SOUND, "--seed", 9, "--cases", 50, "--jobs", n)["ops_by_name"] for n in (1, 3)]
        self.assertEqual(counts[0], counts[1])

    def test_an_interruption_ends_the_run_with_its_report(self):
        command = [self.program, "check", SOUND, "--time", "1h", "--json"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
            while not catches(process.pid, signal.SIGINT):
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            report = json.load(process.stdout)
        self.assertEqual((process.returncode, report["results"][0]["status"]), (3, "incomplete"))

    def on_a_terminal(self, **environment):
        controller, terminal = pty.openpty()
        variables = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
        subprocess.run([self.program, "check", SOUND, "--time", "0.3"], stdout=terminal, stderr=terminal, env=variables)
        os.close(terminal)
        with os.fdopen(controller, "rb", buffering=0) as screen:
            return screen.read(65536)

    def test_only_a_terminal_gets_colour_and_progress(self):
        self.assertIn(b"\r" + SOUND.encode() + b": ", self.on_a_terminal())
        self.assertNotIn(b"\x1b", self.on_a_terminal(NO_COLOR="1"))
        piped = self.run_program("check", SOUND, "--cases", 1)
        self.assertEqual(("\x1b" in piped.stdout, piped.stderr), (False, ""))
