"""A user's project, under each compiler, linker, build type and generator."""

import itertools

from user_project import CLANG, FETCH, GCC, THROUGH_LIBRARIES, TWO_LINES, InstalledTest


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

    def test_gcc_builds_all_of_the_library_without_a_warning(self):
        self.write_project(FETCH.format(url=self.repository()) + TWO_LINES, minimum="3.24")
        self.configure("-GNinja", *GCC, "-DLISTCHECK_WERROR=ON")
        self.expect_a_pass_and_then_the_planted_fault()
