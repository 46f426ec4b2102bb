"""How each peer is started. peers/ has their code."""

from pathlib import Path

from measure import Build, Word

PEER_TARGETS = ("bench_loop", "bench_rc_state", "bench_libfuzzer")
STRUCTURES = ("soa-roots", "free-used", "stack-alloc", "hash")
CAPACITY = {"soa-roots": 127, "free-used": 1024, "stack-alloc": 128, "hash": 1024}
BYTES_PER_MOVE = {"soa-roots": 3, "free-used": 3, "stack-alloc": 2, "hash": 7}
# As the tuned rc::state has.
MOVES_PER_NODE = 6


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
    longest = BYTES_PER_MOVE[structure] * MOVES_PER_NODE * CAPACITY[structure]
    return libfuzzer(build, subject, seed, f"-max_len={longest}", "-len_control=0", *flags)


def moves_in(subject: str, libfuzzer_input: Path) -> int:
    return libfuzzer_input.stat().st_size // BYTES_PER_MOVE[subject.split("/")[0]]
