# Not under sanitizers: its searches take ten times as long there.
"""Other people's programs, each with a known verdict: the folders under LISTCHECK_CASES and LISTCHECK_SUITES."""

import shutil

from harness import ProgramTest, rows_of, shared_folder


class Cases(ProgramTest):
    variable, pattern = "LISTCHECK_CASES", "*/expected.tsv"

    @classmethod
    def setUpClass(cls):
        tables = sorted(shared_folder(cls.variable).glob(cls.pattern))
        cls.rows = [(table.parent / row["descriptor"], row) for table in tables for row in rows_of(table)]

    def with_status(self, status):
        rows = [(descriptor, row) for descriptor, row in self.rows if row["status"] == status]
        self.assertTrue(rows)
        return rows

    def test_sound_programs_pass(self):
        for descriptor, _ in self.with_status("pass"):
            with self.subTest(descriptor):
                self.assertEqual(self.result("check", descriptor)["status"], "pass")

    def test_faulty_programs_fail_with_their_signature_and_shortest_trace(self):
        for descriptor, row in self.with_status("fail"):
            with self.subTest(descriptor):
                shutil.rmtree(self.folder / "corpus", ignore_errors=True)
                failure = self.failure("check", descriptor)
                self.assertIn(failure["properties"][0], row["signature"].split("|"), failure)
                self.assertLessEqual(failure["length"], int(row["shortest"]), failure)
                replayed = self.failure("replay", descriptor, failure["file"])
                self.assertEqual(replayed["properties"], failure["properties"])

    def test_witnesses_replay(self):
        for descriptor, row in self.with_status("fail"):
            with self.subTest(descriptor):
                failure = self.failure("replay", descriptor, descriptor.with_suffix(".trace"))
                self.assertIn(failure["properties"][0], row["signature"].split("|"), failure)
                self.assertEqual(failure["length"], int(row["shortest"]))


class OperationSuites(Cases):
    variable, pattern = "LISTCHECK_SUITES", "operations/*/expected.tsv"


class BankSuites(Cases):
    variable, pattern = "LISTCHECK_SUITES", "banks/*/expected.tsv"


class ValueSuites(Cases):
    variable, pattern = "LISTCHECK_SUITES", "values/*/expected.tsv"


class AllocatorSuites(Cases):
    variable, pattern = "LISTCHECK_SUITES", "allocators/*/expected.tsv"
