"""Checked operations a second on sound structures, beside the peers: in the default build, and without sanitizers."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import tools
from measure import CORES, Build, Cost, Word, print_table, run

SECONDS = 0.5
SEED = 1
# A shared machine speeds up and slows down, so the tools take short turns, and ratios are taken within a round.
ROUNDS = 5
NATIVE = ("structs", *tools.BUNDLED)
EMULATED = ("soa-roots/6502", "soa-roots/z80", "free-used/sm83")
PEERS = ("walking loop", "unchecked loop", "`rc::state`", "tuned `rc::state`", "libFuzzer")


@dataclass(frozen=True)
class Pace:
    per_second: float
    peak_mebibytes: float
    mean_live: float = 0


def totals(cost: Cost) -> tuple[int, float]:
    operations, live = re.findall(r"ran (\d+) operations with ([\d.]+) live", cost.errors)[0]
    return int(operations), float(live)


def peer_pace(command: list[Word]) -> Pace:
    cost = run(*command)
    operations, mean_live = totals(cost)
    return Pace(operations / cost.cpu_seconds, cost.peak_mebibytes, mean_live)


def check(program: Path, subject: Word, jobs: int = 1, seconds: float = SECONDS) -> Cost:
    options = ["--seed", SEED, "--time", f"{seconds}s", "--jobs", jobs, "--json"]
    return run(program, "check", subject, *options, cores=CORES[-jobs:])


def own_pace(program: Path, subject: Word, seconds: float = SECONDS) -> Pace:
    cost = check(program, subject, seconds=seconds)
    return Pace(cost.result["ops"] / cost.cpu_seconds, cost.peak_mebibytes)


def in_turns(entrants: list[Callable[[], Pace]], rounds: int = ROUNDS) -> list[list[Pace]]:
    """The rounds of each entrant."""
    return [list(paces) for paces in zip(*([measure() for measure in entrants] for _ in range(rounds)))]


def rate(paces: list[Pace]) -> float:
    return median(pace.per_second for pace in paces)


def ratio(ours: list[Pace], theirs: list[Pace]) -> float:
    return median(own.per_second / other.per_second for own, other in zip(ours, theirs))


def checker_of(structure: str, is_sanitized: bool) -> str:
    if structure == "structs":
        return "structs_127" if is_sanitized else "checker_structs_plain"
    return f"checker_{structure}" if is_sanitized else "listcheck"


def paces(build: Build, subject: str, is_sanitized: bool) -> list[list[Pace]]:
    """Of listcheck, and then of each of PEERS."""
    checker = checker_of(subject.split("/")[0], is_sanitized)
    build.make(checker)
    peers = tools.Peers(build, is_sanitized)
    commands = [peers.loop("walking", subject, SEED, SECONDS), peers.loop("unchecked", subject, SEED, SECONDS),
                peers.rc_state("default", subject, SEED, SECONDS), peers.rc_state("tuned", subject, SEED, SECONDS),
                peers.libfuzzer_search(subject, SEED, f"-max_total_time={math.ceil(SECONDS)}")]
    return in_turns([partial(own_pace, build.program(checker), subject),
                     *(partial(peer_pace, command) for command in commands)])


def print_rates(title: str, measured: dict[str, list[list[Pace]]]) -> None:
    heads = ["subject", "million operations a second", *(f"times the {peer}" for peer in PEERS[:2]),
             *(f"times {peer}" for peer in PEERS[2:]), "peak MiB"]
    print_table(title, heads, ([f"`{subject}`", rate(own) / 1e6, *(ratio(own, peer) for peer in peers),
                                round(own[0].peak_mebibytes)] for subject, (own, *peers) in measured.items()))


def live_rows(build: Build, measured: dict[str, list[list[Pace]]]) -> Iterator[list[Word]]:
    for subject, (_, *peers) in measured.items():
        _, own = totals(run(build.program("bench_occupancy"), subject))
        yield [f"`{subject}`", round(own), *(round(peer[0].mean_live) for peer in peers)]


def emulated_rows(build: Build) -> Iterator[list[Word]]:
    for subject in EMULATED:
        rounds = [[check(build.listcheck, subject, jobs) for jobs in (1, min(2, len(CORES)))] for _ in range(ROUNDS)]
        one, two = ([cost.result["ops"] / cost.wall_seconds for cost in costs] for costs in zip(*rounds))
        yield [f"`{subject}`", median(one) / 1e6, median(both / alone for alone, both in zip(one, two))]


def main(build: Build) -> None:
    subjects = tools.chosen(f"{structure}/native" for structure in NATIVE)
    build.make("listcheck", "bench_occupancy", *tools.Peers(build, True).targets(), *tools.Peers(build, False).targets())
    default = {subject: paces(build, subject, True) for subject in subjects}
    print_rates("With ASan and UBSan, as listcheck_add builds it", default)
    print_rates("Without sanitizers", {subject: paces(build, subject, False) for subject in subjects})
    print_table("Mean live nodes", ["subject", "listcheck", *PEERS], live_rows(build, default))
    print_table("Emulated, by the wall clock", ["subject", "million operations a second", "two jobs against one"],
                emulated_rows(build))
