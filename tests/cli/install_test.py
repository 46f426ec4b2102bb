# Not under sanitizers: that build cannot be installed.
"""The installed product, away from the checkout and the build folder."""

import json
import re
import shutil

from harness import BUILD, ROOT
from user_project import BARE_CXX, CLANG, FETCH, GCC, THROUGH_LIBRARIES, TWO_LINES, InstalledTest, cached


class Program(InstalledTest):
    def test_it_checks_a_native_subject_an_emulated_one_and_a_descriptor(self):
        shutil.copytree(BUILD / "impls/assembled/soa-roots/z80", self.folder / "mine")
        results = self.results("check", "soa-roots/native", "soa-roots/6502", "mine/subject.toml", "--cases", 20)
        self.assertEqual([result["status"] for result in results], ["pass"] * 3)
        self.assertEqual(self.failure("check", "stack-alloc/native/double-free")["properties"][0], "ownership")

    def test_it_fuzzes_native_and_emulated_subjects(self):
        for result in self.results("fuzz", "soa-roots/native", "soa-roots/6502", "--cases", 200):
            self.assertGreater(result["coverage"]["edges"], 5)

    def test_no_cmake_or_pkgconfig_file_names_the_checkout_or_the_build_folder(self):
        files = [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc")]
        self.assertTrue(files)
        for file in files:
            self.assertNotRegex(file.read_text(), rf"({re.escape(str(ROOT))}|{re.escape(str(BUILD))})/")

    def test_the_debian_package_depends_on_what_the_program_and_the_archives_link(self):
        self.tool("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("listcheck_*.deb")
        depends = self.tool("dpkg-deb", "--field", package, "Depends").stdout
        for name in ("libc6", "libfmt-dev", "librapidcheck-dev", "libtomlplusplus-dev"):
            self.assertIn(name, depends)
        contents = self.tool("dpkg-deb", "--contents", package).stdout
        for path in ("usr/bin/listcheck", "man1/listcheck.1.gz", "vendor-completions/_listcheck", "listcheckConfig.cmake",
                     "pkgconfig/listcheck.pc", "pkgconfig/listcheck-clang.pc", "listcheck/globals_begin.o"):
            self.assertIn(path, contents)
        (tarball,) = self.folder.glob("listcheck-*.tar.gz")
        self.tool("tar", "-xf", tarball, "--strip-components=1")
        self.assertIn("soa-roots/6502", self.tool(self.folder / "bin/listcheck", "list").stdout)


class Manual(InstalledTest):
    def in_bash(self, *words):
        script = """source "$1"; shift; compopt() { :; }; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _listcheck "$1" "${@: -1}" "${@: -2:1}"; printf '%s\\n' "${COMPREPLY[@]}" """
        file = self.prefix / "share/bash-completion/completions/listcheck"
        return set(self.tool("bash", "-c", script, "bash", file, self.program, *words).stdout.split())

    def in_fish(self, *words):
        script = 'source $argv[1]; set -p PATH $argv[2]; complete -C "listcheck $argv[3..-1]"'
        file = self.prefix / "share/fish/vendor_completions.d/listcheck.fish"
        lines = self.tool("fish", "--no-config", "-c", script, "--", file, self.program.parent, *words).stdout
        return {line.split("\t")[0] for line in lines.splitlines()}

    def in_zsh(self, *words):
        folder = self.prefix / "share/zsh/site-functions"
        return set(self.tool("zsh", "-f", ROOT / "tests/cli/complete.zsh", folder, self.program.parent, *words).stdout.split())

    def test_the_manual_page_is_clean_and_has_every_command_and_flag(self):
        done = self.tool("groff", "-man", "-ww", "-Tascii", "-P-cbou", self.prefix / "share/man/man1/listcheck.1")
        self.assertEqual(done.stderr, "")
        for command, flags in self.flags_by_command().items():
            self.assertIn(f"listcheck {command}", done.stdout)
            for flag in flags:
                self.assertRegex(done.stdout, rf"\n {{7}}(-\w,)?{flag}\s")

    def test_every_link_of_the_installed_pages_leads_to_a_file(self):
        pages = list((self.prefix / "share/doc/listcheck").rglob("*.md"))
        self.assertTrue(pages)
        for page in pages:
            for file in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text()):
                self.assertTrue((page.parent / file).exists(), f"{page.name}: {file}")

    def test_each_shell_completes_commands_flags_values_subjects_and_files(self):
        self.write("ships.toml", "")
        expected = self.flags_by_command()
        for complete in (self.in_bash, self.in_fish, self.in_zsh):
            with self.subTest(complete.__name__):
                self.assertLessEqual(set(expected), complete(""))
                for command in ("init", "check"):
                    self.assertEqual(complete(command, "--"), expected[command])
                self.assertEqual(complete("init", "--cpu", "z"), {"z80", "z80n"})
                self.assertLessEqual({"ships.toml", "soa-roots/6502"}, complete("check", "s"))


class Project(InstalledTest):
    """One of each way to use the library. tests/soak/projects_soak.py has their variations."""

    def test_two_lines_suffice_in_a_project_of_cxx_alone(self):
        self.write_project(TWO_LINES)
        self.configure("-GNinja", *CLANG)
        self.assertRegex((self.build / "CMakeCache.txt").read_text(), r"CMAKE_C_COMPILER:\w+=.*clang\n")
        self.expect_a_pass_and_then_the_planted_fault()
        fuzzed = self.result("fuzz", "sprites", "--cases", 200, program=self.build / "check_sprites", status=1)
        self.assertEqual(fuzzed["failures"][0]["properties"][0], "link-symmetry")
        self.assertGreater(fuzzed["coverage"]["edges"], 5)

    def test_a_project_of_c_alone_built_by_gcc_and_make_has_its_libraries_reset(self):
        self.write_project(THROUGH_LIBRARIES, languages="C")
        self.configure("-GUnix Makefiles", "-DCMAKE_C_COMPILER=gcc", "-DCMAKE_BUILD_TYPE=Debug", *GCC)
        self.expect_a_pass_and_then_the_planted_fault()
        checker = self.build / "check_sprites"
        self.assertIn("clang", self.refusal("fuzz", "sprites", program=checker))
        self.run_program("fuzz", BUILD / "impls/assembled/soa-roots/z80/subject.toml", "--cases", 200, program=checker)

    def test_fuzzing_objects_that_were_built_apart_is_refused_with_the_cause(self):
        lines = """find_package(listcheck REQUIRED)
add_library(apart OBJECT sprites_subject.cpp sprites.c)
target_link_libraries(apart PRIVATE listcheck::listcheck)
listcheck_add(check_sprites $<TARGET_OBJECTS:apart> NO_SANITIZERS TEST_ARGS --cases 5)
"""
        self.write_project(lines, languages="C CXX")
        self.configure("-GNinja", *CLANG)
        self.build_and_test()
        self.assertIn("Name the sources", self.refusal("fuzz", "sprites", program=self.build / "check_sprites"))

    def test_a_project_without_rtti_or_exceptions_compiles_its_copy_of_the_library_with_both(self):
        self.write_project(f'{BARE_CXX}add_subdirectory("{ROOT}" listcheck)\n')
        self.configure("-GNinja", *CLANG, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
        entries = json.loads((self.build / "compile_commands.json").read_text())
        self.assertTrue(entries)
        for entry in entries:
            self.assertRegex(entry["command"], "-fno-exceptions .*-frtti -fexceptions")

    def test_a_library_with_link_time_optimisation_gets_a_warning(self):
        lines = TWO_LINES + "add_library(game STATIC sprites.c)\ntarget_link_libraries(check_sprites PRIVATE game)\n"
        lines += "set_target_properties(game PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)\n"
        self.write_project(lines, languages="C CXX")
        self.assertIn("game is built with link-time", " ".join(self.configure("-GNinja", *CLANG).stderr.split()))

    def test_fetchcontent_builds_the_library_and_nothing_else_of_ours(self):
        self.write_project(FETCH.format(url=self.repository()) + TWO_LINES, minimum="3.24")
        options = ["-GNinja", f"-DCMAKE_CXX_COMPILER={cached('CMAKE_CXX_COMPILER')}"]
        self.configure(*options)

        # Built from a folder inside the clone and with the flags of our own build, the library is all in ccache.
        clone = self.build / "_deps/listcheck-src"
        self.build = clone / "build"
        options += [f"-D{name}={cached(name)}" for name in ("CMAKE_BUILD_TYPE", "LISTCHECK_WERROR", "LISTCHECK_PRECOMPILE")]
        if shutil.which("ccache"):
            options.append(f"-DCMAKE_CXX_COMPILER_LAUNCHER=env;CCACHE_BASEDIR={clone};CCACHE_SLOPPINESS=pch_defines,time_macros;ccache")
        self.configure(*options, f"-DFETCHCONTENT_SOURCE_DIR_LISTCHECK={clone}")
        self.expect_a_pass_and_then_the_planted_fault()

        self.assertNotRegex((self.build / "CMakeCache.txt").read_text(), "LISTCHECK_CA65|LISTCHECK_Z80_AS|GTest_DIR")
        self.tool("cmake", "--install", self.build, "--prefix", self.folder / "theirs")
        self.assertFalse((self.folder / "theirs").exists())
