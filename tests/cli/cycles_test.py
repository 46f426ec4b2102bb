# Not under sanitizers: its searches take ten times as long there.
"""Best and worst cycles."""

from harness import ProgramTest, rows_of, shared_folder
from programs import DescriptorTest


class Bundled(ProgramTest):
    def test_the_worst_add_is_a_refusal_after_two_scans(self):
        # Every slot is used, and slot 1 was handed out last.
        used_slot, end_of_array = 2 + 4 + 3, 2 + 4 + 2  # inx, lda, and bne taken or not
        first_scan = 126 * used_slot + end_of_array + 2 + 3  # cpx, bcs
        second_scan = 2 + 127 * used_slot + end_of_array + 2 + 2  # ldx; cpx, bcc
        worst = 3 + 3 + first_scan + second_scan + 4 + 6  # pha, ldx; pla, rts

        result = self.result("cycles", "soa-roots/6502")
        self.assertEqual((result["cycles"]["push_front"]["max"], result["exact"]), (worst, False))
        trace = self.write("worst.trace", result["worst_traces"]["push_front"])
        self.assertEqual(self.result("replay", "soa-roots/6502", trace)["ops"], 127 + 3)

    def test_a_small_pool_is_exact(self):
        text = self.run_program("cycles", "stack-alloc/6502/small").stdout
        self.assertRegex(text, r"alloc +16 +20\n +free +19 +19\n\n  Exact: all 824 states")
        self.assertIn("The worst free, 19 cycles:\n    a = alloc\n    free node=a\n", text)

    def test_keys_beyond_those_of_the_proof_take_away_its_exactness(self):
        slowest_find = 27 * 4 + 18
        for keys, is_exact in (("0,1", False), ("0,1,$100,$200,$300,$400", True)):
            result = self.result("cycles", "hash/6502/small", "--values", 0, "--keys", keys)
            self.assertEqual((result["cycles"]["find"]["max"], result["exact"]), (slowest_find, is_exact))

    def test_a_fault_ends_it(self):
        for subject in ("soa-roots/65c02/spins-when-full", "soa-roots/65c02/spins-when-full/small"):
            self.assertEqual(self.failure("cycles", subject)["properties"], ["termination"])

    def test_a_native_subject_is_refused(self):
        self.assertIn("a native subject has no cycles", self.refusal("cycles", "hash/native"))


class Limits(DescriptorTest):
    def test_a_broken_limit_fails_but_does_not_hide_the_worst(self):
        # Slower with each node that is taken.
        self.pool("6502", "ldx count; wait: inx; nop; cpx #5; bcs on; bcc wait; on:")
        free = self.result("cycles", self.describe())["cycles"]
        result = self.result("cycles", self.describe(ops={"alloc": {"max_cycles": 1}}), status=1)
        self.assertEqual(result["cycles"], free)
        self.assertEqual(result["worst_traces"]["alloc"], "repeat 5 alloc\n")
        self.assertEqual(result["failures"][0]["properties"], ["cycles"])
        self.result("cycles", self.describe(ops={"alloc": {"max_cycles": free["alloc"]["max"]}}))


class Cases(ProgramTest):
    def test_every_known_figure_is_found(self):
        tables = sorted(shared_folder("LISTCHECK_CASES").glob("*/cycles.tsv"))
        self.assertTrue(tables)
        for table in tables:
            expected = {}
            for row in rows_of(table):
                figures = {"min": int(row["min"]), "max": int(row["max"])}
                expected.setdefault(row["descriptor"], {})[row["op"]] = figures
            for descriptor, cycles in expected.items():
                with self.subTest(table.parent / descriptor):
                    self.assertEqual(self.result("cycles", table.parent / descriptor)["cycles"], cycles)
