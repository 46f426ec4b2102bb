"""Compiles a C file of this folder with cc65, and describes its functions."""

import shutil
import tempfile
from pathlib import Path

from programs import DescriptorTest, link_6502, tool

CC65 = {
    "cpu": "6502", "model": "lists", "abi": "cc65", "image": {"file": "a.bin", "at": 0x8000}, "symbols": "a.sym",
    "memory": {"zeroed": ["$2000..$2FFF"], "writable": ["$2000..$2FFF"]},
}


def call(routine, *arguments):
    return {"call": "_" + routine, "args": [each if " " in str(each) else f"u8 {each}" for each in arguments]}


def gives(routine, *arguments):
    return {**call(routine, *arguments), "returns": "u8", "result": "returned", "failed": "returned == 0"}


class CompiledTest(DescriptorTest):
    """`source` is compiled once for the class, and each test starts with a copy of the program."""

    source = None

    @classmethod
    def setUpClass(cls):
        built = tempfile.TemporaryDirectory(prefix="listcheck-test-")
        cls.addClassCleanup(built.cleanup)
        cls.built = Path(built.name)
        tool(cls.built, "cc65", "-O", "-t", "none", "-o", "a.s", Path(__file__).with_name(cls.source).resolve())
        link_6502(cls.built, "none.lib")

    def setUp(self):
        super().setUp()
        shutil.copytree(self.built, self.folder, dirs_exist_ok=True)
