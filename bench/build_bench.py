"""A first build's cost and speed, against another commit: LISTCHECK_BENCH_COMMIT, or else the first release."""

import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import CORES, BenchError, Build, Word, print_table, run
from speed_bench import in_turns, own_pace, rate, ratio

ROOT = Path(__file__).resolve().parent.parent
FIRST_RELEASE = "f8728f1"
ROUNDS = 3


def git(*arguments: str | Path) -> str:
    done = subprocess.run(["git", "-C", ROOT, *arguments], capture_output=True, text=True)
    if done.returncode != 0:
        raise BenchError(done.stderr)
    return done.stdout


def copy_commit(commit: str, tree: Path) -> None:
    archive = tree.with_suffix(".tar")
    git("archive", "-o", archive, commit)
    shutil.unpack_archive(archive, tree)


def copy_checkout(tree: Path) -> None:
    for name in git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tree / name)


def uncached_seconds(*command: str | Path) -> float:
    return run("env", "CCACHE_DISABLE=1", *command, cores=CORES).cpu_seconds


def first_check_seconds(tree: Path) -> float:
    return uncached_seconds(tree / "dev", "run", "check")


def example_seconds(tree: Path) -> float:
    """Of compiling and linking examples/sprites, and its fuzzer."""
    for source in (tree / "examples/sprites").glob("*.c*"):
        source.touch()
    return uncached_seconds("ninja", "-C", tree / "build", "check_sprites")


def speed_rows(theirs: Path, ours: Path) -> Iterator[list[Word]]:
    """Of the sound subjects of full size that both have."""
    names = [{line.split()[0] for line in run(tree / "build/listcheck", "list").output.splitlines() if line}
             for tree in (theirs, ours)]
    for subject in sorted(name for name in names[0] & names[1] if name.count("/") == 1):
        before, now = in_turns([partial(own_pace, tree / "build/listcheck", subject) for tree in (theirs, ours)], ROUNDS)
        yield [f"`{subject}`", rate(now) / 1e6, ratio(now, before)]


def main(_: Build) -> None:
    commit = os.environ.get("LISTCHECK_BENCH_COMMIT", FIRST_RELEASE)
    with tempfile.TemporaryDirectory() as scratch:
        theirs, ours = trees = Path(scratch, "theirs"), Path(scratch, "ours")
        copy_commit(commit, theirs)
        copy_checkout(ours)
        first_checks = [first_check_seconds(tree) for tree in trees]
        # The first round also builds whatever else the example needs.
        rounds = [[example_seconds(tree) for tree in trees] for _ in range(1 + ROUNDS)][1:]
        print_table("Without sanitizers", ["subject", "million operations a second", f"times {commit}"],
                    speed_rows(theirs, ours))
    examples = [statistics.median(column) for column in zip(*rounds)]
    costs = {"the first `./dev run check`": first_checks, "`examples/sprites` and its fuzzer": examples}
    print_table("Building", ["without a cache", f"{commit}, CPU s", "this checkout, CPU s", "ratio"],
                ([name, before, now, now / before] for name, (before, now) in costs.items()))
