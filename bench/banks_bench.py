"""What banks cost: a subject beside its unbanked twin, and a program of 2 MiB with its nodes in 100 banks."""

import random
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from measure import Build, print_table, run

SOURCES = Path(__file__).resolve().parent / "banks"
# A shared machine speeds up and slows down, so the subjects take short turns, and ratios are taken within a round.
ROUNDS = 9


def build_large(folder: Path) -> Path:
    shutil.copytree(SOURCES, folder, dirs_exist_ok=True)
    (folder / "levels.bin").write_bytes(random.Random(1).randbytes(2 << 20))
    subprocess.run("ca65 -g --cpu 65c02 pages.s && ld65 -t none -S 0x800 -Ln pages.lbl -o pages.bin pages.o",
                   shell=True, cwd=folder, check=True)
    return folder / "pages.toml"


def main(build: Build) -> None:
    build.make("listcheck", "bench_banks")
    with tempfile.TemporaryDirectory() as folder:
        subjects = {f"`{name}`": build.folder / "impls/assembled" / name / "subject.toml"
                    for name in ("soa-roots/65c02", "soa-roots/x16")}
        subjects["2 MiB, with nodes in 100 banks"] = build_large(Path(folder))
        rounds = [[run(build.listcheck, "check", path, "--seed", 1, "--time", "1s", "--jobs", 1, "--json")
                   for path in subjects.values()] for _ in range(ROUNDS)]
        paces = [[cost.result["ops"] / cost.cpu_seconds for cost in costs] for costs in rounds]
        heads = ["subject", "operations a second", "against the first", "peak MiB", "a reset and an operation, ns"]
        print_table(f"Banks: medians of {ROUNDS} rounds", heads, (
            [name, median(pace[index] for pace in paces), median(pace[index] / pace[0] for pace in paces),
             max(costs[index].peak_mebibytes for costs in rounds), float(run(build.program("bench_banks"), path).output)]
            for index, (name, path) in enumerate(subjects.items())))
