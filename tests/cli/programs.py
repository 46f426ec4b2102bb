"""Builds small 8-bit programs, and writes descriptors for them from dictionaries."""

import json
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ProgramTest

LD65_CONFIG = """
MEMORY { ZP: start = $10, size = $80, file = ""; ROM: start = $8000, size = $4000, file = %O;
         RAM: start = $2000, size = $1000, file = ""; }
SEGMENTS { ZEROPAGE: load = ZP, type = zp; CODE: load = ROM; RODATA: load = ROM, optional = yes;
           DATA: load = ROM, optional = yes; BSS: load = RAM, type = bss, optional = yes; }
"""

# A pool of four slots on a stack. `alloc` begins with {hook}.
POOL_6502 = """
        .zeropage
count:  .res 1
slots:  .res 4
spare:  .res 2
        .code
init:   ldx #4
        stx count
@fill:  dex
        txa
        sta slots,x
        bne @fill
        rts
alloc:  {hook}
        ldx count
        beq full
        dex
        stx count
        lda slots,x
        clc
        rts
full:   sec
        rts
free:   ldx count
        sta slots,x
        inc count
        rts
{more}
"""

# The same, in the opcodes that the Z80 and the SM83 share.
POOL_8080 = """
        .bss
count:  .space 1
slots:  .space 4
spare:  .space 2
        .text
init:   ld hl,count
        ld (hl),4
        xor a
fill:   inc hl
        ld (hl),a
        inc a
        cp 4
        jr nz,fill
        ret
alloc:  {hook}
        ld hl,count
        ld a,(hl)
        sub 1
        ret c
        ld l,(hl)
        ld e,(hl)
        ld l,0
        ld (hl),a
        ld a,e
        ret
free:   ld hl,count
        inc (hl)
        ld l,(hl)
        ld (hl),a
        ret
{more}
"""

POOL = {
    "format": 1,
    "model": "pool",
    "image": {"file": "a.bin", "at": 0x8000},
    "symbols": "a.sym",
    "nodes": {"first": 0, "count": 4},
    "free": {"kind": "stack", "size": "byte[count]", "entry": "byte[slots + index]"},
    "ops": {
        "init": {"call": "init"},
        "alloc": {"call": "alloc", "result": "a", "failed": "carry"},
        "free": {"call": "free", "set": {"a": "node"}},
    },
}


def merged(base, changes):
    """`base` with the changes made, table by table. None removes a key."""
    result = dict(base)
    for key, value in changes.items():
        is_table = isinstance(value, dict) and isinstance(base.get(key), dict)
        result[key] = merged(base[key], value) if is_table else value
    return {key: value for key, value in result.items() if value is not None}


def inline(value):
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(key)} = {inline(each)}" for key, each in value.items()) + " }"
    return "[" + ", ".join(map(inline, value)) + "]" if isinstance(value, list) else json.dumps(value)


def toml(descriptor):
    """With each key of a table or an operation on a line of its own."""
    files = ("image", "symbols")
    tables = {key: each for key, each in descriptor.items() if isinstance(each, dict) and key not in files}
    lines = [f"{key} = {inline(value)}" for key, value in descriptor.items() if key not in tables]
    tables.update({f"ops.{name}": table for name, table in tables.pop("ops", {}).items()})
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{json.dumps(key)} = {inline(value)}" for key, value in table.items())]
    return "\n".join(lines) + "\n"


def tool(folder, *command):
    if not shutil.which(command[0]):
        raise unittest.SkipTest(f"{command[0]} is not installed")
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def link_6502(folder: Path, *libraries):
    (folder / "a.cfg").write_text(LD65_CONFIG)
    tool(folder, "ca65", "-g", "--cpu", "65c02", "-o", "a.o", "a.s")
    tool(folder, "ld65", "-C", "a.cfg", "-Ln", "a.sym", "-o", "a.bin", "a.o", *libraries)


def link_8080(folder: Path):
    tool(folder, "z80-unknown-coff-as", "-o", "a.o", "a.s")
    tool(folder, "z80-unknown-coff-ld", "-Ttext=0x8000", "-Tbss=0xC000", "-o", "a.coff", "a.o")
    tool(folder, "z80-unknown-coff-objcopy", "-O", "binary", "-j", ".text", "a.coff", "a.bin")
    (folder / "a.sym").write_text(tool(folder, "z80-unknown-coff-nm", "a.coff"))


class DescriptorTest(ProgramTest):
    """`descriptor` is what the keywords of `describe`, `passes` and `fails` change."""

    descriptor = {}

    def pool(self, cpu, hook="", more=""):
        """Builds the pool, with ';' between the instructions of `hook` and `more`."""
        is_6502 = cpu.startswith("65")
        lines = {"hook": hook.replace(";", "\n"), "more": more.replace("; ", "\n")}
        self.write("a.s", (POOL_6502 if is_6502 else POOL_8080).format(**lines))
        link_6502(self.folder) if is_6502 else link_8080(self.folder)
        self.descriptor = {**POOL, "cpu": cpu}

    def describe(self, **changes):
        shutil.rmtree(self.folder / "corpus", ignore_errors=True)
        return self.write("a.toml", toml(merged(self.descriptor, changes))).name

    def passes(self, **changes):
        return self.result("check", self.describe(**changes), "--seed", 1, "--cases", 12, "--jobs", 1)

    def fails(self, signature, length=None, says="", **changes):
        failure = self.failure("check", self.describe(**changes), "--seed", 1, "--cases", 200, "--jobs", 1)
        self.assertEqual(failure["properties"][0], signature, failure)
        self.assertIn(says, failure["message"])
        if length is not None:
            self.assertEqual(failure["length"], length, failure)
        return failure
