# Not under sanitizers: its subjects are those of nodeless_test.py.
"""What reports say and draw of sequences, tables and allocators."""

import xml.etree.ElementTree as ElementTree

from harness import BUILD
from html_test import PageTest
from nodeless_test import REPEATABLY, having
from reports import TRACES, ReportTest

VALUES = BUILD / "tests/nodeless/value_subjects"
ARENAS = BUILD / "tests/nodeless/arena_subjects"
THREE = "push_back value=1\npush_back value=2\npush_back value=3\n"
LONG = "repeat 64 fill\nset_at position=40000 value=9\n"
WIDE = "".join(f"insert key=$FFFFFFFFFFFFFFF{n} value=$FFFFFFFFFFFFFFFF\n" for n in (1, 2, 4)) + (
    "insert key=$FFFFFFFFFFFFFFF3 value=9\n")


def marked(text, caption):
    """The words with ^^^ under them, in the last lane that has this caption."""
    lines = text.splitlines()
    place = max(index for index, line in enumerate(lines) if line.startswith(f"    {caption:<10}"))
    marks = lines[place + 1] if lines[place + 1].endswith("^") else ""
    return "".join(each if mark == "^" else " " for each, mark in zip(lines[place], marks)).split()


def lane(text, caption):
    """The words of the last lane that has this caption, or None."""
    lanes = [line.split()[1:] for line in text.splitlines() if line.startswith(f"    {caption:<9}")]
    return lanes[-1] if lanes else None


class DrawingTest(ReportTest):
    def replayed(self, subject, trace, *flags, program=None, fault="", status=1):
        return self.run_program("replay", subject, self.write("a.trace", trace).name, *flags, program=program,
                                env=having(fault), status=status).stdout

    def picture(self, *arguments, **options):
        text = self.replayed(*arguments, **options)
        picture = text[text.index("  Step "):text.index("  The trace")]
        self.assertLessEqual(max(map(len, picture.splitlines())), 80, picture)
        return picture


class Sequences(DrawingTest):
    def test_what_was_found_is_below_what_was_expected(self):
        text = self.picture("packed", THREE + "remove_at\n", program=VALUES, fault="fills-the-gap-from-the-end")
        self.assertIn("with 3 of 5 items held", text)
        self.assertEqual(lane(text, "before"), ["[1]", "[2]", "[3]", "size=3"])
        self.assertEqual(lane(text, "expected"), ["[2]", "[3]", "size=2"])
        self.assertEqual(marked(text, "found"), ["[3]", "[2]"])

    def test_in_any_order_only_the_wrong_value_is_marked(self):
        trace = "push value=1\npush value=2\npush value=3\npop\n"
        text = self.picture("max-heap", trace, program=VALUES, fault="loses-the-last")
        self.assertEqual((sorted(lane(text, "expected")), marked(text, "found")), (["[1]", "[2]", "size=2"], ["[1]"]))

    def test_a_model_is_never_drawn_as_if_it_had_been_read(self):
        text = self.picture("packed-unread", THREE + "pop_front\n", program=VALUES, fault="gives-the-next")
        answer, _, contents = text.partition("sequence (from the model)")
        self.assertEqual((lane(answer, "expected"), marked(answer, "found")), (["1"], ["2"]))
        self.assertEqual([lane(contents, each) for each in ("expected", "found", "after")], [["[2]", "[3]"], None, None])

    def test_an_early_refusal_expects_success_and_no_contents(self):
        text = self.picture("packed", "repeat 5 push_back\n", program=VALUES, fault="refuses-early")
        self.assertEqual((lane(text, "expected"), marked(text, "found")), (["success"], ["a", "refusal"]))

    def test_the_wrong_item_is_shown_among_65535(self):
        text = self.picture("long-sequence", LONG)
        self.assertEqual(marked(text, "found"), ["[2]", "[9]"])
        self.assertIn("40000 40001", text)

    def test_each_step_of_a_replay_has_its_state(self):
        self.assertIn("items: [1] [2] [3]  size=3", self.replayed("packed", THREE, "--steps", program=VALUES, status=0))
        self.assertIn("items (from the model): [1] [2] [3]\n",
                      self.replayed("packed-unread", THREE, "--steps", program=VALUES, status=0))


class Tables(DrawingTest):
    COLLIDING = "put key=0 value=5\nput key=4 value=6\n"

    def test_a_key_that_is_held_twice_is_marked_in_its_second_slot(self):
        text = self.picture("table", self.COLLIDING + "take key=0\n", program=VALUES, fault="copies-back")
        self.assertEqual(lane(text, "slot"), ["0", "1"])
        self.assertEqual((lane(text, "expected"), marked(text, "found")), (["[4=6]", ".", "size=1"], ["[4=6]"]))

    def test_without_slots_the_widest_entries_are_lined_up_by_key(self):
        text = self.picture("wide-table", WIDE)
        self.assertIn("[$FFFFFFFFFFFFFFF3=9]", lane(text, "expected"))
        self.assertEqual((lane(text, "slot"), marked(text, "found")), (None, ["."]))

    def test_each_step_of_a_replay_has_its_state(self):
        for subject, state in (("table", "0:[0=5] 1:[4=6]"), ("table-keys", "[0] [4]")):
            text = self.replayed(subject, self.COLLIDING, "--steps", program=VALUES, status=0)
            self.assertIn(f"entries: {state}  size=2", text)


