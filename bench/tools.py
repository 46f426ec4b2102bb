"""How each peer is started. peers/ has their code."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from measure import BenchError, Build, Word

BUNDLED = ("soa-roots", "free-used", "stack-alloc", "hash", "ring", "first-fit")
CAPACITY = {"structs": 127, "soa-roots": 127, "free-used": 1024, "stack-alloc": 128, "hash": 1024,
            "ring": 24, "array": 300, "heap": 200, "table": 150, "first-fit": 512}
BYTES_PER_MOVE = {"structs": 5, "soa-roots": 3, "free-used": 3, "stack-alloc": 2, "hash": 7,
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


@dataclass(frozen=True)
class Peers:
    build: Build
    is_sanitized: bool = True

    def target(self, peer: str) -> str:
        return f"bench_{peer}" if self.is_sanitized else f"bench_{peer}_plain"

    def targets(self) -> list[str]:
        return [self.target(peer) for peer in ("loop", "rc_state", "libfuzzer")]

    def program(self, peer: str) -> list[Word]:
        # Symbolising each crash would take far longer than finding it.
        options = ["ASAN_OPTIONS=symbolize=0:detect_leaks=0", "UBSAN_OPTIONS=symbolize=0"]
        return ["env", *options, self.build.program(self.target(peer))]

    def rc_state(self, tuning: str, subject: str, seed: int, seconds: float) -> list[Word]:
        return [*self.program("rc_state"), tuning, subject, seed, seconds]

    def loop(self, checking: str, subject: str, seed: int, seconds: float) -> list[Word]:
        return [*self.program("loop"), checking, subject, seed, seconds]

    def libfuzzer(self, subject: str, seed: int, *flags: Word) -> list[Word]:
        return [*self.program("libfuzzer"), f"--subject={subject}", f"-seed={seed}", "-timeout=1", *flags]

    def libfuzzer_search(self, subject: str, seed: int, *flags: Word) -> list[Word]:
        structure = subject.split("/")[0]
        longest = BYTES_PER_MOVE[structure] * max(MOVES_PER_NODE * CAPACITY[structure], LEAST_MOVES)
        return self.libfuzzer(subject, seed, f"-max_len={longest}", "-len_control=0", *flags)


def moves_in(subject: str, libfuzzer_input: Path) -> int:
    return libfuzzer_input.stat().st_size // BYTES_PER_MOVE[subject.split("/")[0]]
