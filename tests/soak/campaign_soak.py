"""Half an hour over every sound subject. LISTCHECK_MINUTES changes the time."""

import contextlib
import json
import os
import re
import subprocess
import time
from pathlib import Path

from fuzzing import FuzzTest, session_of

SECONDS = 60 * float(os.environ.get("LISTCHECK_MINUTES", 30))


def mebibytes_of(process):
    with contextlib.suppress(OSError, TypeError):
        return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[1]) / 1024
    return 0


class Campaign(FuzzTest):
    def watch(self, campaign):
        """Each second: the largest process, and the size of the corpus. Then the report."""
        samples = []
        while True:
            try:
                return samples, campaign.communicate(timeout=1)[0]
            except subprocess.TimeoutExpired:
                samples.append((max(map(mebibytes_of, session_of(campaign.pid)), default=0), len(self.traces())))

    def test_sound_subjects_hold_in_flat_memory_and_every_instruction_is_reached(self):
        started = time.monotonic()
        campaign = self.start("fuzz", "--time", SECONDS, "--json")
        samples, report = self.watch(campaign)
        results = json.loads(report)["results"]
        quarter = len(samples) // 4
        memory = [max(size for size, _ in samples[part * quarter : (part + 1) * quarter]) for part in range(4)]
        traces = [samples[(part + 1) * quarter - 1][1] for part in range(4)]
        operations = sum(result["ops"] for result in results)
        print(f"\n{len(results)} subjects, {operations:,} operations in {time.monotonic() - started:.0f} s")
        print("by quarter: the largest process", [round(size) for size in memory], "MiB; the corpus", traces, "traces")
        gaps = [
            (result["subject"], gap["label"], gap["text"], gap["never"])
            for result in results for routine in result["coverage"]["routines"] for gap in routine["gaps"]
        ]
        for gap in gaps:
            print("{}: {}: {}: never {}".format(*gap))

        self.assertEqual(campaign.returncode, 0, [result for result in results if result["status"] != "pass"])
        self.assertEqual([gap for gap in gaps if gap[3] == "ran"], [])
        self.assertLess(max(memory), 512)
        self.assertLess(memory[3], 1.25 * memory[1])
        self.assertLess(traces[3], 1.02 * traces[2])
