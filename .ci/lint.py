"""Runs clang-format and clang-tidy on all C and C++ in the repository. The argument is the build folder.

With --alone after it, each file of a batch must also compile by itself.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRECOMPILED_HEADER = r' (-Xclang )?-include(-pch)? (-Xclang )?("[^"]*|\S*)/(cmake_pch|standard-O)\S*'
USING_DECLARATION = r"\busing (?!namespace )[\w:]*::"

# What each folder may include, as docs/architecture.md draws it.
ARROWS: dict[str, list[str]] = {
    "cli": ["fuzz", "impls"],
    "fuzz": ["report"],
    "api": ["report"],
    "report": ["search"],
    "search": ["props"],
    "impls": ["machine"],
    "machine": ["props"],
    "props": ["models"],
    "models": ["support"],
    "support": [],
    "include": [],
}


def tracked(*patterns: str) -> list[Path]:
    listing = subprocess.check_output(["git", "ls-files", "-z", "--", *patterns], cwd=ROOT, text=True)
    return [ROOT / name for name in listing.split("\0") if name and (ROOT / name).exists()]


def succeeds(command: list[str], folder: Path = ROOT) -> bool:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


class Database:
    """The build's commands, one for each file. None has a precompiled header, which could hide a missing include."""

    def __init__(self, build: Path) -> None:
        entries = json.loads((build / "compile_commands.json").read_text())
        for entry in entries:
            entry["command"] = re.sub(PRECOMPILED_HEADER, "", entry["command"])
        self.entries = {Path(entry["file"]).resolve(): entry for entry in reversed(entries)}
        self.folder = build / "lint"
        self.folder.mkdir(exist_ok=True)
        (self.folder / "compile_commands.json").write_text(json.dumps(list(self.entries.values())))

    def batches(self) -> dict[Path, list[Path]]:
        """Those of cmake/Batches.cmake that have several files, with their files."""
        batches = {path: [ROOT / name for name in re.findall(r'"(.*)"', path.read_text())]
                   for path in self.entries if path.parent.name == "listcheck-batches"}
        return {path: files for path, files in batches.items() if len(files) > 1}

    def is_tidy(self, source: Path) -> bool:
        # A stand-alone project's file is in no compilation database of ours.
        alone = ["--", "-std=c++20", f"-I{ROOT}", f"-I{ROOT / 'include'}"]
        how = ["-p", str(self.folder)] if source in self.entries else alone
        return succeeds(["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(source), *how])

    def compiles_alone(self, source: Path) -> bool:
        entry = self.entries[source]
        return succeeds([*shlex.split(entry["command"]), "-fsyntax-only", "-Werror"], Path(entry["directory"]))


def checks_of(sources: list[Path], database: Database, also_alone: bool) -> list[Callable[[], bool]]:
    """clang-tidy spends most of its time in the standard headers, so it reads a batch at once.

    That hides a missing include, which only a build without batches would meet.
    """
    batches = database.batches()
    # misc-unused-using-decls looks only at the file that it is given.
    batched = {file for files in batches.values() for file in files if not re.search(USING_DECLARATION, file.read_text())}
    return [partial(database.compiles_alone if file in batched else database.is_tidy, file)
            for file in [*batches, *sources] if also_alone or file not in batched]


def types_are_distinct(headers: list[Path]) -> bool:
    """Two types of one name in listcheck::detail compile and link, and then run each other's inline functions."""
    homes: dict[str, Path] = {}
    are_distinct = True
    for header in headers:
        text = header.read_text()
        shared = re.sub(r"^namespace (?!listcheck::detail \{).*?^\}  // namespace", "", text, flags=re.S | re.M)
        for name in re.findall(r"^(?:struct|class|enum class) (\w+)(?: final)? (?::|\{)", shared, flags=re.M):
            if homes.setdefault(name, header) != header:
                print(f"{header}: the type {name} is also defined in {homes[name]}")
                are_distinct = False
    return are_distinct


def includes_follow_the_arrows(code: list[Path]) -> bool:
    def reach(folder: str) -> set[str]:
        return {folder}.union(*(reach(lower) for lower in ARROWS[folder]))

    follow = True
    for path in code:
        folder = path.relative_to(ROOT).parts[0]
        included = set(re.findall(r'^#include "(\w+)/', path.read_text(), flags=re.M))
        for wrong in sorted(included & ARROWS.keys() - reach(folder)) if folder in ARROWS else []:
            print(f"{path}: {folder}/ may not include {wrong}/")
            follow = False
    return follow


def main() -> int:
    code = tracked("*.cpp", "*.hpp", "*.c", "*.h")
    is_formatted = subprocess.run(["clang-format", "--dry-run", "-Werror", *map(str, code)]).returncode == 0
    are_distinct = types_are_distinct(tracked("*.hpp", ":!tests"))
    are_layered = includes_follow_the_arrows(code)

    database = Database(Path(sys.argv[1]).resolve())
    sources = [path for path in code if path.suffix == ".cpp" or path in database.entries]
    checks = checks_of(sources, database, "--alone" in sys.argv)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda check: check(), checks))
    print(f"lint: {len(code)} files formatted: {is_formatted}; {sum(passed)} of {len(checks)} sources and batches tidy")
    return 0 if is_formatted and are_distinct and are_layered and all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
