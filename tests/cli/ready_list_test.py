# Not under sanitizers: the example has its own.
"""The ready list's faulty twin, which only the model's own cursor can tell from the sound one."""

from harness import BUILD, ProgramTest

UNFAIR = "ready-list/unfair"


class ReadyList(ProgramTest):
    program = BUILD / "examples/ready-list/check_ready_list"

    def test_a_cursor_moved_the_wrong_way_is_caught_in_five_steps(self):
        for seed in (1, 2, 3):
            with self.subTest(seed=seed):
                self.setUp()
                failure = self.failure("check", UNFAIR, "--seed", seed, "--cases", 200, "--jobs", 1)
                self.assertEqual(failure["length"], 5)
