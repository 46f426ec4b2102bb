"""Runs clang-format and clang-tidy on all C and C++ in the repository. The argument is the build folder."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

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


def tidy(source: Path, build: Path, compiled: set[Path]) -> bool:
    # A stand-alone project's file is in no compilation database of ours.
    how = ["-p", str(build)] if source in compiled else ["--", "-std=c++20", f"-I{ROOT}", f"-I{ROOT / 'include'}"]
    done = subprocess.run(["clang-tidy", "--quiet", str(source), *how], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout + done.stderr, flush=True)
    return done.returncode == 0


def one_command_per_file(build: Path) -> tuple[Path, set[Path]]:
    """Writes a database in which a file that is built twice is linted once. Gives its folder and its files."""
    entries = json.loads((build / "compile_commands.json").read_text())
    by_file = {Path(entry["file"]).resolve(): entry for entry in reversed(entries)}
    folder = build / "lint"
    folder.mkdir(exist_ok=True)
    (folder / "compile_commands.json").write_text(json.dumps(list(by_file.values())))
    return folder, set(by_file)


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

    database, compiled = one_command_per_file(Path(sys.argv[1]))
    sources = [path for path in code if path.suffix == ".cpp" or path in compiled]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        are_tidy = list(pool.map(lambda source: tidy(source, database, compiled), sources))
    print(f"lint: {len(code)} files formatted: {is_formatted}; {sum(are_tidy)} of {len(sources)} sources tidy")
    return 0 if is_formatted and are_distinct and are_layered and all(are_tidy) else 1


if __name__ == "__main__":
    sys.exit(main())
