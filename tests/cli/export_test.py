"""The export command. The build compiles its GoogleTest cases, and tests/machine/driver runs its drivers."""

from harness import BUILD, LISTCHECK
from reports import TRACES, ReportTest, corpus_trace

CASES = BUILD / "tests/reports/exported_cases"


class Export(ReportTest):
    def test_a_case_passes_on_the_sound_subject(self):
        text = self.run_program("--gtest_filter=Sound.Middle", program=CASES).stdout
        self.assertIn("[  PASSED  ] 1 test.", text)

    def test_a_case_fails_on_the_faulty_subject_with_the_picture(self):
        text = self.run_program("--gtest_filter=Long.Middle", program=CASES, status=1).stdout
        self.assertIn("link-symmetry at step 1,025", text)
        self.assertIn("[502 prev=501]", text)

    def test_a_case_of_an_allocator_fails_with_the_map_of_its_arena(self):
        text = self.run_program("--gtest_filter=WideArena.Overlap", program=CASES, status=1).stdout
        self.assertIn("ownership at step 3", text)
        self.assertIn("arena of 65,536 bytes", text)

    def test_a_case_finds_a_subject_with_a_hostile_name(self):
        text = self.run_program("--gtest_filter=Script*.Short", program=CASES, status=1).stdout
        self.assertIn("crash at step 4", text)

    def test_a_case_keeps_the_hang_time(self):
        text = self.run_program("export", "ring", TRACES / "short.trace", "--hang-time", "250ms").stdout
        self.assertIn("{.hang_seconds = 0.25}", text)

    def test_an_emulated_subject_gets_a_driver(self):
        subject = "free-used/z80/appends-to-empty"
        self.run_program("export", subject, corpus_trace(subject), "-o", "driver.s", program=LISTCHECK)
        source = (self.folder / "driver.s").read_text()
        self.assertRegex(source, r"; step 1: push_back.*\nlast_step:\n(.+\n)+? +call 0x")

    def test_a_bad_trace_writes_nothing(self):
        self.assertIn("bad.trace:1: ", self.refusal("export", "ring", self.write("bad.trace", "pop\n"), "-o", "out"))
        self.assertFalse((self.folder / "out").exists())
