# Not under sanitizers: it climbs on every full-size 8-bit subject.
"""The published figures are current, and are the worst cases that the descriptors work out from the code."""

import re
import runpy
import shutil
import tomllib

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

    def test_the_allocator_reaches_its_published_limits(self):
        folder = shutil.copytree(BUILD / "impls/assembled/first-fit/z80", self.folder / "first-fit")
        text = (folder / "subject.toml").read_text()
        for operation, last in {"alloc": "alloc size=9", "free": "free node=b1"}.items():
            limit = tomllib.loads(text)["ops"][operation]["max_cycles"]
            self.assertIn(f"| `{operation}` | {limit.replace('*', '×')} blocks |", SCRIPT["PAGE"].read_text("utf-8"))
            tighter = self.write("first-fit/tighter.toml", text.replace(limit, f"{limit} - (live == 2)"))
            # Two holes, each below a live block.
            holes = "".join(f"a{n} = alloc size=2\nb{n} = alloc size=2\n" for n in range(2)) + "free node=a0\nfree node=a1\n"
            trace = self.write("worst.trace", holes + last)
            self.run_program("replay", "first-fit/z80", trace)
            failure = self.failure("replay", tighter, trace)
            self.assertEqual((failure["properties"], failure["length"]), (["cycles"], 7))
