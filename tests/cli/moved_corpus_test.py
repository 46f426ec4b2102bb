"""Saved failures follow a descriptor whose folder changes its name or its place."""

from two_ways import BRIEF, FAULT, TwoWaysTest


class MovedCorpus(TwoWaysTest):
    def expect_found(self, descriptor, corpus):
        for command in ("check", "fuzz", "merge"):
            result = self.result(command, descriptor, "--corpus", corpus, "--cases", 0, status=1)
            self.assertEqual((result["replayed"], result["failures"][0]["operation"]), (1, "drop"))

    def test_a_failure_is_found_after_its_checkout_is_renamed_or_moved(self):
        for corpus in ("{}/corpus", "{}/tests/corpus", "{}/a/b/corpus", "corpus", "shared/corpus"):
            for new in ("new", "attic/new"):
                with self.subTest(corpus=corpus, new=new):
                    self.setUp()
                    self.copy_pool("old")
                    self.failure("shrink", "old/faulty.toml", "old/fault.trace", "--corpus", corpus.format("old"))
                    (self.folder / "attic").mkdir()
                    (self.folder / "old").rename(self.folder / new)
                    self.expect_found(f"{new}/faulty.toml", corpus.format(new))

    def test_a_corpus_within_the_checkout_does_not_hold_the_checkouts_name(self):
        self.copy_pool("game")
        failure = self.failure("shrink", "game/faulty.toml", "game/fault.trace", "--corpus", "game/tests/corpus")
        self.assertRegex(failure["file"], "^game/tests/corpus/_up/faulty/")

    def test_a_folder_that_holds_the_name_of_another_copy_is_read_and_left_alone(self):
        for name in ("game", "copy"):
            self.copy_pool(name)
        self.write("copy/tests/corpus/game/faulty/own.trace", FAULT)
        before = self.contents("copy/tests/corpus/game")
        self.failure("check", "copy/faulty.toml", "--corpus", "copy/tests/corpus", "--cases", 0)
        self.failure("merge", "game/faulty.toml", "--corpus", "game/tests/corpus", "--from", "copy/tests/corpus")
        self.assertEqual(self.contents("copy/tests/corpus/game"), before)

    def test_merge_deletes_nothing_from_a_former_folder(self):
        self.copy_pool("old")
        for seed in (1, 2):
            self.run_program("fuzz", "old/sound.toml", "--cases", 200, "--seed", seed, "--jobs", 1)
        (self.folder / "old").rename(self.folder / "new")
        before = self.contents("corpus/old")
        self.assertEqual(self.result("merge", "new/sound.toml")["replayed"], len(before))
        self.assertEqual(self.contents("corpus/old"), before)
        self.assertEqual(self.result("check", "new/sound.toml", *BRIEF)["replayed"], len(before))

    def test_descriptors_of_one_name_keep_their_own_traces(self):
        for name in ("ships", "shots"):
            self.copy_pool(name)
        for corpus in ("corpus", "shared/corpus"):
            self.failure("shrink", "ships/faulty.toml", "ships/fault.trace", "--corpus", corpus)
            result = self.result("check", "shots/faulty.toml", "--corpus", corpus, "--cases", 0, status=3)
            self.assertEqual(result["replayed"], 0)

    def test_a_pass_says_how_many_saved_traces_were_replayed(self):
        self.copy_pool()
        self.assertIn("replayed: 0 saved traces", self.run_program("check", "sound.toml", *BRIEF).stdout)
        self.write("corpus/sound/one.trace", FAULT)
        self.write("corpus/sound/two.trace", "take\n")
        self.write("corpus/sound/damaged.trace", "tkae\n")
        for command in ("check", "mutate", "fuzz"):
            self.assertIn("replayed: 2 saved traces", self.run_program(command, "sound.toml", *BRIEF).stdout)
