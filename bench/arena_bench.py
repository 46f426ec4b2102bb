"""The cost of a step on an emulated allocator, with the same requests in a small arena and a large one."""

import random
import shutil
import tempfile
from pathlib import Path
from statistics import median

from measure import BenchError, Build, print_table, run

STEPS = 400_000
MOST_LIVE = 24
ROUNDS = 7
# The arena's bytes, and those of a block that stays live throughout.
SETTINGS = ((1024, 1), (32_768, 1), (32_768, 31_745))


def requests() -> str:
    """Small blocks, freed in any order. They never fill a KiB."""
    dice, live, lines = random.Random(1), [], []
    for step in range(STEPS):
        if dice.randrange(MOST_LIVE) >= len(live):
            live.append(f"b{step}")
            lines.append(f"b{step} = alloc size={dice.randint(1, 16)}\n")
        else:
            lines.append(f"free node={live.pop(dice.randrange(len(live)))}\n")
    return "".join(lines)


def step_nanoseconds(build: Build, folder: Path) -> float:
    cost = run(build.listcheck, "replay", folder / "subject.toml", folder / "requests.trace", "--json")
    if cost.result["ops"] != STEPS + 1:
        raise BenchError("the replay skipped steps")
    return 1e9 * cost.cpu_seconds / STEPS


def main(build: Build) -> None:
    build.make("listcheck")
    trace = requests()
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, f"{arena}-{kept}") for arena, kept in SETTINGS]
        for folder, (arena, kept) in zip(folders, SETTINGS):
            shutil.copytree(build.folder / "impls/assembled/first-fit/z80", folder)
            # heap_init is told where its arena is, and the 32 KiB below the code are free.
            with (folder / "subject.toml").open("a") as descriptor:
                descriptor.write(f"\n[constants]\nheap_arena = 0\nARENA = {arena}\n")
            (folder / "requests.trace").write_text(f"alloc size={kept}\n{trace}")
        rounds = [[step_nanoseconds(build, folder) for folder in folders] for _ in range(ROUNDS)]
    heads = ["arena, bytes", "bytes kept live", "ns a step", "against the first"]
    print_table("A replayed step of `first-fit/z80`, with reading it", heads, (
        [f"{arena:,}", f"{kept:,}", median(each[place] for each in rounds),
         median(each[place] / each[0] for each in rounds)]
        for place, (arena, kept) in enumerate(SETTINGS)))
