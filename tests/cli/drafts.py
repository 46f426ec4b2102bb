"""Programs with a known verdict, for `init` to describe: those of styles/, the bundled ones, and LISTCHECK_CASES."""

import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from bundled_faults import FAULTS
from harness import BUILD, ProgramTest, rows_of, shared_folder

STYLES = Path(__file__).resolve().with_name("styles")
COMPILERS = ["cc65", "cc65-O", "z80-1", "z80-0", "sm83-1", "sm83-0"]
# What only a promise of the descriptor's makes a fault.
PROMISES = {"stray-write", "sentinel", "register", "assertion", "cycles"}


@dataclass
class Program:
    name: str
    arguments: list  # of init
    status: str
    descriptor: Path = None  # the written one
    needs_promise: bool = False


def described(name, descriptor, signature):
    """Nothing for another model, or for what needs keys that no experiment could find."""
    known = tomllib.loads(descriptor.read_text())
    if known["model"] not in ("lists", "pool") or known.keys() & {"boot", "stubs", "interrupt", "machine"}:
        return []
    image = known["image"] if isinstance(known["image"], dict) else {"file": known["image"]}
    arguments = [descriptor.parent / image["file"], "--symbols", descriptor.parent / known["symbols"]]
    arguments += ["--at", image["at"]] if "at" in image else []
    for key, operation in known["ops"].items():
        (step,) = operation.get("steps", [operation])
        arguments += ["--op", f"{operation.get('does', key)}={step['call']}"]
    needs_promise = signature is not None and set(signature.split("|")) <= PROMISES
    return [Program(name, arguments, "fail" if signature else "pass", descriptor, needs_promise)]


def bundled_programs():
    root = BUILD / "impls/assembled"
    programs = []
    for descriptor in sorted(root.glob("**/subject.toml")):
        name = str(descriptor.parent.relative_to(root))
        fault = FAULTS.get(name.removesuffix("/small"))
        programs += described(name, descriptor, fault and fault[0])
    return programs


def shared_programs():
    programs = []
    for table in sorted(shared_folder("LISTCHECK_CASES").glob("*/expected.tsv")):
        for row in rows_of(table):
            name = f"{table.parent.name}/{row['descriptor']}"
            programs += described(name, table.parent / row["descriptor"], row["signature"] if row["status"] == "fail" else None)
    return programs


def faults_of(source):
    """0 is the sound build."""
    return [0, *map(int, re.findall(r"fault (\d+):", (STYLES / source).read_text()))]


class DraftTest(ProgramTest):
    def styled(self, source, fault=0, compiler=None):
        """Builds a program of styles/, whose first lines name its routines and its faults."""
        path = STYLES / source
        name = f"{path.stem}-{compiler or path.suffix[1:]}-{fault}"
        if path.suffix == ".s":
            self.tool("ca65", "-g", f"-DFAULT={fault}", "-o", "a.o", path)
            self.tool("ld65", "-t", "none", "-S", "0x8000", "-Ln", f"{name}.lbl", "-o", f"{name}.bin", "a.o")
            arguments = [f"{name}.bin", "--at", "0x8000"]
        elif path.suffix != ".c":
            march = {".z80": "z80", ".sm83": "gbz80"}[path.suffix]
            self.tool("z80-unknown-coff-as", f"-march={march}", f"--defsym=FAULT={fault}", "-o", "a.o", path)
            self.write("a.ld", f"OUTPUT_ARCH({march}) SECTIONS {{ .text 0x4000 : {{ *(.text) }} .bss 0xC000 : {{ *(.bss) }} }}")
            self.tool("z80-unknown-coff-ld", "-T", "a.ld", "-o", "a.coff", "a.o")
            self.tool("z80-unknown-coff-objcopy", "-O", "ihex", "-j", ".text", "a.coff", f"{name}.hex")
            self.write(f"{name}.nm", self.tool("z80-unknown-coff-nm", "a.coff").stdout)
            arguments = [f"{name}.hex"]
        else:
            self.write(f"{name}.c", path.read_text() + "int main(void) { return 0; }\n")
            if compiler.startswith("cc65"):
                self.tool("cl65", "-g", "-t", "c64", *["-Oirs"] * (compiler != "cc65"), f"-DFAULT={fault}",
                          "-Ln", f"{name}.lbl", "-o", f"{name}.prg", f"{name}.c")
            else:
                cpu, convention = compiler.split("-")
                self.tool("sdcc", f"-m{cpu}", "--sdcccall", convention, f"-DFAULT={fault}", f"{name}.c")
            arguments = [f"{name}.prg" if compiler.startswith("cc65") else f"{name}.ihx"]
        for each in re.search(r"ops: (.*)", path.read_text())[1].split():
            arguments += ["--op", each]
        return Program(name, arguments, "fail" if fault else "pass")

    def draft(self, program):
        """Runs `init`, and gives its document with the draft's `text`."""
        output = re.sub(r"\W", "-", program.name) + ".toml"
        document = json.loads(self.run_program("init", *program.arguments, "-o", output, "--json").stdout)
        return {**document, "text": (self.folder / output).read_text()}

    def verdict(self, document, *flags):
        """Of `check` on the draft as it is, or "?"."""
        return "?" if document["blanks"] else self.result("check", document["file"], "--seed", 1, *flags, status=None)["status"]
