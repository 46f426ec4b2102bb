"""How shrinking and replay grow with the trace's length, and with the pool's size."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import BenchError, Build, Cost, Word, print_table, run

SIZES = (127, 1024, 10_000, 65_535)


def churn(length: int) -> str:
    """Random additions and removals for soa-roots, which leave it empty and never have 100 nodes live."""
    dice, live, lines = random.Random(1), [], []
    while len(lines) + len(live) < length:
        if len(live) < 99 and dice.randrange(100) >= len(live):
            live.append(f"n{len(lines)}")
            lines.append(f"{live[-1]} = push_front list={dice.randrange(4)} value={dice.randrange(64, 256)}\n")
        else:
            lines.append(f"remove node={live.pop(dice.randrange(len(live)))}\n")
    return "".join(lines + [f"remove node={name}\n" for name in live])


def on_trace(folder: Path, text: str, *command: Word, status: int) -> Cost:
    (folder / "given.trace").write_text(text)
    return run(*command, folder / "given.trace", "--json", statuses=[status])


def shrink_rows(build: Build, folder: Path) -> Iterator[list[Word]]:
    endings = {"dash-means-unused": "z = push_front value=$2D\nremove node=z\n",
               "scans-one-short": "repeat 126 push_front\nz = push_front\nremove node=z\npush_front\n"}
    for length in (1000, 10_000, 100_000):
        row: list[Word] = [f"{length:,}"]
        for fault, ending in endings.items():
            command = [build.program("planted_listcheck"), "shrink", f"soa-roots/{fault}"]
            cost = on_trace(folder, churn(length) + ending, *command, status=1)
            row += [cost.cpu_seconds, cost.result["failures"][0]["length"]]
        yield row


def last_node_rows(build: Build) -> Iterator[list[Word]]:
    for nodes in SIZES:
        options = ["--seed", 1, "--cases", 100, "--jobs", 1, "--json"]
        cost = run(build.program("sized_listcheck"), "check", f"last-node/{nodes}", *options, statuses=[1])
        length = f"{cost.result['failures'][0]['length']:,}"
        yield [f"{nodes:,}", cost.result["seconds"], max(cost.wall_seconds - cost.result["seconds"], 0.0), length]


def replay_rows(build: Build, folder: Path) -> Iterator[list[Word]]:
    for length in (80_000, 800_000):
        text = churn(length)
        costs = [on_trace(folder, text, build.listcheck, "replay", f"soa-roots/{target}", status=0)
                 for target in ("native", "6502")]
        if any(cost.result["ops"] < length for cost in costs):
            raise BenchError("the replay skipped steps")
        yield [f"{length:,}", *(cost.cpu_seconds for cost in costs), round(costs[0].peak_mebibytes)]


def main(build: Build) -> None:
    build.make("listcheck", "planted_listcheck", "sized_listcheck")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        heads = ["operations before the fault", "`dash-means-unused`, s", "length", "`scans-one-short`, s", "length"]
        print_table("Shrinking a long trace", heads, shrink_rows(build, folder))
        heads = ["nodes", "search, s", "shrinking and confirming, s", "length"]
        print_table("A native fault in the pool's last node", heads, last_node_rows(build))
        heads = ["operations", "`soa-roots/native`, s", "`soa-roots/6502`, s", "peak MiB"]
        print_table("Replay, with reading the file", heads, replay_rows(build, folder))
