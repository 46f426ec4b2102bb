"""`init`, and then `check` or `mutate` with no edit, on every program whose verdict is known."""

import time

from drafts import COMPILERS, STYLES, DraftTest, bundled_programs, faults_of, shared_programs


class Init(DraftTest):
    def sweep(self, programs):
        right, slowest = 0, 0.0
        programs = [program for program in programs if not program.needs_promise]
        for program in programs:
            with self.subTest(program.name):
                started = time.monotonic()
                document = self.draft(program)
                slowest = max(slowest, time.monotonic() - started)
                verdict = self.verdict(document)
                self.assertIn(verdict, (program.status, "?"), document["text"])
                right += verdict == program.status
        print(f"{right} of {len(programs)} right; the slowest init took {slowest:.1f} s")
        self.assertGreaterEqual(right, 0.9 * len(programs))

    def compare_mutants(self, programs):
        sound = [program for program in programs if program.status == "pass"]
        self.assertTrue(sound)
        for program in sound:
            with self.subTest(program.name):
                results = [self.result("mutate", file, "--seed", 1) for file in (self.draft(program)["file"], program.descriptor)]
                drafted, written = (100 * result["killed"] / result["mutants"] for result in results)
                print(f"{program.name}: {drafted:.1f}% with the draft, {written:.1f}% with the written descriptor")
                self.assertGreaterEqual(drafted, written - 10)

    def test_nine_in_ten_bundled_subjects_get_their_verdict_and_none_the_other(self):
        self.sweep(bundled_programs())

    def test_so_do_other_peoples_programs(self):
        self.sweep(shared_programs())

    def test_so_does_every_style_under_every_compiler(self):
        self.sweep([self.styled(path.name, fault, compiler) for path in sorted(STYLES.iterdir())
                    for compiler in (COMPILERS if path.suffix == ".c" else [None]) for fault in faults_of(path.name)])

    def test_a_bundled_subjects_draft_kills_nearly_as_many_mutants_as_its_descriptor(self):
        self.compare_mutants(bundled_programs())

    def test_so_does_that_of_other_peoples_programs(self):
        self.compare_mutants(shared_programs())
