"""Checked operations a second on sound structures, beside the peers."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from statistics import median, quantiles

import tools
from measure import CORES, Build, Cost, Word, figure, print_table, run

SECONDS = 0.5
SEED = 1
# A shared machine speeds up and slows down, so the tools take short turns, and ratios are taken within a round.
ROUNDS = 15
EMULATED = "soa-roots/6502"


@dataclass(frozen=True)
class Pace:
    per_second: float
    mean_live: float
    peak_mebibytes: float


def totals(cost: Cost) -> tuple[int, float]:
    operations, live = re.findall(r"ran (\d+) operations with ([\d.]+) live", cost.errors)[0]
    return int(operations), float(live)


def peer_pace(command: list[Word]) -> Pace:
    cost = run(*command)
    operations, mean_live = totals(cost)
    return Pace(operations / cost.cpu_seconds, mean_live, cost.peak_mebibytes)


def check(build: Build, subject: str, jobs: int) -> Cost:
    options = ["--seed", SEED, "--time", f"{SECONDS}s", "--jobs", jobs, "--json"]
    return run(build.listcheck, "check", subject, *options, cores=CORES[-jobs:])


def own_pace(build: Build, subject: str, mean_live: float) -> Pace:
    cost = check(build, subject, 1)
    return Pace(cost.result["ops"] / cost.cpu_seconds, mean_live, cost.peak_mebibytes)


def own_tool(build: Build, subject: str) -> Callable[[], Pace]:
    _, mean_live = totals(run(build.program("bench_occupancy"), subject))
    return partial(own_pace, build, subject, mean_live)


def paces(build: Build, subject: str) -> dict[str, list[Pace]]:
    peers = {
        "walking loop": tools.loop(build, "walking", subject, SEED, SECONDS),
        "unchecked loop": tools.loop(build, "unchecked", subject, SEED, SECONDS),
        "`rc::state`": tools.rc_state(build, "default", subject, SEED, SECONDS),
        "`rc::state`, tuned": tools.rc_state(build, "tuned", subject, SEED, SECONDS),
        "libFuzzer": tools.libfuzzer_search(build, subject, SEED, f"-max_total_time={math.ceil(SECONDS)}"),
    }
    entrants = {"listcheck": own_tool(build, subject)} | {name: partial(peer_pace, peers[name]) for name in peers}
    if subject == "soa-roots/native":
        entrants[EMULATED] = own_tool(build, EMULATED)
    rounds = [{name: measure() for name, measure in entrants.items()} for _ in range(ROUNDS)]
    return {name: [each[name] for each in rounds] for name in entrants}


def spread(ratios: list[float]) -> str:
    low, middle, high = map(figure, quantiles(ratios, n=4))
    return f"{middle} ({low} to {high})"


def row(subject: str, tool: str, rounds: list[Pace], own: list[Pace]) -> list[Word]:
    ratio = "1" if rounds is own else spread([ours.per_second / its.per_second for ours, its in zip(own, rounds)])
    pace = sorted(rounds, key=lambda each: each.per_second)[ROUNDS // 2]
    return [f"`{subject}`", tool, pace.per_second / 1e6, ratio, round(pace.mean_live), round(pace.peak_mebibytes)]


def pace_rows(build: Build) -> Iterator[list[Word]]:
    for subject in tools.chosen(f"{structure}/native" for structure in tools.BUNDLED):
        measured = paces(build, subject)
        emulated = measured.pop(EMULATED, None)
        for tool, pace in measured.items():
            yield row(subject, tool, pace, measured["listcheck"])
        if emulated:
            yield row(EMULATED, "listcheck", emulated, emulated)
            yield row(EMULATED, "`rc::state`, on the native code", measured["`rc::state`"], emulated)


def wall_pace(build: Build, subject: str, jobs: int) -> float:
    cost = check(build, subject, jobs)
    return cost.result["ops"] / cost.wall_seconds


def job_rows(build: Build) -> Iterator[list[Word]]:
    for subject in ("soa-roots/native", EMULATED):
        rounds = [[wall_pace(build, subject, jobs) for jobs in (1, 2)] for _ in range(ROUNDS)]
        one, two = map(median, zip(*rounds))
        yield [f"`{subject}`", one / 1e6, two / 1e6, spread([both / alone for alone, both in rounds])]


def main(build: Build) -> None:
    build.make("listcheck", "bench_occupancy", *tools.PEER_TARGETS)
    heads = ["subject", "tool", "M operations/s", "listcheck's ratio", "mean live nodes", "peak MiB"]
    print_table("Operations a second of CPU time", heads, pace_rows(build))
    if len(CORES) > 1:
        heads = ["subject", "`--jobs 1`, M operations/s", "`--jobs 2`, M operations/s", "ratio"]
        print_table("Two jobs, by the wall clock", heads, job_rows(build))
