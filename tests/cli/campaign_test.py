# Not under sanitizers: its searches take ten times as long there.
"""A campaign's files and processes: interrupted, killed, sharded, merged and out of disk."""

import contextlib
import json
import os
import resource
import signal

from fuzzing import PILES, FuzzTest, faults_of, session_of
from harness import ROOT

FAULTY = "stack-alloc/native/double-free"


class Ending(FuzzTest):
    def test_a_signal_ends_it_with_its_report(self):
        for number, subject, status in [(signal.SIGINT, "hash/6502", 3), (signal.SIGTERM, FAULTY, 1)]:
            campaign = self.start("fuzz", subject, "--time", "1h", "--json")
            awaited = "*.trace" if status == 3 else "ownership-*.trace"
            self.wait_until(lambda: any((self.folder / "corpus" / subject).glob(awaited)))
            os.killpg(campaign.pid, number)
            (result,) = json.loads(campaign.communicate()[0])["results"]
            self.assertEqual((campaign.returncode, session_of(campaign.pid)), (status, []))
            self.assertGreater(result["ops"], 0)

    def test_a_failure_that_comes_with_the_signal_is_reported_and_saved(self):
        (result,) = self.results("fuzz", "crashes-late", "--time", "1h", "--jobs", 1, program=PILES, status=1)
        self.assertEqual(list(faults_of(result)), [("crash", "pop_back")])
        self.assertIn(self.folder / result["failures"][0]["file"], self.traces())

    def test_kills_leave_whole_files_and_no_worker(self):
        self.survive_kills(3, longest_life=1.5)

    def test_a_worker_that_is_killed_is_no_failure_of_the_subject(self):
        for subject in ["stack-alloc/native", "stack-alloc/z80"]:
            campaign = self.start("fuzz", subject, "--time", 1, "--jobs", 1)
            self.wait_until(lambda: len(session_of(campaign.pid)) != 1)
            for worker in set(session_of(campaign.pid)) - {campaign.pid}:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(worker, signal.SIGKILL)
            self.assertIn(f"pass {subject}", campaign.communicate()[0])

    def test_a_full_disk_is_status_4_and_the_failure_is_printed(self):
        def forbid_writing():
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

        done = self.run_program("fuzz", FAULTY, "--cases", 500, status=4, preexec_fn=forbid_writing)
        self.assertIn("cannot write", done.stderr)
        self.assertIn("The trace, 4 operations", done.stdout)
        self.assertEqual([path for path in self.folder.rglob("*") if path.is_file()], [])


class Corpora(FuzzTest):
    def features(self, *arguments):
        return self.result("fuzz", "hash/6502", "--cases", 0, *arguments)["coverage"]["features"]

    def test_the_next_run_starts_where_this_one_ended(self):
        for subject in ["hash/6502", "free-used/native"]:
            first = self.result("fuzz", subject, "--cases", 100)
            second = self.result("fuzz", subject, "--cases", 0)
            self.assertEqual(second["coverage"]["features"], first["coverage"]["features"])
            self.assertEqual(second["corpus"], {"useful": first["corpus"]["useful"], "added": 0, "removed": 0})

    def test_merging_keeps_the_coverage_and_whatever_is_not_its_own(self):
        for seed, corpus in enumerate(["corpus", "other"]):
            self.run_program("fuzz", "hash/6502", "--cases", 10, "--seed", seed, "--jobs", 1, "--corpus", corpus)
        apart = [self.features(), self.features("--corpus", "other")]
        precious = [
            self.write("corpus/hash/6502/0123456789abcdef.trace", "insert key=\n"),
            self.write("corpus/hash/6502/fedcba9876543210.trace", "# mine\nfind key=0\n"),
            self.write("corpus/hash/6502/mine.trace", "find key=0\n"),
            self.write("corpus/hash/6502/root-0123456789abcdef.trace", "find key=0\n"),
        ]
        ours, theirs = self.traces(), self.traces("other")

        merged = self.result("merge", "hash/6502", "--from", "other")
        self.assertIn("0123456789abcdef.trace:1:", merged["notes"][0])
        self.assertGreater(merged["coverage"]["features"], max(apart))
        self.assertEqual(self.features(), merged["coverage"]["features"])
        self.assertEqual(len(ours - self.traces()), merged["corpus"]["removed"])
        self.assertGreater(merged["corpus"]["removed"], 0)
        self.assertTrue(all(path.exists() for path in precious))
        self.assertEqual(self.traces("other"), theirs)

    def test_merging_brings_in_each_fault_once(self):
        subject = self.pile_6502("MORE")
        for seed in [1, 2]:
            self.run_program("fuzz", subject, "--cases", 300, "--seed", seed, "--corpus", f"night{seed}", status=1)
        merged = self.result("merge", subject, "--from", "night1", "--from", "night2", status=1)
        self.assertEqual(faults_of(merged), {("stray-write", "pop_back"): 2, ("termination", "pop_back"): 4})
        self.assertEqual(sum("-" in path.name for path in self.traces()), 2)

    def test_the_tasks_of_a_slurm_array_get_a_shard_each_wherever_it_begins(self):
        for tasks in (range(0, 3), range(1, 4), range(4, 9, 2)):
            array = {"MIN": tasks[0], "MAX": tasks[-1], "STEP": tasks.step}
            for task in tasks:
                slurm = {f"SLURM_ARRAY_TASK_{name}": str(value) for name, value in {**array, "ID": task}.items()}
                self.run_program("1s", program=ROOT / "fuzz/recipes/slurm.sh",
                                 env={**os.environ, **slurm, "SLURM_CPUS_PER_TASK": "1", "LISTCHECK": "echo"})
            shards = [(self.folder / f"shard-{task}.json").read_text().split()[-2] for task in tasks]
            self.assertEqual(shards, ["1/3", "2/3", "3/3"])

    def test_all_shards_under_gnu_parallel_run_at_once(self):
        shards = os.cpu_count() + 1
        waiter = self.write("waiter", f"#!/bin/sh\n[ $1 = merge ] && exit\ntouch began-$$\nfor i in $(seq 300); do\n"
                                      f"[ $(ls began-* | wc -l) = {shards} ] && exit; sleep 0.1\ndone\nexit 1\n")
        waiter.chmod(0o755)
        self.run_program(shards, "1s", program=ROOT / "fuzz/recipes/parallel.sh",
                         env={**os.environ, "LISTCHECK": str(waiter), "PARALLEL_HOME": str(self.folder)})

    def test_shards_under_gnu_parallel_share_a_corpus_without_harm(self):
        script = ROOT / "fuzz/recipes/parallel.sh"
        environment = {**os.environ, "LISTCHECK": str(self.program), "PARALLEL_HOME": str(self.folder)}
        done = self.run_program(2, "2s", "hash/6502", FAULTY, program=script, env=environment, status=1)
        self.assertIn(f"FAIL {FAULTY}", done.stdout)
        shards = [json.loads(path.read_text())["results"][0] for path in self.folder.glob("shard-*.json")]
        self.assertEqual([(shard["status"], shard["notes"]) for shard in shards], [("pass", [])] * 2)
        self.assertGreaterEqual(self.features(), max(shard["coverage"]["features"] for shard in shards))
