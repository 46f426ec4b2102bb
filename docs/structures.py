"""Writes the tables of structures.md from a build: python3 docs/structures.py build"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PAGE = Path(__file__).with_suffix(".md")
# By CPU, or by the machine that implies it.
UNITS = {"6502": "cycles", "65c02": "cycles", "x16": "cycles", "z80": "T-states", "z80n": "T-states", "sm83": "M-cycles"}
BOOKKEEPING = ("next", "prev", "used", "entry")
Report = dict[str, Any]


def descriptor_of(build: Path, name: str) -> Report:
    return tomllib.loads((build / "impls/assembled" / name / "subject.toml").read_text())


def measure(build: Path) -> dict[str, Report]:
    """What `listcheck cycles` says of each sound 8-bit subject at its full size. An allocator has no one worst time."""

    def ask(*arguments: str) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            command = [str(build.resolve() / "listcheck"), *arguments, "--json"]
            return json.loads(subprocess.check_output(command, cwd=folder))

    names = [subject["name"] for subject in ask("list")["subjects"]]
    names = [name for name in names if name.count("/") == 1 and not name.endswith("/native")]
    names = [name for name in names if descriptor_of(build, name)["model"] != "allocator"]
    with ThreadPoolExecutor(4) as pool:
        return dict(zip(names, pool.map(lambda name: ask("cycles", name)["results"][0], names)))


def code_bytes(folder: Path) -> int:
    if (folder / "image.prg").exists():
        return (folder / "image.prg").stat().st_size - 2
    return sum(int(line[1:3], 16) for line in (folder / "image.hex").read_text().split() if line[7:9] == "00")


def constant(folder: Path, name: str) -> int:
    text = "".join(path.read_text() for path in (folder / "image.lbl", folder / "image.nm") if path.exists())
    return int(re.findall(rf"^(?:al )?([0-9A-Fa-f]+) (?:\.|\w ){name}$", text, flags=re.M)[0], 16)


def node_bytes(folder: Path, descriptor: Report) -> tuple[int, int]:
    """All that a node takes, and how much of that is links and flags."""
    if "sequence" in descriptor:
        return descriptor["sequence"].get("value_bits", 8) // 8, 0
    fields = {**descriptor.get("free", {}), **descriptor["nodes"]}

    def size(keys: tuple[str, ...]) -> int:
        return sum(fields[key].count("byte[") + 2 * fields[key].count("word[") for key in keys if key in fields)

    if "stride" in fields:
        return constant(folder, fields["stride"]), size(BOOKKEEPING)
    has_a_page = "node << 8" in fields.get("next", "")
    return 256 if has_a_page else size((*BOOKKEEPING, "value", "key")), size(BOOKKEEPING)


def spread(figures: dict[str, int] | None) -> str:
    if figures is None:
        return ""
    return f"{figures['min']:,}" + (f"–{figures['max']:,}" if figures["max"] != figures["min"] else "")


def table(build: Path, reports: dict[str, Report]) -> str:
    operations = list(dict.fromkeys(name for report in reports.values() for name in report["cycles"]))
    rows = [["subject", "nodes", "code", "node", "links", "unit", *(f"`{name}`" for name in operations)]]
    rows.append(["---", "--:", "--:", "--:", "--:", "---", *["--:"] * len(operations)])
    for name, report in reports.items():
        folder = build / "impls/assembled" / name
        descriptor = descriptor_of(build, name)
        sizes = (constant(folder, "CAPACITY"), code_bytes(folder), *node_bytes(folder, descriptor))
        cycles = (spread(report["cycles"].get(operation)) for operation in operations)
        rows.append([f"`{name}`", *map(str, sizes), UNITS[descriptor.get("cpu") or descriptor["machine"]], *cycles])
    return "".join("| " + " | ".join(row) + " |\n" for row in rows)


def renewed(page: str, build: Path, reports: dict[str, Report]) -> str:
    """Each table follows a line `<!-- STRUCTURE -->`."""

    def renew(found: re.Match[str]) -> str:
        own = {name: report for name, report in reports.items() if name.startswith(found[1] + "/")}
        return f"<!-- {found[1]} -->\n{table(build, own)}"

    return re.sub(r"^<!-- ([\w-]+) -->\n(?:\|.*\n)*", renew, page, flags=re.M)


if __name__ == "__main__":
    built = Path(sys.argv[1] if len(sys.argv) > 1 else "build")
    PAGE.write_text(renewed(PAGE.read_text(encoding="utf-8"), built, measure(built)), encoding="utf-8")
