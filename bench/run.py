"""Runs the benchmarks, all or those that are named, and prints their tables. The first argument is the build folder.

A benchmark is a NAME_bench.py here, or a folder whose CMakeLists.txt makes a program bench_NAME and has no script.
"""

import importlib
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True

from measure import CORES, BenchError, Build, run  # noqa: E402

HERE = Path(__file__).resolve().parent


def run_program(name: str, build: Build) -> None:
    build.make("listcheck", f"bench_{name}")
    print(f"\n### {name}\n\n{run(build.program(f'bench_{name}'), cores=CORES).output}", end="", flush=True)


def benchmarks() -> dict[str, Callable[[Build], None]]:
    scripts = sorted((path.stem for path in HERE.glob("*_bench.py")), key=lambda stem: (stem != "speed_bench", stem))
    known = {stem.removesuffix("_bench"): importlib.import_module(stem).main for stem in scripts}
    for listing in sorted(HERE.glob("*/CMakeLists.txt")):
        for name in re.findall(r"^add_executable\(bench_(\w+)\s", listing.read_text(), flags=re.M):
            known.setdefault(name, partial(run_program, name))
    return known


def hardware(build: Build) -> str:
    names = re.findall(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), flags=re.M)
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    compiler = re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.*)", (build.folder / "CMakeCache.txt").read_text(), flags=re.M)[0]
    version = subprocess.check_output([compiler, "--version"], text=True).splitlines()[0]
    return (f"{names[0] if names else platform.processor()} ({platform.machine()}), {len(CORES)} cores, "
            f"{memory:.0f} GiB; {version}. Load average at the start: {os.getloadavg()[0]:.1f}.")


def main(folder: str, names: list[str]) -> int:
    known = benchmarks()
    for name in set(names) - set(known):
        print(f"'{name}' is no benchmark; there are: {', '.join(known)}", file=sys.stderr)
        return 2
    build = Build(Path(folder).resolve())
    print(hardware(build), flush=True)
    status = 0
    for name in names or known:
        try:
            known[name](build)
        except BenchError as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2:]))
