import json
import shutil

from harness import ROOT, ProgramTest


class Mutate(ProgramTest):
    def test_nine_in_ten_mutants_of_every_sound_assembly_subject_are_killed_within_a_minute(self):
        subjects = json.loads(self.run_program("list", "--json").stdout)["subjects"]
        names = [each["name"] for each in subjects if not each["faulty"] and "/native" not in each["name"]]
        self.assertTrue(names)
        shutil.copytree(ROOT / "corpus", self.folder / "corpus")
        for name in names:
            with self.subTest(name):
                result = self.result("mutate", name, "--seed", 1)
                print(f"{name}: {result['killed']} of {result['mutants']} in {result['seconds']:.1f} s")
                self.assertGreaterEqual(result["killed"], 0.9 * result["mutants"])
                self.assertLess(result["seconds"], 60)
