"""--junit, and what all report files have in common."""

import json
from xml.etree import ElementTree

from reports import HOSTILE, HOSTILE_SHOWN, SHOUT, TRACES, ReportTest


class Junit(ReportTest):
    def suite(self, *arguments, status):
        self.run_program(*arguments, "--junit", "out/report.xml", status=status)
        root = ElementTree.parse(self.folder / "out/report.xml").getroot()
        self.assertEqual(root.tag, "testsuites")
        (suite,) = root
        for counter, tag in (("tests", "testcase"), ("failures", "testcase/failure"), ("errors", "testcase/error")):
            self.assertEqual({int(root.get(counter)), int(suite.get(counter))}, {len(suite.findall(tag))})
        return suite

    def test_each_subject_is_a_case(self):
        suite = self.suite("check", "sound", "ring", "--seed", 7, "--cases", 100, status=1)
        sound, ring = suite.findall("testcase")
        self.assertEqual((sound.get("classname"), sound.get("name")), ("listcheck.check", "sound"))
        self.assertEqual([child.tag for child in sound], ["system-out"])
        self.assertEqual(ring.find("failure").get("type"), "link-symmetry")
        self.assertIn("prev of node", ring.find("failure").get("message"))
        self.assertIn("^^^", ring.find("failure").text)
        self.assertGreater(float(sound.get("time")), 0)
        self.assertEqual(suite.find("properties/property").attrib, {"name": "seed", "value": "7"})

    def test_an_incomplete_run_is_an_error(self):
        error = self.suite("check", "sound", "--cases", 0, status=3).find("testcase/error")
        self.assertEqual(error.get("type"), "incomplete")
        self.assertIn("never ran", error.get("message"))

    def test_hostile_names_paths_and_output_stay_text(self):
        trace = self.write('<a b="&">]]>\x02.trace', (TRACES / "short.trace").read_text())
        case = self.suite("replay", HOSTILE, trace, status=1).find("testcase")
        self.assertEqual(case.get("name"), HOSTILE_SHOWN)
        self.assertIn(SHOUT, case.find("failure").text)
        self.assertIn('<a b="&">]]>\\x02.trace', case.find("failure").text)
        result = self.result("replay", HOSTILE, trace, status=1)
        self.assertEqual((result["subject"], result["failures"][0]["file"]), (HOSTILE, str(trace)))


class ReportFiles(ReportTest):
    failing = ("replay", "ring", TRACES / "short.trace")

    def test_one_that_cannot_be_written_is_named_and_loses_nothing_else(self):
        self.write("file", "")
        for bad, good in (("--junit", "--html"), ("--html", "--junit")):
            done = self.run_program(*self.failing, bad, "file/report", good, good[2:], status=4)
            self.assertIn("file/report", done.stderr)
            self.assertIn("FAIL ring: link-symmetry", done.stdout)
            self.assertIn("link-symmetry", (self.folder / good[2:]).read_text())

    def test_they_leave_json_alone_on_standard_output(self):
        done = self.run_program(*self.failing, "--json", "--junit", "a.xml", "--html", "a.html", status=1)
        self.assertEqual(json.loads(done.stdout)["results"][0]["status"], "fail")

    def test_none_writes_over_an_input_or_another(self):
        trace = self.write("a.txt", "push_back\n")
        self.assertIn("will not write over it", self.refusal("replay", "ring", trace, "--html", "a.txt"))
        self.assertIn("will not write over it", self.refusal("export", "ring", trace, "-o", "./a.txt"))
        self.assertEqual(trace.read_text(), "push_back\n")
        self.assertIn("a file each", self.refusal(*self.failing, "--html", "r", "--junit", "./r"))
