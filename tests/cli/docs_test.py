"""Holds the docs to the program: the tutorials as they are written, the reference, and the links."""

import os
import re
import shutil
import tomllib

from harness import BUILD, ROOT, ProgramTest

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]


def blocks_of(name):
    page = (ROOT / f"docs/{name}.md").read_text()
    return re.findall(r"^```(\w+)\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)


class Tutorial(ProgramTest):
    def begin(self, name):
        shutil.copytree(ROOT / "examples" / name, self.folder, dirs_exist_ok=True)
        return blocks_of(name)

    def follow_console(self, block):
        """Each command prints what is shown below it, where a line of three dots stands for any lines."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            environment = {**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"}
            fails = re.search("^FAIL|, fails$", shown, re.MULTILINE) and not command.startswith("listcheck init")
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

    def test_the_readme_and_the_page_on_reports_show_a_failure_as_it_is_printed(self):
        for name in ("../README", "reports"):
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

    def test_the_adapter_on_the_native_page_is_the_example_that_is_built(self):
        self.assertEqual(blocks_of("native")[0][1], (ROOT / "examples/sprites/sprites_subject.cpp").read_text())
