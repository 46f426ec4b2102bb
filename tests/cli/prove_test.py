# Not under sanitizers: its searches take ten times as long there.
"""Proofs: their counts, their traces and their limits."""

import math
import re
import shutil

from bundled_faults import FAULTS
from harness import ProgramTest, rows_of, shared_folder
from programs import DescriptorTest


def count_reachable(start, successors):
    seen, queue = {start}, [start]
    for state in queue:
        fresh = set(successors(*state)) - seen
        seen |= fresh
        queue += fresh
    return len(seen)


def stack_successors(stack, count, live):
    if count:
        yield stack, count - 1, live | {stack[count - 1]}
    for slot in live:
        yield (*stack[:count], slot, *stack[count + 1 :]), count + 1, live - {slot}


def roots_successors(cursor, lists):
    used = {slot for members in lists for slot, _ in members}
    free = [slot for slot in (*range(cursor + 1, 5), *range(1, cursor + 1)) if slot not in used]
    for index, members in enumerate(lists):
        for value in (0, 255) if free else ():
            yield free[0], (*lists[:index], ((free[0], value), *members), *lists[index + 1 :])
        for member in members:
            yield cursor, (*lists[:index], tuple(each for each in members if each != member), *lists[index + 1 :])


STACK_STATES = count_reachable(((0, 1, 2, 3), 4, frozenset()), stack_successors)


class Bundled(ProgramTest):
    def test_every_sound_small_subject_is_proved_with_the_states_that_it_should_have(self):
        expected = {
            "stack-alloc": STACK_STATES,
            "soa-roots": count_reachable((0, ((), ())), roots_successors),
            "free-used/native": math.factorial(5),
            "free-used/z80": math.factorial(5),
        }
        lines = [line.split() for line in self.run_program("list").stdout.splitlines()]
        names = [words[0] for words in lines if words[0].endswith("/small") and words[1] == "sound"]
        self.assertGreaterEqual(len(names), 16)
        for name in names:
            with self.subTest(name):
                result = self.result("prove", name)
                peak = 3 if name.startswith("first-fit") else 4
                self.assertEqual((result["status"], result["complete"], result["peak_live"]), ("pass", True, peak))
                for start, states in expected.items():
                    if name.startswith(start) and "irq" not in name:
                        self.assertEqual(result["states"], states)

    def test_no_shrinker_result_beats_a_proof(self):
        for fault, (signature, _, _) in FAULTS.items():
            with self.subTest(fault):
                small = (f"{fault}/small", "--hang-time", "0.1s")
                shrunk = self.failure("check", *small, "--seed", 1)
                shutil.rmtree(self.folder / "corpus")
                # A proof speaks only of the sizes that it is given.
                sizes = ",".join(sorted(set(re.findall(r"size=(\d+)", shrunk["trace"]))))
                proved = self.failure("prove", *small, *(("--sizes", sizes) if sizes else ()))
                self.assertEqual(proved["properties"][0], signature)
                self.assertEqual(self.failure("replay", *small, proved["file"])["properties"], proved["properties"])
                shutil.rmtree(self.folder / "corpus")
                self.assertLessEqual(proved["length"], shrunk["length"])

    def test_the_answer_is_the_same_at_any_number_of_jobs(self):
        for arguments, status in [
            (("soa-roots/65c02/spins-when-full/small",), 1),
            (("hash/native/small",), 0),
            (("soa-roots/z80", "--max-states", 5000), 3),
        ]:
            results = [self.result("prove", *arguments, "--jobs", jobs, status=status) for jobs in (1, 2, 7)]
            answers = [(each["states"], each["depth"], each["failures"]) for each in results]
            self.assertEqual(answers[1:], answers[:-1])

    def test_the_report_names_what_was_assumed(self):
        self.assertEqual(
            self.result("prove", "hash/6502/small", "--depth", 1, status=3)["assumptions"],
            ["values are 0 and $FF", "keys are 0, 1, 2, $100 and $FFFF"],
        )
        text = self.run_program("prove", "hash/native/small", "--values", "$10", "--keys", "1..2, 0x8,2").stdout
        self.assertRegex(text, r"(?s)assumed: every value is \$10\n  assumed: keys are 1, 2 and 8\n.*  proved: ")

    def test_a_limit_leaves_the_proof_incomplete_at_the_depth_covered(self):
        for limit, cause in [
            (("--depth", 2), "--depth"),
            (("--max-states", 1000), "--max-states"),
            (("--memory", "100K"), "100 KiB"),
            (("--time", "50ms"), "--time"),
        ]:
            with self.subTest(limit):
                result = self.result("prove", "soa-roots/6502", *limit, status=3)
                self.assertEqual((result["status"], result["complete"]), ("incomplete", False))
                self.assertIn(cause, result["notes"][0])
        # Eight ways to add, so 1 + 8 + (64 + 1) states within two operations.
        self.assertEqual(self.result("prove", "soa-roots/6502", "--depth", 2, status=3)["states"], 74)
        self.assertEqual(self.result("prove", "soa-roots/6502", "--max-states", 74, status=3)["depth"], 2)
        self.assertEqual(self.result("prove", "soa-roots/6502", "--max-states", 73, status=3)["depth"], 1)

    def test_limits_are_exact(self):
        self.assertTrue(self.result("prove", "free-used/native/small", "--max-states", 120)["complete"])
        self.result("prove", "free-used/native/small", "--max-states", 119, status=3)
        self.failure("prove", "stack-alloc/native/double-free", "--depth", 4)
        self.assertEqual(self.result("prove", "stack-alloc/native/double-free", "--depth", 3, status=3)["depth"], 3)

    def test_bad_flags_are_refused(self):
        for flag, value, cause in [
            ("--values", "256", "value_bits is 8"),
            ("--keys", "0x10000", "key_bits is 16"),
            ("--values", "1,x", "'x' is not a whole number"),
            ("--values", ",", "empty"),
            ("--values", "5..2", "from 5"),
            ("--keys", "0..$FFFFFFFFFFFFFFFF", "limit of 4,096"),
            ("--memory", "12", "not a size"),
            ("--memory", "9999G", "512G"),
            ("--max-states", "0", "from 1"),
        ]:
            with self.subTest(f"{flag} {value}"):
                self.assertIn(cause, self.refusal("prove", "hash/6502/small", flag, value))


