"""What a descriptor's report says beside its verdict: what went untried, and where the blame lies."""

from programs import DescriptorTest

DOUBT = "the descriptor may be at fault"


class Gaps(DescriptorTest):
    def test_a_healthy_run_has_none(self):
        self.pool("6502")
        self.assertEqual(self.passes()["gaps"], [])

    def test_a_narrow_requires_leaves_the_pool_unfilled_in_check_and_fuzz(self):
        self.pool("6502")
        gap = "the pool was never full: at most 2 of 4 nodes were live"
        self.assertIn(gap, self.passes(ops={"alloc": {"requires": "live < 2"}})["gaps"])
        self.assertIn("warning: " + gap, self.run_program("check", "a.toml", "--cases", 12).stdout)
        fuzzed = self.result("fuzz", "a.toml", "--time", "200ms", "--jobs", 1, status=None)
        self.assertIn("the pool was never full", fuzzed["gaps"][0])

    def test_a_skipped_capacity_only_bounds_the_search(self):
        self.pool("6502")
        part = {"nodes": {"first": 2, "count": 2}, "free": None, "ops": {"alloc": {"ensures": "byte[count] >= 2"}}}
        self.fails("capacity", 3, **part)
        self.assertEqual(self.passes(skip=["capacity"], **part)["peak_live"], 2)


class Blame(DescriptorTest):
    def message(self, **changes):
        return self.failure("check", self.describe(**changes), "--seed", 1, "--cases", 50, "--jobs", 1)["message"]

    def test_a_slip_in_the_descriptor_is_named_with_its_correction(self):
        slips = {
            "'node' is passed in a, and not in {other} for free":
                lambda other: {"ops": {"free": {"set": {"a": None, other: "node"}}}},
            "'result' is a for alloc": lambda other: {"ops": {"alloc": {"result": other}}},
            "'failed' is carry for alloc": lambda _: {"ops": {"alloc": {"failed": "!carry"}}},
            "'free size' is read 5 bytes lower": lambda _: {"free": {"size": "byte[spare]"}},
            "'free entry' is read 1 byte lower": lambda _: {"free": {"entry": "byte[slots + index + 1]"}},
        }
        for cpu, other in (("6502", "y"), ("z80", "b")):
            self.pool(cpu)
            for words, changes in slips.items():
                with self.subTest(cpu=cpu, words=words):
                    message = self.message(**changes(other))
                    self.assertIn(words.format(other=other), message)
                    self.assertIn(DOUBT, message)

    def test_a_fault_in_the_code_is_not_laid_to_the_descriptor_though_it_shows_at_once(self):
        for hook in ("dec count", "inc slots", "pha", "sec;rts"):
            with self.subTest(hook):
                self.pool("6502", hook)
                self.assertNotIn(DOUBT, self.message())

    def test_a_negative_size_is_shown_as_such(self):
        self.pool("6502")
        self.assertIn("expected 4, found -1", self.message(free={"size": "byte[count] - 5"}))

    def test_steps_say_which_rows_are_the_models(self):
        self.pool("6502")
        steps = self.result("replay", self.describe(), self.write("a.trace", "alloc\n"), "--steps")["steps"]
        self.assertIn("live (from the model): 3\n    free: 0 1 2\n", steps[1])
