"""A small 6502 pool to copy about. In faulty.toml, `drop` loses a slot after four allocations."""

import shutil

from harness import ROOT, ProgramTest

FAULT = "a = take\nrepeat 3 take\ndrop node=a\n"
BRIEF = ("--cases", 20, "--seed", 1, "--jobs", 1)


class TwoWaysTest(ProgramTest):
    def copy_pool(self, folder="."):
        shutil.copytree(ROOT / "tests/golden/descriptors/two-ways", self.folder / folder, dirs_exist_ok=True)
        self.write(f"{folder}/fault.trace", FAULT)

    def contents(self, folder="."):
        return {file: file.read_bytes() for file in (self.folder / folder).rglob("*") if file.is_file()}
