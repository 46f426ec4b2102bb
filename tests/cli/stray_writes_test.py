# Not under sanitizers: the subjects have their own.
"""A large pool is read by the log of its writes. That must hide no stray write, however it is made."""

import unittest

from harness import BUILD, ProgramTest

INSTRUMENTED = BUILD / "tests/props/native/stray_subjects"
WITH_LIBRARY = BUILD / "tests/props/native/stray_subjects_with_library"
OPTIONS = ("--seed", 1, "--cases", 1, "--jobs", 1)


@unittest.skipUnless(INSTRUMENTED.exists(), "only Clang logs writes")
class StrayWrites(ProgramTest):
    def expect_the_fault_at_its_step(self, subject, program):
        failure = self.failure("check", subject, *OPTIONS, "--time", "1s", program=program)
        self.assertEqual((failure["properties"], failure["length"]), (["value"], 40))

    def test_sound_code_passes(self):
        for program in (INSTRUMENTED, WITH_LIBRARY):
            self.assertEqual(self.result("check", "sound", *OPTIONS, program=program)["status"], "pass")

    def test_each_kind_of_write_is_reported_at_its_step(self):
        names = {line.split()[0] for line in self.run_program("list", program=INSTRUMENTED).stdout.splitlines() if line}
        kinds = ["store", "copy", "fill", "library", "atomic", "c-library", "c-library-without-a-branch"]
        for subject in kinds + sorted(names & {"assembly"}):
            with self.subTest(subject):
                self.expect_the_fault_at_its_step(subject, INSTRUMENTED)

    def test_a_write_of_a_library_that_was_built_apart_is_reported_at_its_step(self):
        self.expect_the_fault_at_its_step("library", WITH_LIBRARY)

    def test_the_log_is_used_only_where_all_the_code_is_instrumented(self):
        self.run_program("check", "only-when-logged", *OPTIONS, program=INSTRUMENTED, status=1)
        self.run_program("check", "only-when-logged", *OPTIONS, program=WITH_LIBRARY, status=0)
