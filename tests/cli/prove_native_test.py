"""What a native subject's state is, and when it cannot be had. The subjects are in tests/search/prove."""

from harness import BUILD, ProgramTest


class NativeProof(ProgramTest):
    program = BUILD / "tests/search/prove/prove_subjects"

    def states(self, *arguments):
        result = self.result("prove", *arguments)
        self.assertTrue(result["complete"])
        return result["states"]

    def shortest(self, subject):
        failure = self.failure("prove", subject)
        return failure["properties"][0], failure["length"]

    def test_globals_are_state(self):
        self.assertEqual(self.states("global"), 2**3 * 5)
        self.assertEqual(self.shortest("wearing"), ("ownership", 8))
        self.assertEqual(self.shortest("thread-bound"), ("ownership", 8))

    def test_poison_is_restored_with_the_bytes_under_it(self):
        # A slot is fresh, live or poisoned, and the fresh ones are the highest.
        self.assertEqual(self.states("poisoning"), 1 + 2 + 4 + 8)
        self.assertEqual(self.shortest("poisoned"), ("crash", 5))

    def test_every_free_node_is_supplied(self):
        self.assertEqual(self.states("row", "--values", "0"), 1 + 3 + 6 + 6)
        self.assertEqual(self.failure("prove", "last-slot")["trace"], "push_back list=0 value=0 slot=2\n")

    def test_a_wide_value_has_all_its_bytes_set(self):
        self.assertEqual(self.shortest("high-byte"), ("value", 1))

    def test_values_that_the_subject_chose_are_looked_for(self):
        self.assertEqual(self.shortest("third-id"), ("result", 2))

    def test_state_out_of_reach_is_refused_with_the_reason(self):
        for subject, reason in [
            ("on-the-heap", "the adapter points into the heap"),
            ("late-heap", "a global points into the heap"),
            ("makes-its-nodes", "without handle(index)"),
        ]:
            with self.subTest(subject):
                message = self.refusal("prove", subject, "--jobs", 1)
                self.assertIn("its state cannot be captured", message)
                self.assertIn(reason, message)
