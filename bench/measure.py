"""What the benchmarks share: building, running a program for its cost, and printing tables."""

import json
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0))
Word = str | int | float | Path


class BenchError(Exception):
    """A program did not do what the benchmark relies on."""


@dataclass(frozen=True)
class Build:
    folder: Path

    def make(self, *targets: str) -> None:
        done = subprocess.run(["ninja", "-C", self.folder, *targets], capture_output=True, text=True)
        if done.returncode != 0:
            raise BenchError(done.stdout + done.stderr)

    @property
    def listcheck(self) -> Path:
        return self.folder / "listcheck"

    def program(self, name: str) -> Path:
        if name == "listcheck":
            return self.listcheck
        return next(path for path in self.folder.glob(f"bench/*/{name}") if path.is_file())


@dataclass(frozen=True)
class Cost:
    output: str
    errors: str
    wall_seconds: float
    cpu_seconds: float  # of the program and its children
    peak_mebibytes: float  # of the largest of them

    @property
    def result(self) -> dict:
        """The first result of listcheck's JSON."""
        return json.loads(self.output)["results"][0]


def pinned(command: Iterable[Word], cores: Sequence[int]) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(*command: Word, cores: Sequence[int] = CORES[-1:], statuses: Sequence[int] = (0,)) -> Cost:
    """Runs in an empty folder, so that listcheck and libFuzzer start with no corpus and leave none."""
    with tempfile.TemporaryDirectory() as folder:
        # A process that Python starts itself is charged with Python's memory.
        timed = pinned(["time", "-q", "-f", "%M", "-o", "peak", *command], cores)
        cpu_before, started = children_cpu_seconds(), time.perf_counter()
        done = subprocess.run(timed, cwd=folder, capture_output=True, text=True, errors="replace")
        wall_seconds, cpu_seconds = time.perf_counter() - started, children_cpu_seconds() - cpu_before
        if done.returncode not in statuses:
            raise BenchError(f"{' '.join(map(str, command))} ended with {done.returncode}:\n{done.stdout}{done.stderr}")
        return Cost(done.stdout, done.stderr, wall_seconds, cpu_seconds, int(Path(folder, "peak").read_text()) / 1024)


def figure(number: float) -> str:
    """Three significant digits, with no exponent."""
    rounded = float(f"{number:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:.10f}".rstrip("0").rstrip(".")


def print_table(title: str, heads: Sequence[str], rows: Iterable[Sequence[Word]]) -> None:
    """Prints each row as soon as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(figure(cell) if isinstance(cell, float) else str(cell) for cell in row)} |", flush=True)