class EmulatedState(DescriptorTest):
    def proof(self, status=0, **changes):
        return self.result("prove", self.describe(**changes), status=status)

    def test_the_stack_and_scratch_are_no_part_of_the_state(self):
        for cpu, hook in (("6502", "pha; php; pla; pla; inc spare"), ("z80", "push af; pop af; ld hl,spare; inc (hl)")):
            self.pool(cpu, hook)
            memory = {"zeroed": ["spare..spare"], "stack": 0xFF if cpu == "6502" else 0xC400}
            self.assertEqual(self.proof(memory={**memory, "scratch": ["spare..spare"]})["states"], STACK_STATES)
            self.assertGreater(self.proof(memory=memory)["states"], 100 * STACK_STATES)

    def test_a_variable_within_reach_of_the_stack_is_state(self):
        for cpu, hook, place in (
            ("6502", "inc $1C0; lda $1C0; cmp #7; bne on; .byte 2; on:", "$1C0..$1C0"),
            ("z80", "ld hl,spare; inc (hl); ld a,(hl); cp 7; jr nz,on; .byte 0xED, 0; on:", "spare..spare"),
        ):
            self.pool(cpu, hook)
            memory = {"zeroed": [place], "stack": 0xFF if cpu == "6502" else 0xC040}
            for more in ({}, {"writable": ["0..$FFFF"]}, {"writable": ["count..spare", place]}):
                (failure,) = self.proof(1, memory={**memory, **more})["failures"]
                # The fifth call on is refused, and counts.
                self.assertEqual((failure["properties"], failure["length"]), (["crash"], 7))

    def test_an_uninitialised_byte_is_not_a_zero(self):
        self.pool("6502", "lda #0; sta spare; plain:", "peek: ldy spare; jmp free")
        plain = {"does": "alloc", "call": "plain", "result": "a", "failed": "carry"}
        (failure,) = self.proof(1, ops={"plain": plain, "free": {"call": "peek"}})["failures"]
        self.assertEqual(failure["trace"], "a = plain\nfree node=a\n")

    def test_scratch_that_lasts_accuses_nobody(self):
        self.pool("6502", "lda #0; sta spare", "peek: ldy spare; jmp free")
        result = self.proof(ops={"free": {"call": "peek"}}, memory={"scratch": ["spare..spare"]})
        self.assertTrue(result["complete"])
        self.assertIn("'scratch'", result["notes"][0])

    def test_what_an_earlier_call_left_hides_no_fault(self):
        # Init leaves 0 there, and alloc leaves 1, which a second alloc does not survive.
        for place, memory in (("spare", {"scratch": ["spare..spare"]}), ("$1FD", {})):
            self.pool("6502", f"lda {place}; beq on; .byte 2; on: lda #1; {'sta spare' if memory else 'pha; pla'}")
            result = self.proof(1, memory={**memory, "zeroed": [f"{place}..{place}"]})
            self.assertEqual(result["failures"][0]["trace"], "alloc\nalloc\n")
            self.assertIn("'scratch'", result["notes"][0])

    def test_what_an_earlier_call_left_hides_no_shorter_failure(self):
        self.pool("6502", "lda spare; beq on; .byte 2; on: inc spare")
        memory = {"scratch": ["spare..spare"], "zeroed": ["spare..spare"]}
        (failure,) = self.proof(1, memory=memory, invariants=["live < 4"])["failures"]
        self.assertEqual((failure["properties"], failure["length"]), (["crash"], 2))

    def test_leaving_scratch_out_is_an_assumption_unless_it_was_shown_to_be_harmless(self):
        memory = {"scratch": ["spare..spare + 1"], "zeroed": ["spare..spare + 1"]}
        self.pool("6502", "lda count; sta spare")
        self.assertEqual(self.proof(memory=memory)["assumptions"], [])
        self.pool("6502", "inc spare; bne on; inc spare+1; on:")
        self.assertRegex(self.proof(memory=memory)["assumptions"][-1], r"left in 'scratch'.* up to \d+ operations hold")

    def test_noise_is_tried(self):
        self.pool("6502", "bcc on; .byte 2; on:")
        self.assertEqual(self.proof(1)["failures"][0]["trace"], "alloc noise=1\n")

    def test_a_failing_init_has_no_steps(self):
        self.pool("z80")
        (failure,) = self.proof(1, ops={"init": {"ensures": "0"}})["failures"]
        self.assertEqual((failure["properties"], failure["length"]), (["assertion"], 0))

    def test_an_operation_that_can_never_run_is_no_pass(self):
        self.pool("z80")
        self.assertIn("free never ran", self.proof(3, ops={"free": {"requires": "live > 4"}})["notes"][0])


class Cases(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.five = shared_folder("LISTCHECK_CASES") / "five"

    def test_five_nodes_have_six_factorial_states(self):
        self.assertEqual(self.result("prove", self.five / "sound.toml", "--values", 0)["states"], math.factorial(6))

    def test_every_verdict_and_shortest_length_agrees(self):
        rows = rows_of(self.five / "expected.tsv")
        self.assertTrue(rows)
        for row in rows:
            with self.subTest(row["descriptor"]):
                result = self.result("prove", self.five / row["descriptor"], status=int(row["status"] == "fail"))
                self.assertEqual(result["complete"], row["status"] == "pass")
                for failure in result["failures"]:
                    self.assertIn(failure["properties"][0], row["signature"].split("|"))
                    self.assertEqual(failure["length"], int(row["shortest"]))
