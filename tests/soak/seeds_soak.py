import time

from bundled_faults import FAULTS
from harness import ProgramTest


class Seeds(ProgramTest):
    def test_every_bundled_fault_is_found_at_its_shortest_from_twenty_seeds(self):
        for subject, (signature, length, _) in FAULTS.items():
            slowest = 0
            for seed in range(20):
                started = time.monotonic()
                failure = self.failure("check", subject, "--seed", seed, "--corpus", f"corpus{seed}")
                slowest = max(slowest, time.monotonic() - started)
                self.assertEqual((failure["properties"][0], failure["length"]), (signature, length), (subject, seed))
            print(f"{subject}: 20 of 20, the slowest in {slowest:.2f} s")
