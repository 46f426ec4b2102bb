"""What the end-to-end tests share. Run one file from this folder with: python3 -m unittest check_test"""

import csv
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("LISTCHECK_BUILD", ROOT / "build"))
LISTCHECK = BUILD / "listcheck"


def shared_folder(variable):
    """The folder that an environment variable names. Without it, the test or class is skipped."""
    if not os.environ.get(variable):
        raise unittest.SkipTest(f"{variable} is not set")
    return Path(os.environ[variable])


def rows_of(table):
    """Of a file of tab-separated values with a header."""
    with table.open(newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own, so it starts with no corpus."""

    program = LISTCHECK

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="listcheck-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run_program(self, *arguments, status=0, program=None, **options):
        """Runs it, and expects the exit status unless that is None."""
        command = [str(program or self.program), *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=600, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{' '.join(command)}\n{done.stdout[-4000:]}{done.stderr}")
        return done

    def tool(self, name, *arguments, **options):
        return self.run_program(*arguments, program=name, **options)

    def flags_by_command(self):
        """As the program's help gives them."""
        commands = re.findall(r"^  ([a-z]+)  ", self.run_program("--help").stdout, re.MULTILINE)
        self.assertIn("check", commands)
        helps = {command: self.run_program(command, "--help").stdout for command in commands}
        return {name: set(re.findall(r"^  (?:-\w,)?(--[a-z-]+)", text, re.MULTILINE)) for name, text in helps.items()}

    def results(self, *arguments, **options):
        return json.loads(self.run_program(*arguments, "--json", **options).stdout)["results"]

    def result(self, *arguments, **options):
        (only,) = self.results(*arguments, **options)
        return only

    def failure(self, *arguments, **options):
        return self.result(*arguments, status=1, **options)["failures"][0]

    def refusal(self, *arguments, **options):
        """The message with which bad input is refused."""
        done = self.run_program(*arguments, status=2, **options)
        if "--json" in arguments and "--" not in arguments:
            self.assertEqual(json.loads(done.stdout)["error"].split(), done.stderr.split())
        else:
            self.assertEqual(done.stdout, "")
        return done.stderr