class Allocators(DrawingTest):
    TWO = "alloc size=40000\nalloc size=100\n"

    def test_an_overlap_is_marked_on_the_map_and_among_the_blocks(self):
        text = self.picture("wide-arena", self.TWO + "alloc size=9\n")
        arena, _, blocks = text.partition("\n  blocks handed out\n")
        self.assertEqual((lane(arena, "before"), marked(arena, "given")), (["#" * 39 + "+" + "." * 24], ["+"]))
        self.assertIn("arena+40098", lane(blocks, "at"))
        self.assertEqual(marked(blocks, "given"), ["[step", "3]"])

    def test_the_gap_that_was_refused_is_marked(self):
        arena = self.picture("wide-arena", self.TWO + "alloc size=10\n").partition("\n  blocks handed out\n")[0]
        self.assertTrue(arena.endswith(" " * (14 + 39) + "^" * 25), arena)

    def test_a_damaged_byte_is_shown_beside_its_fill(self):
        text = self.picture("wide-arena", self.TWO + "alloc size=11\n")
        self.assertIn("the contents of [step 2]", text)
        self.assertEqual((lane(text, "byte")[-2:], marked(text, "found")), (["98", "99"], ["$00"]))

    def test_a_block_of_the_greatest_size_is_marked_as_outside(self):
        text = self.picture("granules", "get size=$FFFFFFFFFFFFFFFF\n", program=ARENAS, fault="rounding-wraps")
        self.assertEqual(marked(text.partition("\n  blocks handed out\n")[0], "given"), [">"])

    def test_each_step_of_a_replay_has_its_state(self):
        text = self.replayed("wide-arena", self.TWO, "--steps", status=0)
        self.assertIn("blocks (from the model): [40000 at arena+0] [100 at arena+40000]", text)

    def test_a_pass_counts_requests_and_bytes_in_every_format(self):
        trace = "alloc size=32768\nalloc size=40000\nclear\nalloc size=1\n"
        text = self.replayed("wide-arena", trace, "--junit", "a.xml", status=0)
        for report in (text, ElementTree.parse(self.folder / "a.xml").findtext(".//system-out")):
            self.assertIn("up to 1 block live\n", report)
            self.assertIn("requests: 2 granted, 1 refused\n  arena: up to 32,768 of 65,536 bytes in live blocks (50%)", report)
            self.assertNotIn("at most", report)
        self.assertEqual(self.result("replay", "wide-arena", "a.trace")["arena"],
                         {"granted": 2, "refused": 1, "peak_bytes": 32768, "bytes": 65536, "block_limit": None})

    def test_the_bound_on_live_blocks_is_named_where_it_was_met(self):
        self.assertIn("at most 40 blocks live", self.replayed("wide-arena", "repeat 40 alloc\n", status=0))

    def test_a_campaign_adds_up_the_requests_of_its_workers(self):
        result = self.result("fuzz", "granules", "--seed", 1, "--jobs", 2, "--cases", 400, program=ARENAS)
        arena, counts = result["arena"], result["ops_by_name"]
        self.assertEqual((arena["granted"] + arena["refused"], arena["bytes"]), (counts["get"] + counts["resize"], 96))
        self.assertGreater(min(arena["granted"], arena["refused"], arena["peak_bytes"]), 0)


class Page(PageTest):
    def test_a_phone_opens_at_the_wrong_item_and_steps_back(self):
        script = """const mark = all(".cell.wrong")[0].getBoundingClientRect();
            const seen = [texts(".cell.wrong"), mark.left > 0 && mark.right < 390, document.documentElement.scrollWidth <= 390];
            return [...seen, ["ArrowLeft", "Home"].map((key) => (press(key), texts(".caption").at(-1)))]"""
        answer = self.ask(script, "replay", "long-sequence", self.write("a.trace", LONG), size=(390, 700))
        self.assertEqual(answer, [["2", "9"], True, True, ["after", "after"]])

    def test_an_overlap_is_marked_on_the_map(self):
        script = """return [all(".map .mark.wrong").map((each) => parseInt(each.style.left)), texts(".cell.wrong")]"""
        self.assertEqual(self.ask(script, "replay", "wide-arena", TRACES / "overlap.trace"), [[60], ["step 3"]])

    def test_a_pass_of_an_allocator_charts_its_bytes(self):
        script = """return [texts("h3"), texts(".bars span").at(-1), texts(".chart text")[1]]"""
        titles, fullest, top = self.ask(script, "check", "bump", *REPEATABLY, "--cases", 5, status=0, program=ARENAS)
        self.assertLessEqual({"arena", "bytes in live blocks over time"}, set(titles))
        self.assertEqual((fullest, top), ("16 of 16 bytes", "16"))
