"""No input is written over, and no report is lost, wherever the outputs go."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

from harness import BUILD, LISTCHECK
from two_ways import BRIEF, FAULT, TwoWaysTest


class Inputs(TwoWaysTest):
    def setUp(self):
        super().setUp()
        self.copy_pool()

    def expect_refused(self, cause, *arguments, **options):
        before = self.contents()
        self.assertIn(cause, self.refusal(*arguments, **options))
        self.assertEqual(self.contents(), before)

    def test_no_output_of_any_command_goes_over_the_image_or_the_symbols(self):
        outputs = [(command, "sound.toml", "--html") for command in ("check", "prove", "cycles", "mutate")]
        outputs += [("fuzz", "sound.toml", "--lcov"), ("merge", "sound.toml", "--junit")]
        outputs += [("replay", "sound.toml", "fault.trace", "--junit"), ("export", "sound.toml", "fault.trace", "-o")]
        for output in outputs:
            for file in ("pool.bin", "pool.lbl"):
                with self.subTest(output=output, file=file):
                    self.expect_refused("will not write over it", *output, file, *BRIEF)

    def test_no_spelling_hides_an_input(self):
        (self.folder / "soft").symlink_to("pool.bin")
        (self.folder / "here").symlink_to(self.folder)
        (self.folder / "detour").symlink_to("absent/../soft")
        os.link(self.folder / "pool.bin", self.folder / "hard")
        for name in ("soft", "hard", "here/pool.bin", "absent/../pool.bin", "detour", self.folder / "pool.bin"):
            with self.subTest(name):
                self.expect_refused("will not write over it", "check", "sound.toml", "--html", name)

    def test_a_source_file_that_the_symbols_name_is_an_input(self):
        self.tool("cl65", *"-t none --start-addr 0x8000 -g -Wl --dbgfile,pool.dbg -o pool.bin pool.s".split())
        self.write("lines.toml", (self.folder / "sound.toml").read_text().replace("pool.lbl", "pool.dbg"))
        self.expect_refused("will not write over it", "check", "lines.toml", "--html", "pool.s")

    def test_the_program_and_its_fuzzer_are_inputs(self):
        program = shutil.copy(BUILD / "tests/golden/golden_subjects", self.folder / "checker")
        self.write("checker-fuzzer", "its twin")
        for name in ("checker", "checker-fuzzer"):
            self.expect_refused("will not write over it", "check", "slots", "--junit", name, program=program)

    def test_a_saved_trace_is_an_input_and_no_report_becomes_one(self):
        (self.folder / "own").symlink_to(self.write("corpus/sound/own.trace", FAULT))
        (self.folder / "other").symlink_to(self.write("laptop/sound/other.trace", FAULT))
        self.expect_refused("will not write over it", "check", "sound.toml", "--html", "own")
        self.expect_refused("will not write over it", "merge", "sound.toml", "--from", "laptop", "--html", "other")
        self.expect_refused("a place each", "check", "sound.toml", "--html", "corpus/sound/new.trace")
        self.expect_refused("a place each", "check", "sound.toml", "--html", "new", "--corpus", "new")

    def test_a_saved_failure_that_was_edited_is_not_saved_over(self):
        saved = self.folder / self.failure("shrink", "faulty.toml", "fault.trace")["file"]
        saved.write_text(edited := "# seen on the title screen\n" + saved.read_text())
        self.failure("check", "faulty.toml", "--cases", 0)
        self.assertEqual(saved.read_text(), edited)

    def test_two_outputs_do_not_share_a_file(self):
        (self.folder / "link").symlink_to("report")
        (self.folder / "here").symlink_to(".")
        for other in ("link", "here/report", "report/inner"):
            self.expect_refused("a file each", "check", "sound.toml", "--html", "report", "--junit", other)
        self.expect_refused("a file each", "check", "sound.toml", "--json", "--junit", "/dev/stdout")
        done = self.run_program("-c", '"$0" check sound.toml --html log >log', LISTCHECK, program="sh", status=2)
        self.assertIn("would be lost", done.stderr)

    def test_earlier_reports_and_streams_may_be_written(self):
        for _ in range(2):
            self.run_program("check", "sound.toml", "--html", "pool.html", "--junit", "corpus/j.xml", *BRIEF)
        self.run_program("check", "sound.toml", "--html", "/dev/null", "--junit", "/dev/null", *BRIEF)
        self.assertIn("<testsuites", self.run_program("check", "sound.toml", "--junit", "/dev/stdout", *BRIEF).stdout)


class Streams(TwoWaysTest):
    def run_with(self, redirection, command, descriptor, **options):
        """Gives the exit status, and how many failures the JUnit file has."""
        self.setUp()
        self.copy_pool()
        line = f'exec "$0" {command} {descriptor} --cases 200 --seed 1 --jobs 1 --junit j.xml {redirection}'
        status = subprocess.run(["sh", "-c", line, LISTCHECK], cwd=self.folder, timeout=120, **options).returncode
        report = ElementTree.parse(self.folder / "j.xml").getroot()
        self.assertEqual(report.get("errors"), "0")
        self.assertEqual(len(list(self.folder.glob("corpus/*/ownership-*"))), int(report.get("failures")))
        return status, int(report.get("failures"))

    def test_a_closed_or_full_output_changes_no_verdict(self):
        for command in ("check", "fuzz", "prove"):
            for redirection in ("<&- >&- 2>&-", ">&- 2>/dev/null", ">/dev/full 2>/dev/full"):
                with self.subTest(command=command, redirection=redirection):
                    self.assertEqual(self.run_with(redirection, command, "faulty.toml"), (4, 1))
        self.assertEqual(self.run_with("<&- >&- 2>&-", "fuzz", "sound.toml"), (4, 0))

    def test_only_standard_output_is_needed_for_the_usual_status(self):
        self.assertEqual(self.run_with("<&- >/dev/null 2>&-", "fuzz", "faulty.toml"), (1, 1))
        self.assertEqual(self.run_with("<&- >/dev/null 2>&-", "fuzz", "sound.toml"), (0, 0))

    def test_a_closed_input_is_not_an_empty_trace(self):
        self.copy_pool()
        self.refusal("-c", '"$0" replay faulty.toml /dev/stdin <&-', LISTCHECK, program="sh")

    def test_a_pipe_without_a_reader_loses_no_report(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for command in ("check", "fuzz", "check --json"):
            self.assertEqual(self.run_with("", command, "faulty.toml", stdout=writer, stderr=writer), (4, 1))


class Errors(TwoWaysTest):
    def test_every_command_gives_a_document_for_a_bad_command_line(self):
        for command in self.flags_by_command():
            self.assertIn("has no flag", self.refusal(command, "--nonesuch", "--json"))
        for words in [("--json",), ("--json", "chek"), ("check", "--html", "--json"), ("replay", "--json")]:
            self.refusal(*words)

    def test_bad_input_gives_a_document_with_no_results(self):
        self.write("bad.toml", "cpu = \n")
        document = json.loads(self.run_program("check", "bad.toml", "--json", status=2).stdout)
        self.assertEqual(list(document), ["format", "error"])
        self.assertRegex(document["error"], r"^bad\.toml:1: ")

    def test_a_name_that_is_not_text_stays_json(self):
        done = subprocess.run([LISTCHECK, "init", b'"\xff.prg', "--json"], cwd=self.folder, capture_output=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn('"\ufffd.prg', json.loads(done.stdout)["error"])
