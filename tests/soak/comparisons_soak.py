"""A fault behind five byte comparisons: `fuzz` has a minute for it, and so has `check`. About half an hour."""

import os
import signal
import time

from fuzzing import FuzzTest

SEEDS = range(int(os.environ.get("LISTCHECK_SEEDS", 10)))
SECONDS = 60


class Comparisons(FuzzTest):
    def seconds_to_find(self, program, subject, seed):
        """Until the shrunk trace is saved. None if it never is."""
        corpus = f"corpus-{subject}-{seed}"
        started = time.monotonic()
        flags = ("--time", SECONDS, "--jobs", 2, "--seed", seed, "--corpus", corpus)
        campaign = self.start("fuzz", subject, *flags, program=program)
        while campaign.poll() is None:
            if found := list((self.folder / corpus).rglob("value-*.trace")):
                seconds = time.monotonic() - started
                campaign.send_signal(signal.SIGINT)
                self.assertEqual(campaign.wait(), 1)
                self.assertEqual(self.failure("replay", subject, found[0], program=program)["length"], 5)
                return seconds
            time.sleep(0.02)
        return None

    def test_fuzz_finds_and_shrinks_it_for_nine_seeds_of_ten(self):
        for program, subject in self.locked_subjects():
            times = [self.seconds_to_find(program, subject, seed) for seed in SEEDS]
            found = sorted(seconds for seconds in times if seconds is not None and seconds <= SECONDS)
            print(f"{subject}: {len(found)} of {len(SEEDS)}, in", ", ".join(f"{seconds:.1f}" for seconds in found), "s")
            self.assertGreaterEqual(len(found), 0.9 * len(SEEDS))

    def test_check_finds_it_for_no_seed(self):
        for program, subject in self.locked_subjects():
            for seed in SEEDS:
                self.run_program("check", subject, "--time", SECONDS, "--jobs", 2, "--seed", seed, program=program)
