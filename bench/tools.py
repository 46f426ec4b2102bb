"""How each peer is started. peers/ has their code."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from measure import BenchError, Build, Word

PEER_TARGETS = ("bench_loop", "bench_rc_state", "bench_libfuzzer")
BUNDLED = ("soa-roots", "free-used", "stack-alloc", "hash", "ring", "first-fit")
CAPACITY = {"soa-roots": 127, "free-used": 1024, "stack-alloc": 128, "hash": 1024,
            "ring": 24, "array": 300, "heap": 200, "table": 150, "first-fit": 512}
BYTES_PER_MOVE = {"soa-roots": 3, "free-used": 3, "stack-alloc": 2, "hash": 7,
                  "ring": 2, "array": 5, "heap": 3, "table": 6, "first-fit": 6}
# As the tuned rc::state has.
MOVES_PER_NODE = 6
LEAST_MOVES = 750


def chosen(subjects: Iterable[str]) -> list[str]:
    """Those in which the regular expression LISTCHECK_BENCH_ONLY is found, or all without it."""
    pattern = os.environ.get("LISTCHECK_BENCH_ONLY", "")
    matching = [subject for subject in subjects if re.search(pattern, subject)]
    if not matching:
        raise BenchError(f"LISTCHECK_BENCH_ONLY, '{pattern}', matches no subject")
    return matching


def rc_state(build: Build, tuning: str, subject: str, seed: int, seconds: float) -> list[Word]:
    return [build.program("bench_rc_state"), tuning, subject, seed, seconds]


def loop(build: Build, checking: str, subject: str, seed: int, seconds: float) -> list[Word]:
    return [build.program("bench_loop"), checking, subject, seed, seconds]


def libfuzzer(build: Build, subject: str, seed: int, *flags: Word) -> list[Word]:
    # Symbolising each crash would take far longer than finding it.
    program = ["env", "ASAN_OPTIONS=symbolize=0:detect_leaks=0", build.program("bench_libfuzzer")]
    return [*program, f"--subject={subject}", f"-seed={seed}", "-timeout=1", *flags]


def libfuzzer_search(build: Build, subject: str, seed: int, *flags: Word) -> list[Word]:
    structure = subject.split("/")[0]
    longest = BYTES_PER_MOVE[structure] * max(MOVES_PER_NODE * CAPACITY[structure], LEAST_MOVES)
    return libfuzzer(build, subject, seed, f"-max_len={longest}", "-len_control=0", *flags)


def moves_in(subject: str, libfuzzer_input: Path) -> int:
    return libfuzzer_input.stat().st_size // BYTES_PER_MOVE[subject.split("/")[0]]
