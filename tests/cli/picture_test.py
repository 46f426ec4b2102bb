"""The terminal's picture of a failing step."""

from bundled_faults import FAULTS
from harness import LISTCHECK
from reports import TRACES, ReportTest, corpus_trace


def marked(text):
    """What stands above each run of ^."""
    lines = text.splitlines()
    above = ("".join(c if m == "^" else "\0" for c, m in zip(*pair)) for pair in zip(lines, lines[1:]))
    return [run for line in above for run in line.split("\0") if run]


class Picture(ReportTest):
    def test_a_long_list_is_elided_around_the_wrong_link(self):
        text = self.run_program("replay", "long", TRACES / "middle.trace", status=1).stdout
        self.assertIn("Step 1,025, with 1,024 of 1,024 nodes live: remove node=a (node 501)", text)
        self.assertIn("before    head (499 more) [500] -> [501] -> [502 prev=501] (522 more) null\n", text)
        self.assertIn("expected  head (499 more) [500] -> [502 prev=500] (522 more) null\n", text)
        self.assertEqual(marked(text), ["prev=501"])
        self.assertLess(len(text.splitlines()), 30)

    def test_a_ring_is_drawn_closed(self):
        text = self.run_program("replay", "ring", TRACES / "short.trace", status=1).stdout
        self.assertIn("expected  head -> [1] -> [3 prev=1] -> [1] (the first)\n", text)
        self.assertEqual(marked(text), ["prev=2"])

    def test_a_free_list_is_expected_in_the_order_that_reuse_promises(self):
        text = self.run_program("check", "unfair", status=1).stdout
        self.assertIn("expected  head -> [1] -> [2] -> [3] -> null\n", text)
        self.assertEqual(marked(text), ["head -> [2]"])

    def test_a_failing_init_has_no_before(self):
        text = self.run_program("check", "dirty", status=1).stdout
        self.assertIn("After init:", text)
        self.assertNotIn("before", text)
        self.assertEqual(marked(text), ["head -> [3] (free)"])

    def test_each_bundled_fault_is_marked_where_it_lies_within_80_columns(self):
        marks = {
            "soa-roots/native/trusts-type": ["value=$2D", "used=0"],
            "free-used/native/stale-tail": ["tail=#0"],
            "stack-alloc/native/zero-when-empty": ["node 0"],
            "stack-alloc/native/double-free": ["[126] (again)", "size=128"],
            "free-used/z80/appends-to-empty": ["head -> null"],
            "soa-roots/6502/publishes-first": ["-> null"],
            "stack-alloc/z80/early-ei": ["[126]"],
        }
        for subject in FAULTS:
            with self.subTest(subject):
                arguments = ("replay", subject, corpus_trace(subject), "--hang-time", "200ms")
                text = self.run_program(*arguments, program=LISTCHECK, status=1).stdout
                self.assertEqual(marked(text), marks.get(subject, []))
                self.assertRegex(text, "\n    (before|unchanged) ")
                self.assertNotIn("\x1b", text)
                self.assertLessEqual(max(map(len, text[: text.index("  File: ")].splitlines())), 80)

    def test_a_wrong_call_is_named(self):
        subject = "soa-roots/native/trusts-type"
        text = self.run_program("replay", subject, corpus_trace(subject), program=LISTCHECK, status=1).stdout
        self.assertIn("Nothing may change, because node 1 is in list 0, not list 1.", text)

    def test_a_run_of_one_operation_is_folded(self):
        steps = "".join(f"push_back value={10 + n}\n" for n in range(100))
        trace = self.write("run.trace", f"{steps}a = push_back value=9\npush_back\nremove node=a\n")
        text = self.run_program("replay", "long", trace, status=1).stdout
        self.assertIn("value=$0C\n    # 94 more of push_back\n    push_back list=0 value=$6B\n", text)

    def test_an_endless_loop_is_folded(self):
        subject = "soa-roots/65c02/spins-when-full"
        text = self.run_program("replay", subject, corpus_trace(subject), program=LISTCHECK, status=1).stdout
        self.assertRegex(text, r"\.\.\. the 3 above, \d+ more times")
