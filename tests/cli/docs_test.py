"""Holds the docs to the program: the tutorials as they are written, the reference, and the links."""

import os
import re
import shutil
import tomllib
import unittest

from harness import BUILD, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def blocks_of(name):
    page = (ROOT / f"docs/{name}.md").read_text()
    return re.findall(r"^```(\w+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)


class Tutorial(ProgramTest):
    def begin(self, name, example=None):
        shutil.copytree(ROOT / "examples" / (example or name), self.folder, dirs_exist_ok=True)
        return blocks_of(name)

    def follow_console(self, block):
        """Each command prints what is shown below it, where a line of three dots stands for any lines."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
            fails = re.search("^FAIL|[,#] fails$", shown, re.MULTILINE) and not command.startswith("listcheck init")
            status = 1 if fails else 0
            printed = self.run_program("-c", command, program="sh", env=environment, status=status).stdout
            lines = [r"(?:.*\n)*?" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines()]
            self.assertTrue(re.fullmatch("".join(lines), printed), f"$ {command}\n{printed}")

    def follow_toml(self, block):
        """The file that its first line names, which must be what init wrote."""
        file = self.folder / block.splitlines()[0].removeprefix("# ")
        self.assertLessEqual(len(block.splitlines()), 45)
        self.assertEqual(tomllib.loads(file.read_text()), tomllib.loads(block))

    def follow_diff(self, block):
        title, *lines = block.splitlines(keepends=True)
        file = self.folder / title.removeprefix("--- ").strip()
        before, after = ("".join(line[1:] for line in lines if line[0] in (" ", sign)) for sign in "-+")
        self.assertEqual(file.read_text().count(before), 1, block)
        file.write_text(file.read_text().replace(before, after))

    def test_each_goes_as_shown(self):
        for name in ("tutorial-assembly", "tutorial-c"):
            with self.subTest(name):
                self.setUp()
                for kind, block in self.begin(name):
                    if kind != "c":
                        getattr(self, f"follow_{kind}")(block)

    def test_the_readme_and_the_reference_show_failures_as_they_are_printed(self):
        for name in ("../README", "reports", "interrupts"):
            self.follow_console(dict(blocks_of(name))["console"].replace("./dev run", "listcheck"))

    def test_sdcc_code_fails_with_the_fault_and_passes_without_on_each_cpu_and_convention(self):
        for cpu, convention in [("z80", 1), ("z80", 0), ("sm83", 1), ("sm83", 0)]:
            with self.subTest(cpu=cpu, convention=convention):
                self.setUp()
                blocks = self.begin("tutorial-c")
                compiling = [f"-m{cpu}", "--sdcccall", convention, "enemies.c"]

                self.run_program(*compiling, program="sdcc")
                self.run_program("init", "enemies.ihx", "--cases", 5)
                self.assertIn(f'abi = "sdcccall{convention}"', (self.folder / "enemies.toml").read_text())
                failure = self.failure("check", "enemies.toml", "--seed", 1)
                self.assertEqual((failure["properties"], failure["length"]), (["link-symmetry"], 3))

                self.follow_diff(dict(blocks)["diff"])
                self.run_program(*compiling, program="sdcc")
                self.assertEqual(self.result("check", "enemies.toml", "--seed", 1, "--cases", 100)["peak_live"], 20)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Reference(ProgramTest):
    def test_every_link_leads_to_a_file_and_its_heading(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
                target = page.parent / file if file else page
                self.assertTrue(target.exists(), f"{page}: {file}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target), f"{page}: {file}")

    def test_the_table_of_commands_has_each_once(self):
        table = (ROOT / "docs/commands.md").read_text().partition("\n## ")[0]
        self.assertCountEqual(re.findall(r"^\| `([a-z]+)", table, re.MULTILINE), self.flags_by_command())

    def test_every_flag_is_on_some_page(self):
        named = {flag for page in PAGES for flag in re.findall(r"[` ](--[a-z-]+)", page.read_text())}
        self.assertEqual(set().union(*self.flags_by_command().values()) - named, set())

    def test_the_adapter_in_the_tutorial_is_the_example_that_is_built(self):
        self.assertEqual(dict(blocks_of("tutorial-native"))["cpp"], (ROOT / "examples/sprites/sprites_subject.cpp").read_text())

    def test_the_readme_leads_to_every_page(self):
        for page in PAGES[1:]:
            self.assertIn(f"](docs/{page.name})", PAGES[0].read_text())


def documented_operations():
    """Each as its model, its name, its variables, and whether an adapter may have it as a member."""
    for model, section in re.findall(r"^## `(\w+)`$(.*?)(?=^## )", (ROOT / "docs/operations.md").read_text(), re.M | re.S):
        for names, variables, rest in re.findall(r"^\| (`.*?)\|(.*?)\|(.*)", section, re.MULTILINE):
            for name in re.findall(r"\w+", names):
                yield model, name, re.findall(r"\w+", variables), rest.startswith(" yes |")


class Operations(unittest.TestCase):
    details = ROOT / "include/listcheck/detail"

    def test_the_page_has_each_built_in_once_with_its_variables_in_order(self):
        spelled = dict(re.findall(r'Parameter (\w+)\{"(\w+)"', (self.details / "built_ins.hpp").read_text()))
        rows = re.findall(r"^LISTCHECK_\w+\((\w+), +(\w+),.*?\((.*?)\)", (self.details / "built_ins.inc").read_text(), re.M)
        built_in = [(model, name, [spelled[each] for each in re.findall(r"\w+", parameters)])
                    for name, model, parameters in rows if name != "nothing"]
        self.assertCountEqual([row[:3] for row in documented_operations()], built_in)

    def test_it_marks_those_that_are_found_as_members(self):
        members = re.findall(r'MEMBER\(\w+, (\w+), "\((.*?)\)', (self.details / "members.hpp").read_text())
        for model, name, variables, is_marked in documented_operations():
            parameters = "visit" if (model, name) == ("map", "iterate") else ", ".join(variables)
            self.assertEqual(is_marked, model in ("lists", "pool", "map") and (name, parameters) in members, (model, name))
