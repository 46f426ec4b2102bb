# Not under sanitizers: that build cannot be installed.
"""Checkers that make builds with the pkg-config files, as docs/install.md shows."""

import os
import re
import shlex
import shutil
import subprocess

from harness import ROOT
from user_project import CLANG, GCC, TWO_LINES, InstalledTest

# Not C++: it has members named `new` and `class`, and `restrict`. Nothing sets `taken` up.
JOBS = """struct job { int new, class; };
static struct job jobs[4];
static _Bool taken[4];
static struct job* job_take(void) {
  for (int i = 0; i < 4; i++) if (!taken[i]) { taken[i] = 1; return &jobs[i]; }
  return 0;
}
static void job_drop(struct job* restrict job) { taken[job - jobs] = 0; }
int main(void) { return 0; }
"""


def block_of(page, kind):
    (block,) = re.findall(rf"^```{kind}\n(.*?)^```$", page, re.MULTILINE | re.DOTALL)
    return block


def section_of(name, heading):
    return (ROOT / f"docs/{name}.md").read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


class Make(InstalledTest):
    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "PKG_CONFIG_PATH": str(next(self.prefix.rglob("listcheck.pc")).parent)}

    def make(self, *arguments, **options):
        return self.tool("make", *arguments, env=self.environment, **options)

    def ask(self, package, question):
        return shlex.split(self.tool("pkg-config", question, package, env=self.environment).stdout)

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        self.write(name, text.replace(old, new))

    def expect_a_pass_with_the_globals_reset(self, checker):
        result = self.result("check", "--cases", 50, program=checker)
        self.assertEqual((result["status"], result["notes"]), ("pass", []))

    def test_the_page_shows_the_makefile_of_the_example(self):
        shown = "\n".join(re.findall(r"^```make\n(.*?)^```$", section_of("install", "With make"), re.M | re.S))
        self.assertEqual(shown, (ROOT / "examples/sprites/Makefile").read_text())

    def test_clang_builds_a_checker_and_its_fuzzer(self):
        shutil.copytree(self.prefix / "share/doc/listcheck/examples/sprites", self.folder, dirs_exist_ok=True)
        checker = self.folder / "check_sprites"
        self.assertEqual(self.make("check_sprites", "check_sprites-fuzzer").stderr, "")
        self.expect_a_pass_with_the_globals_reset(checker)
        self.assertGreater(self.result("fuzz", "--cases", 200, program=checker)["coverage"]["edges"], 5)

        self.replace("sprites.c", "  if (next) sprite_prev[next] = prev;\n", "")
        self.make("check_sprites", "check_sprites-fuzzer")
        self.assertEqual(self.failure("fuzz", "--cases", 200, program=checker)["properties"][0], "link-symmetry")
        self.assertEqual(self.failure("check", program=checker)["length"], 3)

    def test_gcc_builds_a_checker_of_c_that_needs_the_shim(self):
        section = section_of("native", "C that is not C++")
        self.write("jobs.c", JOBS)
        self.write("jobs_shim.c", block_of(section, "c"))
        self.write("jobs_subject.cpp", block_of(section, "cpp"))
        makefile = (ROOT / "examples/sprites/Makefile").read_text()
        self.write("Makefile", makefile.replace("sprites.o", "jobs_shim.o").replace("sprites", "jobs"))
        for_gcc = makefile.splitlines()[0].partition(": make ")[2].split()
        checker = self.folder / "check_jobs"
        self.assertEqual(self.make(*for_gcc).stderr, "")
        self.expect_a_pass_with_the_globals_reset(checker)
        self.assertEqual(self.result("prove", "jobs", program=checker)["states"], 2**4)

        forgetful = ["jobs_subject.o", "jobs_shim.o", *self.ask("listcheck", "--libs")]
        self.assertIn("listcheck_link_globals_begin_first", self.tool("g++", *forgetful, status=1).stderr)

        # Only a sanitizer sees this.
        self.replace("jobs.c", "taken[job - jobs] = 0;", "taken[job - jobs] = 0; job[1].new = 1;")
        self.make("-W", "jobs_shim.c", *for_gcc)
        self.assertEqual(self.failure("check", program=checker)["properties"], ["crash"])

    def test_each_package_has_the_flags_that_listcheck_add_gives(self):
        def flags_among(words):
            names = (re.sub(r"(ignorelist=).*", r"\1", word) for word in words)
            return {name for name in names if re.match(r"-(f|g|O|U|Wl,--(wrap|undefined=LLVM))", name)}

        for package, compiler, target in [("listcheck", GCC, "check_sprites"), ("listcheck-clang", CLANG, "check_sprites"),
                                          ("listcheck-fuzzer", CLANG, "check_sprites-fuzzer")]:
            with self.subTest(package):
                self.write_project(TWO_LINES, name=package)
                self.configure("-GNinja", *compiler, *(["-DLISTCHECK_LIBFUZZER=OFF"] if compiler is GCC else []))
                commands = self.tool("ninja", "-C", self.build, "-t", "commands", target).stdout.splitlines()
                compiling = next(line for line in commands if f"/{target}.dir/sprites_subject.cpp.o -c" in line)
                self.assertEqual(flags_among(shlex.split(compiling)),
                                 flags_among(self.ask(package, "--cflags") + self.ask(package, "--variable=cxxflags")))
                linking = flags_among(shlex.split(commands[-1]))
                self.assertEqual(linking, flags_among(self.ask(package, "--libs")))

    def test_c_that_includes_the_header_is_told_what_to_do(self):
        source = self.write("adapter.c", "#include <listcheck/listcheck.hpp>\n")
        for compiler in ("gcc", "clang"):
            command = [compiler, "-fsyntax-only", *self.ask("listcheck", "--cflags"), source]
            (error,) = re.findall(r" error: (.*)", subprocess.run(command, capture_output=True, text=True).stderr)
            self.assertRegex(error, r"adapter is C\+\+.*\.cpp file")

    def test_older_cxx_is_told_the_flag(self):
        source = self.write("adapter.cpp", "#include <listcheck/listcheck.hpp>\n")
        done = self.tool("g++", "-std=c++17", "-fsyntax-only", *self.ask("listcheck", "--cflags"), source, status=1)
        self.assertIn("Compile it with -std=c++20", done.stderr)
