# Not under sanitizers: its hundreds of searches would take many minutes there.
"""Native sequences, tables and allocators. The subjects are in tests/nodeless, and FAULT picks their fault."""

import os

from harness import BUILD, ProgramTest

REPEATABLY = ("--seed", 1, "--jobs", 1)


def having(fault):
    return {**os.environ, "FAULT": fault}


class NodelessTest(ProgramTest):
    program = BUILD / "tests/nodeless/value_subjects"

    def is_sound(self, subject, depth=3):
        """Every operation runs and passes, at random and then in every trace of this depth."""
        with self.subTest(subject):
            result = self.result("check", subject, "--cases", 20, *REPEATABLY)
            self.assertEqual((result["status"], result["gaps"]), ("pass", []))
            self.assertGreater(min(result["ops_by_name"].values()), 0)
            proof = self.result("prove", subject, "--depth", depth, "--jobs", 1, status=None)
            self.assertEqual(proof["failures"], [])
            self.assertTrue(proof["complete"] or proof["depth"] == depth, proof)
            return result

    def catches(self, subject, faults, *flags, command="check"):
        """`faults` has each one's signature, or several with '|' between them, and its shortest length."""
        for fault, (signatures, length) in faults.items():
            with self.subTest(subject=subject, fault=fault):
                budget = () if command == "prove" else ("--cases", 20_000)
                corpus = ("--corpus", "-".join(["corpus", command, subject, fault]))
                failure = self.failure(command, subject, *budget, *REPEATABLY, *corpus, *flags, env=having(fault))
                self.assertIn(failure["properties"][0], signatures.split("|"), failure)
                self.assertEqual(failure["length"], length, failure)


class Sequences(NodelessTest):
    def test_sound_ones_pass(self):
        for subject in ("packed", "packed-grow", "packed-drop-front", "packed-drop-back", "packed-drop-any",
                        "packed-unread", "max-heap", "bag"):
            self.is_sound(subject)

    def test_each_operation_has_a_twin_that_is_caught_at_its_shortest(self):
        self.catches("packed", {
            "keeps-32-bits": ("order", 1), "fills-the-gap-from-the-end": ("order", 4), "gives-the-next": ("result", 3),
            "gets-the-first": ("result", 3), "sets-the-first": ("order", 3), "finds-the-last": ("result", 3),
            "skips-after-removing": ("count", 3), "clears-all-but-one": ("count", 2), "reverses-the-rest": ("order", 3),
            "compares-signed": ("order", 2), "doubles-the-first": ("order", 3),
        })

    def test_what_happens_at_the_capacity_must_be_what_is_said(self):
        self.catches("packed", {"refuses-early": ("capacity", 5), "drops": ("capacity", 6), "miscounts-when-full": ("count", 5)})
        for subject in ("packed-drop-front", "packed-drop-back"):
            self.catches(subject, {"drops-the-other-end": ("capacity", 6)})
        self.catches("packed-drop-any", {"drops-two": ("capacity|count", 6)})

    def test_answers_alone_show_a_fault_one_step_later(self):
        self.catches("packed-unread", {"keeps-32-bits": ("result", 2), "clears-all-but-one": ("result", 3),
                                       "sets-the-first": ("result", 4)})

    def test_in_any_order_the_values_still_count(self):
        self.catches("max-heap", {"loses-the-last": ("order", 4), "ignores-the-right-child": ("order", 6)})
        self.catches("bag", {"gives-the-next": ("result", 4)})

    def test_values_are_chosen_again_where_deleting_a_step_would_upset_their_order(self):
        for seed in range(1, 5):
            failure = self.failure("check", "timers", "--seed", seed, "--jobs", 1, "--corpus", f"corpus-{seed}")
            self.assertEqual(failure["length"], 7, failure)

    def test_a_proof_tries_every_position(self):
        self.catches("packed", {"gets-the-first": ("result", 3), "doubles-the-first": ("order", 3)}, command="prove")

    def test_a_position_past_the_end_is_skipped(self):
        done = self.run_program("replay", "packed", self.write("a.trace", "push_back\nget position=1\n"), status=None)
        self.assertIn("step 2 was skipped: the position is past the end", " ".join(done.stdout.split()))

    def test_a_position_in_any_order_needs_item(self):
        self.assertRegex(self.refusal("check", "bag", env=having("takes-a-position")), r"sequences\.cpp:\d+: 'peek' .*only 'item'")


class Tables(NodelessTest):
    def test_sound_ones_pass(self):
        for subject in ("table", "table-keys", "table-unread", "table-drop-any"):
            self.is_sound(subject)

    def test_each_twin_is_caught_at_its_shortest(self):
        self.catches("table", {
            "compares-32-bits": ("result|ownership", 2), "keeps-the-old-value": ("value", 2), "miscounts": ("count", 2),
            "leaves-a-gap": ("result|ownership", 4), "copies-back": ("ownership", 3), "says-yes-when-full": ("capacity", 7),
            "grows-without-moving": ("result|ownership", 5), "bumps-from-one": ("value", 1),
        })
        self.catches("table-drop-any", {"drops-two": ("capacity", 7)})

    def test_answers_alone_show_a_fault_one_step_later(self):
        self.catches("table-unread", {"keeps-the-old-value": ("result", 3), "copies-back": ("result", 5)})
        self.catches("table-keys", {"keeps-the-old-value": ("result", 3)})


class Allocators(NodelessTest):
    program = BUILD / "tests/nodeless/arena_subjects"

    def test_filling_upsets_no_allocator_that_poisons(self):
        self.is_sound("granules")
        self.is_sound("bump", depth=6)

    def test_each_twin_is_caught_at_its_shortest(self):
        self.catches("granules", {
            "rounding-wraps": ("ownership", 1), "joins-the-parts": ("ownership", 1), "misaligns": ("result", 1),
            "rounds-down-by-one": ("ownership", 1), "scribbles-below": ("value", 3), "copies-one-short": ("value", 3),
            "frees-when-refusing": ("ownership", 3), "frees-one-granule": ("capacity", 4),
        })
        self.catches("bump", {"keeps-a-byte": ("capacity", 3)})

    def test_fuzzing_and_proving_find_them_too(self):
        for command in ("fuzz", "prove"):
            self.catches("granules", {"scribbles-below": ("value", 3)}, command=command)

    def test_a_name_survives_resizing(self):
        trace = self.write("a.trace", "a = get size=8\nget size=8\nresize node=a size=16\nget size=99\nput node=a\nput node=null\n")
        self.assertEqual(self.result("replay", "granules", trace)["ops"], 6)

    def test_a_promise_beyond_the_arena_is_the_mistake_of_the_adapter(self):
        self.assertIn("'largest' is 48, but the longest part of the arena has only 40 bytes",
                      self.refusal("check", "granules", env=having("describes-too-little")))
