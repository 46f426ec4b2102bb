"""Installs listcheck, and builds projects of a user's against it."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from harness import BUILD, ROOT, ProgramTest

TWO_LINES = """find_package(listcheck REQUIRED)
listcheck_add(check_sprites sprites_subject.cpp sprites.c)
"""
# The subject's globals are two libraries away, and the call has no PRIVATE.
THROUGH_LIBRARIES = """find_package(listcheck REQUIRED)
add_library(pool STATIC sprites.c)
add_library(game INTERFACE)
target_link_libraries(game INTERFACE pool)
listcheck_add(check_sprites sprites_subject.cpp)
target_link_libraries(check_sprites game)
"""
FETCH = """include(FetchContent)
FetchContent_Declare(listcheck GIT_REPOSITORY "{url}" GIT_TAG main OVERRIDE_FIND_PACKAGE)
"""
BARE_CXX = 'add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti;-fno-exceptions>")\n'
BACK_LINK = "  if (next) sprites.prev[next] = prev;\n"
CLANG = ["-DCMAKE_CXX_COMPILER=clang++"]
GCC = ["-DCMAKE_CXX_COMPILER=g++"]


def cached(variable):
    lines = (BUILD / "CMakeCache.txt").read_text().splitlines()
    return next(line.partition("=")[2] for line in lines if line.startswith(variable + ":"))


class InstalledTest(ProgramTest):
    """The prefix has a space in its name, and has been moved since the installation."""

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="listcheck-prefix-")
        cls.addClassCleanup(scratch.cleanup)
        first, cls.prefix = Path(scratch.name, "first"), Path(scratch.name, "my tools")
        subprocess.run(["cmake", "--install", BUILD, "--prefix", first], check=True, stdout=subprocess.DEVNULL)
        first.rename(cls.prefix)
        cls.program = cls.prefix / "bin/listcheck"

    def write_project(self, lines, languages="CXX", minimum="3.16", name="my game"):
        self.source = self.folder / name
        self.build = self.source / "build"
        shutil.copytree(ROOT / "tests/cli/projects/sprites", self.source)
        opening = f"cmake_minimum_required(VERSION {minimum})\nproject(game {languages})\n"
        (self.source / "CMakeLists.txt").write_text(opening + lines)

    def configure(self, *options):
        return self.tool("cmake", "-S", self.source, "-B", self.build, f"-DCMAKE_PREFIX_PATH={self.prefix}", *options)

    def build_and_test(self, status=0):
        jobs = len(os.sched_getaffinity(0))
        # Not through `tool`, whose time limit is too short for compiling all of listcheck.
        built = subprocess.run(["cmake", "--build", self.build, "-j", str(jobs)], capture_output=True, text=True)
        self.assertEqual(built.returncode, 0, built.stdout[-4000:] + built.stderr[-4000:])
        return self.tool("ctest", "--test-dir", self.build, "--output-on-failure", "--no-tests=error", status=status).stdout

    def expect_a_pass_and_then_the_planted_fault(self):
        self.assertIn("0 tests failed out of 1\n", self.build_and_test())
        code = self.source / "sprites.c"
        code.write_text(code.read_text().replace(BACK_LINK, ""))
        report = self.build_and_test(status=8)
        self.assertIn("link-symmetry", report)
        self.assertIn("3 operations", report)

    def repository(self):
        """A git repository of the files as they are now, committed or not."""
        copy = self.folder / "repository"
        shutil.copytree(ROOT, copy, ignore=lambda at, _: [".git", ".cache", "build", BUILD.name] if Path(at) == ROOT else [])
        identity = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
        for arguments in (["init", "-b", "main"], ["add", "."], [*identity, "commit", "-m", "All"]):
            self.tool("git", "-C", copy, *arguments)
        return copy.as_uri()
