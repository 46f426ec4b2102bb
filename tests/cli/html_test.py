# Not under sanitizers: its time goes on the browser.
"""--html, in headless Chromium."""

import html
import json
import os
import re
import shutil
import subprocess
import unittest

from harness import LISTCHECK
from interrupt_test import RUNS, StackTest
from programs import link_6502
from reports import HOSTILE, HOSTILE_SHOWN, SHOUT, TRACES, ReportTest, corpus_trace

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --virtual-time-budget=5000 --dump-dom""".split()

BEFORE = """<script>
const problems = [];
addEventListener("error", (event) => problems.push(event.message));
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const cells = (selector) => all(selector).map((element) => element.dataset.cell);
const send = (target, key, more) =>
  target.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true, ...more }));
const press = (key) => (send(all("button")[0], key), texts("output")[0]);
const visit = (link) => ((location.hash = link.hash), dispatchEvent(new Event("hashchange")));
</script>"""
AFTER = """<script>
let answer;
try { answer = JSON.stringify([(() => { %s })(), problems]); }
catch (error) { answer = JSON.stringify([null, [error.stack]]); }
parent.postMessage(answer, "*");
</script>"""
# Chromium's own window cannot be as narrow as a phone.
FRAME = """<samp></samp><script>onmessage = (event) => document.querySelector("samp").append(event.data)</script>
<iframe src="framed.html" width="%d" height="%d"></iframe>"""


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class PageTest(ReportTest):
    def ask(self, script, *arguments, status=1, program=None, size=(1200, 800)):
        """Writes a page, opens it, and gives what `script` returns there."""
        self.run_program(*arguments, "--html", "page.html", status=status, program=program)
        page = (self.folder / "page.html").read_text()
        self.assertNotRegex(page.replace("http://www.w3.org/2000/svg", ""), r"https?://|url\(|@import")
        page = page.replace("<body>", "<body>" + BEFORE, 1) + AFTER % script
        self.write("framed.html", page)
        probe = self.write("probe.html", FRAME % size)
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={self.folder}/profile", probe.as_uri()]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        dom = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
        answer, problems = json.loads(html.unescape(re.search("<samp>(.*)</samp>", dom)[1]))
        self.assertEqual(problems, [])
        return answer


class Page(PageTest):
    def test_the_wrong_link_is_marked_among_1024_nodes(self):
        script = """const boxes = all(".wrong-lane .node").length;
            const seen = [cells(".arrow.wrong"), cells(".arrow.due"), texts(".wrong-lane .loose .label"), boxes];
            all(".wrong-lane .gap")[0].dispatchEvent(new Event("click"));
            return [...seen, all(".wrong-lane .node").length - boxes, all(".steps li").length];"""
        wrong, due, loose, boxes, opened, steps = self.ask(script, "replay", "long", TRACES / "middle.trace")
        self.assertEqual((wrong, due, loose, opened), (["prev:501"], ["prev:501"], ["501"], 6))
        self.assertLess(boxes, 10)
        self.assertLess(steps, 12)

    def test_keys_and_slider_step_through_the_trace(self):
        script = """const places = ["ArrowLeft", "Home", "ArrowLeft", "ArrowRight", "End"].map(press);
            Object.assign(all("input")[0], { value: 2 }).dispatchEvent(new Event("input"));
            return [places, texts(".new-lane .label"), cells(".arrow.new").sort(), all(".arrow.wrong").length];"""
        places, labels, new, wrong = self.ask(script, "replay", "ring", TRACES / "short.trace")
        self.assertEqual(places, [f"step {n} of 4" for n in (3, 0, 0, 1, 4)])
        self.assertEqual((labels, new, wrong), (["1", "2"], ["next:0", "next:1", "prev:0", "prev:1"], 0))

    def test_a_long_trace_keeps_its_last_steps(self):
        trace = self.write("long.trace", "repeat 50000 push_back\n")
        script = """return [press("Home"), all(".pool .live").length]"""
        first, live = self.ask(script, "replay", "ring", trace, status=0)
        self.assertEqual((first, live), ("step 47,500 of 50,000", 8))

    def test_hostile_text_stays_text(self):
        script = """return [texts("h1")[0], texts("pre"), all("img, b[a]").length, texts(".chip.wrong")[0]]"""
        title, blocks, injected, chip = self.ask(script, "replay", HOSTILE, TRACES / "short.trace")
        self.assertEqual((title, injected), ("fail" + HOSTILE_SHOWN, 0))
        self.assertIn(SHOUT + "\n", blocks)
        self.assertRegex(chip, "^crashes")

    def test_a_failing_call_lists_its_instructions(self):
        subject = "free-used/z80/appends-to-empty"
        script = """return [texts(".culprit td"), cells(".arrow.wrong"), texts(".wrong-lane .note")]"""
        culprit, wrong, notes = self.ask(script, "replay", subject, corpus_trace(subject), program=LISTCHECK)
        self.assertEqual(culprit[2:4], ["ld (hl),e", "$0002=$08"])
        self.assertIn("hl=$0002", culprit[4])
        self.assertEqual((wrong, notes), (["head:0"], ["not reached"]))

    def test_a_pass_has_charts_and_says_that_they_are_sampled(self):
        script = """return [texts("h3"), texts("figcaption code"), texts(".aside").join()]"""
        arguments = ("check", "soa-roots/6502", "--cases", 20)
        titles, histograms, asides = self.ask(script, *arguments, status=0, program=LISTCHECK)
        self.assertLessEqual({"operation mix", "live nodes over time"}, set(titles))
        self.assertEqual(histograms, ["push_front", "remove"])
        self.assertIn("sample taken after the run", asides)

    def test_a_pass_names_the_instructions_that_never_ran(self):
        script = """return [texts("h3").find((title) => title.startsWith("coverage")), texts(".gaps")[0]]"""
        arguments = ("replay", "soa-roots/6502", self.write("one.trace", "push_front\n"))
        title, gaps = self.ask(script, *arguments, status=0, program=LISTCHECK)
        ran, size = map(int, re.findall(r"\d+", title))
        self.assertEqual(gaps.count("never ran"), size - ran)
        self.assertRegex(gaps, r"never ran +\$\w+ obj_remove: ")
        self.assertNotRegex(gaps, r"never ran +\$\w+ obj_(add|init): ")

    def test_every_step_of_every_kind_of_failure_can_be_drawn(self):
        subjects = ["soa-roots/native/trusts-type", "free-used/native/stale-tail", "stack-alloc/native/double-free",
                    "stack-alloc/native/zero-when-empty", "soa-roots/65c02/spins-when-full"]
        script = """return all("nav a").map((link) => {
              visit(link);
              const marks = all(".wrong-lane .wrong").length;
              for (let left = player.last; left > 0; left--) press("ArrowLeft");
              return marks > 0;
            });"""
        self.assertEqual(self.ask(script, "check", *subjects, "--seed", 1, program=LISTCHECK), [True] * len(subjects))

    def test_a_phone_opens_at_the_red_mark_and_keeps_the_captions(self):
        script = """const inView = (element) => {
              const { left, right, top, bottom } = element.getBoundingClientRect();
              return left >= 0 && right <= innerWidth && top >= 0 && bottom <= innerHeight;
            };
            const [lanes] = all(".wrong-lane").map((lane) => lane.closest(".lanes"));
            return [innerWidth, lanes.scrollLeft > 0, inView(all(".cross")[0]), inView(all(".wrong-lane .caption")[0]),
                    document.documentElement.scrollWidth <= innerWidth];"""
        seen = self.ask(script, "replay", "long", TRACES / "middle.trace", size=(390, 500))
        self.assertEqual(seen, [390, True, True, True, True])

    def test_the_list_of_subjects_has_totals_and_keeps_its_scroll_and_focus(self):
        script = """const [list] = all("nav"), link = all("nav a").at(-1);
            link.focus();
            const scrolled = list.scrollTop;
            visit(link);
            return [texts(".totals")[0], scrolled > 0, all("nav")[0].scrollTop - scrolled,
                    document.activeElement === link, link.ariaCurrent, texts("h1")[0]];"""
        seen = self.ask(script, "check", "dirty", "unfair", "sound", "--cases", 5, "--seed", 1, size=(390, 300))
        self.assertEqual(seen, ["3 subjects: 1 passed, 2 failed", True, 0, True, "true", "passsound"])

    def test_step_keys_leave_scrolling_and_selection_alone(self):
        script = """const kept = [send(document.body, "End"), send(document.body, "ArrowLeft", { shiftKey: true }),
                          send(all(".lanes")[0], "ArrowLeft")];
            getSelection().selectAllChildren(all("h1")[0]);
            kept.push(send(document.body, "ArrowLeft"));
            getSelection().removeAllRanges();
            return [kept, texts("output")[0], send(document.body, "ArrowLeft"), texts("output")[0]];"""
        seen = self.ask(script, "replay", "long", TRACES / "middle.trace", size=(390, 500))
        self.assertEqual(seen, [[True] * 4, "step 1,025 of 1,025", False, "step 1,024 of 1,025"])

    def test_the_copied_command_needs_no_file(self):
        script = """const copied = [];
            Object.defineProperty(navigator, "clipboard", { value: { writeText: (text) => copied.push(text) } });
            for (const button of all(".copy")) button.click();
            return copied;"""
        command, trace = self.ask(script, "check", "unfair", "--seed", 1)
        self.assertEqual(trace, next(self.folder.glob("corpus/unfair/*.trace")).read_text())
        shutil.rmtree(self.folder / "corpus")
        self.assertIn("FAIL unfair: ownership", self.tool("sh", "-c", command, status=1).stdout)

    def test_no_property_is_green_unless_an_operation_ran(self):
        self.write("none.trace", "")
        self.assertEqual(self.ask('return all(".tag.pass").length', "replay", "sound", "none.trace", status=0), 0)

    def test_cycles_charts_the_figures_of_its_table(self):
        script = """return [texts(".ranges span"), texts("pre")[0], all("svg.chart").length, all(".tag.pass").length]"""
        ranges, table, samples, green = self.ask(script, "cycles", "soa-roots/6502/small", "--max-states", 200,
                                                 "--time", "400ms", status=0, program=LISTCHECK)
        rows = re.findall(r"^  \w+ +([\d,]+) +([\d,]+)$", table, re.MULTILINE)
        self.assertEqual(ranges, [best if best == worst else f"{best} to {worst}" for best, worst in rows])
        self.assertEqual((len(rows), samples), (2, 0))
        self.assertGreater(green, 0)


# A list whose `add` makes the node the head {early} or {late}, and whose `wipe` is given.
LIST = """
        .zeropage
