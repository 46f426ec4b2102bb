"""The cost of a step as the pool grows: in the default build by Clang and by g++, and on an emulated Z80."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Build, Word, print_table
from speed_bench import SEED, Pace, in_turns, own_pace, peer_pace, rate, ratio

ROOT = Path(__file__).resolve().parent.parent
SIZES = (127, 1024, 10_000, 65_535)
# At four bytes a node, in 64 KiB.
EMULATED_SIZES = (127, 1024, 10_000, 15_000)
SECONDS = 2
ROUNDS = 3
Programs = dict[int, tuple[Path, Path]]  # by size: the checker, and the hand-written loop


def by_clang(build: Build) -> Programs:
    names = {size: (f"structs_{size}", f"structs_loop_{size}") for size in SIZES}
    build.make(*(name for pair in names.values() for name in pair))
    return {size: (build.program(checker), build.program(loop)) for size, (checker, loop) in names.items()}


def by_gcc(build: Build, folder: Path) -> Programs:
    """With the flags of the pkg-config file, as a Makefile would."""
    build.make("all")
    subprocess.run(["cmake", "--install", build.folder, "--prefix", folder], check=True, stdout=subprocess.DEVNULL)
    environment = {**os.environ, "PKG_CONFIG_PATH": str(next(folder.rglob("listcheck.pc")).parent)}

    def ask(question: str) -> list[str]:
        return shlex.split(subprocess.check_output(["pkg-config", question, "listcheck"], env=environment, text=True))

    programs = {}
    for size in SIZES:
        flags = [*ask("--cflags"), f"-DJOBS={size}"]
        cxx = ["g++", *flags, *ask("--variable=cxxflags"), f"-I{ROOT}"]
        checker, loop = programs[size] = folder / f"checker_{size}", folder / f"loop_{size}"
        sources = ROOT / "bench/structs"
        for command in (["gcc", *flags, "-c", sources / "jobs.c"],
                        [*cxx, "-o", checker, *ask("--variable=first"), sources / "subject.cpp", "jobs.o", *ask("--libs")],
                        [*cxx, "-o", loop, sources / "loop.cpp", ROOT / "bench/peers/score.cpp", "jobs.o"]):
            subprocess.run(command, cwd=folder, check=True)
    return programs


def cost_cells(paces: list[Pace], smallest: list[Pace]) -> list[Word]:
    return [1e9 / rate(paces), ratio(smallest, paces)]


def native_rows(programs: Programs) -> Iterator[list[Word]]:
    entrants = [entrant for checker, loop in programs.values() for entrant in (
        partial(own_pace, checker, "structs/native", SECONDS), partial(peer_pace, [loop, "walking", "structs", SEED, 0.5]))]
    measured = in_turns(entrants, ROUNDS)
    for size, own, walking in zip(programs, measured[::2], measured[1::2]):
        yield [f"{size:,}", *cost_cells(own, measured[0]), ratio(own, walking), round(own[0].peak_mebibytes)]


def emulated_list(folder: Path, nodes: int) -> Path:
    folder.mkdir()
    command = ["sdcc", "-mz80", "--data-loc", "0x1000", f"-DNODES={nodes}", ROOT / "bench/scale/list.c"]
    subprocess.run(command, cwd=folder, check=True)
    return Path(shutil.copy(ROOT / "bench/scale/list.toml", folder))


def emulated_rows(build: Build, folder: Path) -> Iterator[list[Word]]:
    measured = in_turns([partial(own_pace, build.listcheck, emulated_list(folder / str(size), size), 1)
                         for size in EMULATED_SIZES], ROUNDS)
    for size, paces in zip(EMULATED_SIZES, measured):
        yield [f"{size:,}", *cost_cells(paces, measured[0])]


def main(build: Build) -> None:
    heads = ["nodes", "ns a step", "times the cost at 127 nodes"]
    native_heads = [*heads, "times as fast as the walking loop", "peak MiB"]
    with tempfile.TemporaryDirectory() as name:
        print_table("Built by Clang", native_heads, native_rows(by_clang(build)))
        print_table("Built by g++", native_heads, native_rows(by_gcc(build, Path(name))))
        print_table("Emulated", heads, emulated_rows(build, Path(name)))
