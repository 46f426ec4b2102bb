# Not under sanitizers: it climbs on every full-size 8-bit subject.
"""The published figures are current, and are the worst cases that the descriptors work out from the code."""

import re
import runpy
import shutil

from harness import BUILD, ROOT, ProgramTest

SCRIPT = runpy.run_path(ROOT / "docs/structures.py")


class Structures(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.reports = SCRIPT["measure"](BUILD)

    def test_the_page_is_current(self):
        page = SCRIPT["PAGE"].read_text(encoding="utf-8")
        self.maxDiff = None
        self.assertEqual(page, SCRIPT["renewed"](page, BUILD, self.reports), "run: python3 docs/structures.py build")
        for name in self.reports:
            self.assertIn(f"| `{name}` |", page)

    def test_each_climb_reaches_max_cycles(self):
        self.assertGreaterEqual(len(self.reports), 12)
        for name, report in self.reports.items():
            folder = shutil.copytree(BUILD / "impls/assembled" / name, self.folder / name)
            text = (folder / "subject.toml").read_text()
            for operation, trace in report["worst_traces"].items():
                with self.subTest(f"{name} {operation}"):
                    limit = rf'(^\[ops\.{operation}\]$.*?^max_cycles = )"?([^"\n]*)"?'
                    tighter = re.sub(limit, r'\1"(\2) - 1"', text, count=1, flags=re.M | re.S)
                    descriptor = self.write(f"{name}/tighter.toml", tighter)
                    failure = self.failure("replay", descriptor, self.write("worst.trace", trace))
                    self.assertEqual((failure["properties"], failure["operation"]), (["cycles"], operation))
