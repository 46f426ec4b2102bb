"""What the first release wrote or accepted still means the same. tests/golden/README.md lists the files."""

import json
import shutil

from harness import BUILD, LISTCHECK, ROOT, ProgramTest

GOLDEN = ROOT / "tests/golden"
PROGRAMS = {"listcheck": LISTCHECK, "golden_subjects": BUILD / "tests/golden/golden_subjects"}
FAULTY = "descriptors/two-ways/faulty.toml"

# The keys whose values do not depend on wording, the clock or the course of a search. The rest keep their types.
HELD = {"format", "seed", "subject", "status", "operation", "length", "reproduced", "faulty", "summary", "symbols"}
HELD |= {"complete", "depth", "states", "exact", "cycles", "cases", "untried", "instructions", "branches"}
HELD_IN_A_REPLAY = {"ops", "ops_by_name", "peak_live", "trace", "file"}
ONE_FOR_ONE = {"results", "failures", "subjects", "steps", "routines"}
# Which keys these have is the search's finding.
TALLIES = {"killed_by"}


def recorded(pattern):
    files = sorted((GOLDEN / "json").glob(pattern))
    assert files, pattern
    return [json.loads(file.read_text()) for file in files]


class GoldenTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.folder /= "golden"
        shutil.copytree(GOLDEN, self.folder)

    def assert_kept(self, old, new, held, path):
        key = path[-1]
        where = "/".join(map(str, path))
        self.assertIs(type(new), type(old), where)
        if key in held:
            self.assertEqual(new, old, where)
        elif key == "properties":
            self.assertEqual(new[0], old[0], where)
        elif key == "unchecked":
            self.assertLessEqual(set(old), set(new), where)
        elif key == "ops_by_name":
            self.assertEqual(list(new), list(old), where)
        elif isinstance(old, dict) and key not in TALLIES:
            for name, value in old.items():
                self.assertIn(name, new, where)
                self.assert_kept(value, new[name], held, [*path, name])
        elif isinstance(old, list):
            if key in ONE_FOR_ONE:
                self.assertEqual(len(new), len(old), where)
            for index, (was, now) in enumerate(zip(old, new)):
                self.assert_kept(was, now, held, [*path, index])

    def steps(self, record, file=None):
        """The steps of a recorded replay's file, or of another, as the sound twin of its subject runs them all."""
        program, _, subject, own_file, _ = record["command"].split()
        sound = subject.removesuffix("/wears-out").replace("faulty", "sound")
        result = self.result("replay", sound, file or own_file, "--steps", program=PROGRAMS[program])
        return [step.splitlines()[0].split(": ", 1)[1].split("  #")[0] for step in result["steps"][1:]]

    def test_each_command_gives_its_exit_status_and_keeps_the_keys_of_its_document(self):
        for record in recorded("*.json"):
            with self.subTest(record["command"]):
                self.setUp()
                program, *arguments = record["command"].split()
                done = self.run_program(*arguments, program=PROGRAMS[program], status=record["exit"])
                document = json.loads(done.stdout)
                held = HELD | HELD_IN_A_REPLAY if arguments[0] == "replay" else HELD
                self.assert_kept(record["document"], document, held, ["document"])
                for result in document.get("results", []):
                    self.assertEqual(result["ops"], sum(result["ops_by_name"].values()))

    def test_traces_are_read_as_the_same_steps(self):
        for reading in sorted(GOLDEN.glob("traces/*.read")):
            with self.subTest(reading.stem):
                (record,) = recorded(f"replay-{reading.stem}.json")
                self.assertEqual(self.steps(record), reading.read_text().splitlines())

    def test_crash_files_are_decoded_to_the_same_steps(self):
        for crash in sorted(GOLDEN.glob("crashes/*.lc1")):
            with self.subTest(crash.stem):
                (record,) = recorded(f"replay-crash-{crash.stem}.json")
                trace = crash.with_suffix(".trace")
                self.assertEqual(self.steps(record), trace.read_text().splitlines())
                self.assertEqual(self.steps(record, trace), trace.read_text().splitlines())

    def test_saved_failures_are_found_where_they_lie(self):
        for corpus in ["corpus", "corpora/apart"]:
            (saved,) = (self.folder / corpus).glob("**/faulty/ownership-*.trace")
            for command in ["check", "fuzz", "merge"]:
                with self.subTest(corpus=corpus, command=command):
                    failure = self.failure(command, FAULTY, "--cases", 0, "--corpus", corpus)
                    self.assertEqual(self.folder / failure["file"], saved)
        self.failure("check", "slots/wears-out", "--cases", 0, program=PROGRAMS["golden_subjects"])

    def test_helpers_named_sort_swap_and_reverse_are_not_operations(self):
        program = PROGRAMS["golden_subjects"]
        for result in self.results("check", "helpers", "helpers/other", "--cases", 50, program=program):
            self.assertEqual(list(result["ops_by_name"]), ["push_front", "pop_front"])
