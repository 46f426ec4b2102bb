"""A user's project, under each compiler, linker, build type and generator."""

import itertools

from user_project import BACK_LINK, BARE_CXX, CLANG, FETCH, GCC, THROUGH_LIBRARIES, TWO_LINES, InstalledTest


class Projects(InstalledTest):
    def test_globals_are_reset_however_the_project_is_built(self):
        settings = itertools.cycle([
            ["-GNinja"],
            ["-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_UNITY_BUILD=ON"],
            ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS=-fdata-sections"],
            ["-GUnix Makefiles", "-DCMAKE_BUILD_TYPE=MinSizeRel", "-DCMAKE_CXX_STANDARD=11"],
            ["-GNinja", "-DCMAKE_BUILD_TYPE=RelWithDebInfo", "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Wpedantic -Werror"],
        ])
        ways = itertools.product([CLANG, GCC], ["bfd", "gold", "lld"], [TWO_LINES, THROUGH_LIBRARIES])
        for number, ((compiler, linker, lines), setting) in enumerate(zip(ways, settings)):
            options = [*compiler, *setting, f"-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld={linker} -Wl,--gc-sections"]
            with self.subTest(options=options, lines=lines):
                self.write_project(lines, languages="C CXX", name=f"game {number}")
                self.configure(*options)
                self.expect_a_pass_and_then_the_planted_fault()

    def test_link_time_optimisation_leaves_the_checker_alone(self):
        for number, compiler in enumerate([CLANG, GCC]):
            with self.subTest(compiler):
                self.write_project(TWO_LINES, name=f"game {number}")
                self.configure("-GNinja", *compiler, "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON", "-DCMAKE_C_FLAGS=-flto")
                self.expect_a_pass_and_then_the_planted_fault()

    def test_a_main_of_the_project_s_own_never_runs_in_place_of_the_checker(self):
        for name, lines, linker in (("source", TWO_LINES, "bfd"), ("library", THROUGH_LIBRARIES, "lld")):
            with self.subTest(name):
                self.write_project(lines, name=name, languages="C CXX")
                code = self.source / "sprites.c"
                code.write_text(code.read_text().replace(BACK_LINK, "") + "int main(void) { return 0; }\n")
                self.configure("-GNinja", *CLANG, "-DCMAKE_BUILD_TYPE=Debug", f"-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld={linker}")
                self.assertIn("link-symmetry", self.build_and_test(status=8))
                self.failure("fuzz", "sprites", "--cases", 200, program=self.build / "check_sprites")

    def test_a_project_without_rtti_or_exceptions_has_every_command(self):
        self.write_project(BARE_CXX + TWO_LINES)
        self.configure("-GNinja", *CLANG, "-DCMAKE_BUILD_TYPE=Debug")
        self.build_and_test()
        checker = self.build / "check_sprites"
        self.run_program("check", "--cases", 5, "--html", "page.html", program=checker)
        self.run_program("fuzz", "--cases", 20, program=checker)
        self.assertEqual(self.result("prove", "sprites", "--depth", 2, program=checker, status=3)["depth"], 2)

    def test_the_installed_googletest_and_rapidcheck_example_passes(self):
        suite = self.prefix / "share/doc/listcheck/examples/suite"
        self.write_project(f'find_package(listcheck REQUIRED)\nenable_testing()\nadd_subdirectory("{suite}" suite)\n')
        self.configure("-GNinja", *GCC)
        self.assertIn("0 tests failed out of 1\n", self.build_and_test())

    def test_gcc_builds_all_of_the_library_without_a_warning(self):
        self.write_project(FETCH.format(url=self.repository()) + TWO_LINES, minimum="3.24")
        self.configure("-GNinja", *GCC, "-DLISTCHECK_WERROR=ON")
        self.expect_a_pass_and_then_the_planted_fault()