head:   .res 1
used:   .res 1
links:  .res 5
keys:   .res 5
        .code
init:   lda #0; sta head; sta used; ldx #4
fill:   lda #9; sta links,x; dex; bpl fill; rts
add:    ldx used; cpx #4; beq full; inx; stx used; {store}; sta keys,x
        lda head; {early}; sta links,x; {late}; rts
full:   ldx #0; rts
wipe:   {wipe}; rts
"""


class OwnList(StackTest):
    def own_list(self, store="nop", early="nop", late="stx head", wipe="jmp init"):
        self.write("a.s", LIST.format(store=store, early=early, late=late, wipe=wipe).replace("; ", "\n "))
        link_6502(self.folder)
        add = {"call": "add", "set": {"a": "value"}, "result": "x", "failed": "x == 0"}
        self.descriptor = {
            "format": 1, "cpu": "6502", "model": "lists", "image": {"file": "a.bin", "at": 0x8000}, "symbols": "a.sym",
            "nodes": {"first": 1, "count": 4, "next": "byte[links + node]", "value": "byte[keys + node]"},
            "lists": {"head": "byte[head]"},
            "ops": {"init": {"call": "init"}, "push_front": add, "clear": {"call": "wipe"}},
        }


class Pictures(PageTest, OwnList):
    program = LISTCHECK
    INTERRUPT = """return [texts(".culprit td")[2], all(".culprit")[0].nextSibling.textContent,
                          texts(".wrong-lane .caption").at(-1), cells(".arrow.wrong"), texts(".node.wrong .label")]"""

    def test_an_interrupt_marks_its_instruction_and_the_link_that_the_handler_followed(self):
        self.own_list(early="stx head", late="nop", store="ldy #120; .byte $88, $D0, $FD; ldy #1")
        seen = self.ask(self.INTERRUPT, "check", self.describe(interrupt={"walks": True}), "--seed", 1)
        self.assertRegex(seen[0], "^stx ")
        self.assertEqual(seen[1:4], ["the interrupt comes here, and walks the lists", "the handler saw", ["next:0"]])
        self.own_list()
        self.passes(interrupt={"walks": True})

    def test_a_race_is_marked_in_the_part_of_a_long_call_that_is_left_out(self):
        delay = "ldy #90; .byte $88, $D0, $FD"
        self.stack("6502", f"sei; {delay}", "cli; nop", f"sei; {delay}; cli")
        culprit, note, caption, _, nodes = self.ask(self.INTERRUPT, "check", self.describe(interrupt=RUNS), "--seed", 1)
        self.assertEqual((culprit, note), ("nop", "the interrupt comes here, and runs 'alloc'"))
        self.assertIn(caption, ("the handler saw", "after both"))
        self.assertTrue(nodes)

    def test_a_failing_clear_draws_its_bucket_with_keys_as_the_trace_has_them(self):
        self.own_list(wipe="jmp wipe")
        insert = {"call": "add", "set": {"a": "key"}, "result": "x", "failed": "x == 0"}
        name = self.describe(model="map", nodes={"value": None, "key": "byte[keys + node]", "key_bits": 8},
                             lists={"count": 1, "bucket": "0"},
                             ops={"push_front": None, "insert": insert})
        script = """return [texts(".stage h3"), texts(".detail"), texts(".steps code")]"""
        titles, details, steps = self.ask(script, "replay", name, self.write("a.trace", "insert key=200\nclear\n"))
        self.assertIn("bucket 0", titles)
        self.assertEqual(details, ["key $C8"])
        self.assertIn("key=$C8", steps[1])


class Sample(OwnList):
    """The random traces that --html runs after a search."""

    def page_data(self):
        page = (self.folder / "p.html").read_text()
        return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])["subjects"][0]

    def test_a_failure_outside_a_proof_is_reported_everywhere(self):
        self.own_list(store="and #1")
        arguments = ("prove", self.describe(), "--values", "0,1")
        self.assertIn("proved", self.run_program(*arguments).stdout)
        text = self.run_program(*arguments, "--html", "p.html", "--junit", "j.xml", status=1).stdout
        self.assertIn("FAIL a.toml: value at step 1", text)
        self.assertNotIn("proved", text)
        self.assertIn("<failure", (self.folder / "j.xml").read_text())
        self.assertEqual(self.page_data()["status"], "fail")
        result = self.result(*arguments, "--html", "p.html", status=1)
        self.assertFalse(result["complete"])
        self.assertEqual(self.failure("replay", "a.toml", result["failures"][0]["file"])["properties"], ["value"])

    def test_a_sound_proof_is_cross_checked_but_charts_no_sample(self):
        self.own_list()
        self.assertTrue(self.result("prove", self.describe(), "--values", "0,1", "--html", "p.html")["complete"])
        self.assertEqual(list(self.page_data()["profile"]), ["crossChecked"])

    def test_a_failure_that_a_merge_does_not_meet_is_reported(self):
        self.own_list(store="and #1")
        name = self.describe()
        saved = self.failure("shrink", name, self.write("a.trace", "push_front value=2\n"))["file"]
        (self.folder / saved).unlink()
        (self.folder / saved).with_name("mine.trace").write_text("push_front value=1\nclear\n" * 100)
        self.run_program("merge", name)
        self.assertEqual(self.failure("merge", name, "--html", "p.html")["properties"], ["value"])

    def test_a_trace_that_does_not_fail_is_charted_itself(self):
        self.own_list(store="and #1")
        self.run_program("shrink", self.describe(), self.write("a.trace", "repeat 3 push_front\n"), "--html", "p.html")
        self.assertEqual(self.page_data()["profile"]["occupancy"], [[1, 1], [2, 2], [3, 3]])
