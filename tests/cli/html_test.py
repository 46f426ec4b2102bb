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
from reports import HOSTILE, HOSTILE_SHOWN, SHOUT, TRACES, ReportTest, corpus_trace

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --dump-dom""".split()

BEFORE = """<script>
const problems = [];
addEventListener("error", (event) => problems.push(event.message));
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const cells = (selector) => all(selector).map((element) => element.dataset.cell);
const press = (key) => (dispatchEvent(new KeyboardEvent("keydown", { key })), texts("output")[0]);
</script>"""
AFTER = """<script>
const answer = document.createElement("samp");
try { answer.textContent = JSON.stringify([(() => { %s })(), problems]); }
catch (error) { answer.textContent = JSON.stringify([null, [error.stack]]); }
document.body.append(answer);
</script>"""


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class Page(ReportTest):
    def ask(self, script, *arguments, status=1, program=None):
        """Writes a page, opens it, and gives what `script` returns there."""
        self.run_program(*arguments, "--html", "page.html", status=status, program=program)
        page = (self.folder / "page.html").read_text()
        self.assertNotRegex(page.replace("http://www.w3.org/2000/svg", ""), r"https?://|url\(|@import")
        probe = self.write("probe.html", page.replace("<body>", "<body>" + BEFORE, 1) + AFTER % script)
        command = [CHROMIUM, *FLAGS, f"--user-data-dir={self.folder}/profile", probe.as_uri()]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        dom = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
        answer, problems = json.loads(html.unescape(re.search("<samp>(.*)</samp>", dom)[1]))
        self.assertEqual(problems, [])
        return answer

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
              location.hash = link.hash;
              dispatchEvent(new Event("hashchange"));
              const marks = all(".wrong-lane .wrong").length;
              for (let left = player.last; left > 0; left--) press("ArrowLeft");
              return marks > 0;
            });"""
        self.assertEqual(self.ask(script, "check", *subjects, "--seed", 1, program=LISTCHECK), [True] * len(subjects))
