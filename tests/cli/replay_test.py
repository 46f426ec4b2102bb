from harness import ProgramTest

SOUND = "soa-roots/native"


class Replay(ProgramTest):
    def test_steps_shows_the_lists_after_each_operation(self):
        trace = self.write("t.trace", "a = push_front value=65\npush_front value=66\nremove node=a\n")
        lines = self.run_program("replay", SOUND, trace, "--steps").stdout.splitlines()
        self.assertEqual([line.strip() for line in lines if "list 0:" in line],
                         ["list 0: 1=65", "list 0: 2=66 1=65", "list 0: 2=66"])

    def test_a_step_that_does_not_apply_is_skipped_and_named(self):
        self.write("t.trace", "a = push_front\n\nremove list=1 node=a\n")
        result = self.result("replay", SOUND, "t.trace")
        self.assertEqual(result["ops"], 1)
        self.assertEqual(result["notes"], ["t.trace:3: step 2 was skipped: the subject does not tolerate the wrong list"])

    def test_a_name_whose_slot_was_reused_is_skipped(self):
        self.write("t.trace", "a = alloc\nfree node=a\nalloc\nfree node=a\n")
        self.assertIn("slot reused", self.result("replay", "stack-alloc/native/double-free", "t.trace")["notes"][0])

    def test_a_trace_of_800000_operations_replays_whole(self):
        self.write("long.trace", "".join(f"n{i} = push_front\nremove node=n{i}\n" for i in range(400_000)))
        self.assertEqual(self.result("replay", SOUND, "long.trace")["ops"], 800_000)

    def test_an_empty_trace_is_remarked_on(self):
        self.write("t.trace", "")
        notes = self.result("replay", SOUND, "t.trace")["notes"]
        self.assertEqual(notes, ["t.trace has no operations, so only init ran"])

    def test_replay_saves_nothing(self):
        self.write("t.trace", "repeat 200 alloc")
        failure = self.failure("replay", "stack-alloc/native/zero-when-empty", "t.trace")
        self.assertEqual((failure["length"], failure["file"]), (129, "t.trace"))
        self.assertFalse((self.folder / "corpus").exists())


class Shrink(ProgramTest):
    def test_a_long_failing_trace_is_minimised_and_saved_beside_the_original(self):
        text = "x = alloc\nfree node=x\n" * 500 + "repeat 9 alloc\na = alloc\nfree node=a\nfree node=a\nalloc\n"
        original = self.write("t.trace", text)
        failure = self.failure("shrink", "stack-alloc/native/double-free", original)
        self.assertEqual((failure["properties"], failure["length"]), (["ownership"], 4))
        self.assertEqual((self.folder / failure["file"]).read_text(), failure["trace"])
        self.assertEqual(original.read_text(), text)

    def test_a_trace_that_holds_has_nothing_to_shrink(self):
        self.assertIn("nothing to shrink", self.result("shrink", SOUND, self.write("t.trace", "push_front"))["notes"][0])
