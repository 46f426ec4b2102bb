"""How each peer is started. peers/ has their code."""

from measure import Build, Word

PEER_TARGETS = ("bench_loop", "bench_rc_state", "bench_libfuzzer")
STRUCTURES = ("soa-roots", "free-used", "stack-alloc", "hash")
# Room for six moves a node, as the tuned rc::state has.
LONGEST_INPUT = {"soa-roots": 3 * 6 * 127, "free-used": 3 * 6 * 1024, "stack-alloc": 2 * 6 * 128, "hash": 7 * 6 * 1024}


def rc_state(build: Build, tuning: str, subject: str, seed: int, seconds: float) -> list[Word]:
    return [build.program("bench_rc_state"), tuning, subject, seed, seconds]


def loop(build: Build, checking: str, subject: str, seed: int, seconds: float) -> list[Word]:
    return [build.program("bench_loop"), checking, subject, seed, seconds]


def libfuzzer(build: Build, subject: str, seed: int, *flags: Word) -> list[Word]:
    # Symbolising each crash would take far longer than finding it.
    program = ["env", "ASAN_OPTIONS=symbolize=0:detect_leaks=0", build.program("bench_libfuzzer")]
    return [*program, f"--subject={subject}", f"-seed={seed}", "-timeout=1", *flags]


def libfuzzer_search(build: Build, subject: str, seed: int, *flags: Word) -> list[Word]:
    longest = LONGEST_INPUT[subject.split("/")[0]]
    return libfuzzer(build, subject, seed, f"-max_len={longest}", "-len_control=0", *flags)
