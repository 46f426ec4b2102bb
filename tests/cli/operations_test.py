# Not under sanitizers: its hundreds of searches would take many minutes there.
"""What an adapter can say of its operations. The subjects are in tests/operations, and FAULT picks their fault."""

import os
import re

from harness import BUILD, ProgramTest

SUBJECTS = BUILD / "tests/operations/operation_subjects"
QUEUES = BUILD / "tests/operations/check_queues"
REPEATABLY = ("--seed", 1, "--jobs", 1)


def having(fault):
    return {**os.environ, "FAULT": fault}


class OperationTest(ProgramTest):
    program = SUBJECTS

    def passes(self, subject, *flags, fault=""):
        result = self.result("check", subject, "--cases", 25, *REPEATABLY, *flags, env=having(fault))
        self.assertEqual(result["status"], "pass")
        return result

    def is_sound(self, subject, depth=4):
        """Every operation runs and passes, at random and then in every trace of this depth."""
        result = self.passes(subject)
        self.assertGreater(min(result["ops_by_name"].values()), 0)
        self.assertEqual(result["peak_live"], 4)
        if not subject.startswith("heap"):
            proof = self.result("prove", subject, "--depth", depth, "--jobs", 1, status=None)
            self.assertEqual(proof["failures"], [])
            self.assertTrue(proof["complete"] or proof["depth"] == depth, proof)

    def found(self, command, subject, fault, *flags):
        budget = () if command == "prove" else ("--cases", 5000)
        corpus = "-".join(map(str, ["corpus", command, fault, *flags]))
        return self.failure(command, subject, *budget, *REPEATABLY, "--corpus", corpus, *flags, env=having(fault))

    def catches(self, subject, fault, only=None, values=None, **shortest):
        """`shortest` has the length of each signature that the fault can have. Gives the trace that check found."""
        flags = ("--only", only) if only else ()
        with self.subTest(subject=subject, fault=fault, only=only):
            failure = self.found("check", subject, fault, *flags)
            signature = failure["properties"][0].replace("-", "_")
            self.assertIn((signature, failure["length"]), shortest.items(), failure["trace"])
            # The heap is out of a proof's reach.
            if not subject.startswith("heap"):
                proof = self.found("prove", subject, fault, *flags, *(("--values", values) if values else ()))
                self.assertIn(proof["properties"][0].replace("-", "_"), shortest, proof["trace"])
                self.assertEqual(proof["length"], min(shortest.values()), proof["trace"])
            return failure["trace"]

    def replay(self, subject, trace, status=0, fault=""):
        self.write("a.trace", trace)
        return self.run_program("replay", subject, "a.trace", status=status, env=having(fault))


# Only push_back allocates, so a length is the nodes that the fault needs, and one more step.
BUILT_IN_FAULTS = {
    "move_before-takes-ahead-for-beside": dict(root=4, order=5),
    "move_after-appends-to-another-list": dict(root=4),
    "swap-exchanges-values": dict(root=3, order=5),
    "splice_front-reverses": dict(root=3),
    "splice_before-goes-first": dict(root=4),
    "split-moves-one": dict(root=3),
    "swap_lists-skips-empty": dict(root=2),
    "reverse-turns-only-the-ends": dict(order=5),
    "sort-is-unstable": dict(root=3, order=5),
    "remove_after-wraps": dict(root=3),
    "remove_after-gives-at": dict(result=3),
    "set_value-writes-the-first": dict(value=3),
    "iterate-stops-early": dict(result=2),
    "iterate-goes-backward": dict(result=3),
    "nothing-moves-its-node": dict(root=3),
    "remove-gives-the-next": dict(result=3),
}


class BuiltIns(OperationTest):
    def test_sound_lists_pass(self):
        for subject in ("linear", "ring", "array"):
            with self.subTest(subject):
                self.is_sound(subject)

    def test_each_fault_in_linked_lists_is_caught_at_its_shortest(self):
        for subject in ("linear", "ring"):
            for fault, shortest in BUILT_IN_FAULTS.items():
                self.catches(subject, fault, **shortest)

    def test_each_fault_in_an_array_is_caught_at_its_shortest(self):
        for fault, shortest in BUILT_IN_FAULTS.items():
            self.catches("array", fault, **({"order": shortest["root"]} if "root" in shortest else shortest))

    def test_a_pool_is_iterated_in_any_order_and_its_results_are_checked(self):
        # It starts with one node.
        self.is_sound("pool", depth=8)
        self.catches("pool", "iterate-visits-the-free", result=1)
        self.catches("pool", "iterate-misses-the-highest", result=4)
        self.catches("pool", "nothing-frees", ownership=1)
        self.catches("pool", "free-gives-another", result=1)

    def test_ties_may_fall_either_way_but_nothing_else_may(self):
        self.is_sound("any-ties")
        self.catches("any-ties", "sort-ascends", root=3)
        for only in ("insert_sorted", "insert_quietly"):
            self.catches("any-ties", "insert_sorted-ascends", only, root=2, order=4)


class AtTheCapacity(OperationTest):
    """Four nodes fill each subject, so the fifth insertion is the first at the capacity."""

    WITH_AND_WITHOUT_A_RESULT = ("push_back", "push_quietly", "try_sorted")

    def test_sound_subjects_pass(self):
        for subject in ("refuse", "grow", "drop-front", "drop-back", "drop-any", "heap-drop-front", "heap-drop-any"):
            with self.subTest(subject):
                self.is_sound(subject, depth=5)
        self.is_sound("map-drop-any", depth=5)

    def test_one_that_should_refuse_may_not_drop(self):
        for only in self.WITH_AND_WITHOUT_A_RESULT:
            self.catches("refuse", "drops", only, capacity=5)

    def test_one_that_grows_may_not_refuse(self):
        for only in self.WITH_AND_WITHOUT_A_RESULT:
            self.catches("grow", "refuses-early", only, capacity=4)

    def test_an_end_is_dropped_from_the_list_of_the_insertion(self):
        for fault in ("refuses", "drops-the-other-end", "drops-from-another-list"):
            self.catches("heap-drop-front", fault, capacity=5)
            for subject, only in (("drop-front", "push_back"), ("drop-back", "push_quietly")):
                self.catches(subject, fault, only, capacity=5)

    def test_a_wrong_size_alone_breaks_count(self):
        self.catches("drop-front", "counts-the-dropped", count=5)

    def test_exactly_one_node_of_any_is_dropped(self):
        for fault in ("refuses", "drops-two"):
            for only in self.WITH_AND_WITHOUT_A_RESULT:
                self.catches("drop-any", fault, only, capacity=5)
            for only in ("insert", "insert_quietly"):
                self.catches("map-drop-any", fault, only, capacity=5)
            self.catches("heap-drop-any", fault, capacity=5)
            self.catches("pool", fault, capacity=4)

    def test_a_present_key_drops_nothing(self):
        self.catches("map-drop-any", "drops-for-a-present-key", "insert", root=5, order=5)


class Adoption(OperationTest):
    def test_the_model_begins_with_what_init_leaves(self):
        for subject, leak in (("adopt", "ownership"), ("heap-adopt", "count")):
            self.is_sound(subject)
            self.assertEqual(self.catches(subject, "leaks-an-adopted-node", **{leak: 1}), "remove node=@1\n")
            trace = self.catches(subject, "misses-an-adopted-value", values="9", result=1)
            self.assertEqual(trace, "find list=0 value=9\n")

    def test_malformed_lists_break_their_property_before_any_step(self):
        for subject, fault, signature in [
            ("adopt", "cycle", "order"),
            ("adopt", "wrong-prev", "link_symmetry"),
            ("adopt", "wrong-tail", "root"),
            ("adopt", "wrong-size", "count"),
            ("adopt", "shared-node", "root"),
            ("adopt", "lost-node", "ownership"),
            ("heap-adopt", "cycle", "order"),
            ("heap-adopt", "shared-node", "root"),
            ("heap-adopt", "lost-node", "count"),
        ]:
            self.catches(subject, f"starts-with-a-{fault}", **{signature: 0})

    def test_a_place_that_names_no_node_is_refused_with_its_line(self):
        for subject, step, cause in [
            ("adopt", "remove node=@2", "init leaves that place in the pool free"),
            ("adopt", "remove node=@4", "must be from 0 to 3"),
            ("adopt", "remove node=@", "needs a number"),
            ("pool", "free node=@0", "init leaves that place in the pool free"),
            ("linear", "remove node=@0", "names no node"),
        ]:
            with self.subTest(subject=subject, step=step):
                message = self.replay(subject, f"# a remark\n{step}\n", status=2).stderr
                self.assertRegex(message, f"a.trace:2: .*{cause}")


class Payloads(OperationTest):
    def test_a_change_to_a_live_node_breaks_value(self):
        for subject in ("effects", "heap-effects", "intrusive"):
            self.catches(subject, "scribbles-on-the-next", "push_back,remove", value=3)

    def test_nodes_that_an_effect_makes_are_filled(self):
        self.catches("effects", "scribbles-on-the-next", "push_pair,remove", value=2)

    def test_adopted_nodes_are_filled(self):
        self.catches("adopt", "scribbles-on-the-next", "remove", value=1)
        self.catches("pool", "clears-too-much", value=1)


class Misuse(OperationTest):
    def test_inserting_a_live_node_must_change_nothing(self):
        trace = self.catches("intrusive", "moves-a-live-node", "push_back", root=3)
        self.assertRegex(trace, r"slot=\d\n$")

    def test_ensures_failed_holds_after_misuse_and_after_a_refusal(self):
        self.catches("intrusive", "hides-misuse", assertion=2)
        self.catches("intrusive", "hides-an-empty-list", assertion=1)


class Effects(OperationTest):
    def test_sound_subjects_pass(self):
        for subject in ("effects", "heap-effects", "intrusive", "asking"):
            with self.subTest(subject):
                self.is_sound(subject, depth=3)

    def test_nodes_are_dropped_moved_and_revalued(self):
        for subject in ("effects", "heap-effects", "intrusive"):
            self.catches(subject, "drop_odd-stops-at-one", "push_back,drop_odd", root=3, order=5)
            self.catches(subject, "raise-saturates", "push_back,raise", value=2)
            self.catches(subject, "move_range-leaves-the-last", "push_back,move_range", root=3)
        self.catches("pool", "solo-spares-the-lowest", ownership=2)

    def test_a_dropped_node_must_be_freed(self):
        self.catches("effects", "drop_odd-leaks", ownership=2)
        self.catches("heap-effects", "drop_odd-leaks", count=2)

    def test_nodes_are_added(self):
        for subject in ("effects", "heap-effects"):
            self.catches(subject, "push_middle-rounds-up", "push_middle", root=2, order=4)
            self.catches(subject, "renew-forgets-the-value", value=2)
        self.catches("effects", "push_pair-pushes-one", root=1)
        self.catches("heap-effects", "push_pair-pushes-one", order=1)
        self.catches("intrusive", "replace-appends", "push_back,replace", root=3)

    def test_a_trace_names_each_node_of_a_step(self):
        for subject in ("effects", "heap-effects", "intrusive"):
            trace = self.catches(subject, "keeps-the-second-of-a-pair", root=2, order=3)
            self.assertRegex(trace, r"^a = push_pair .*\n(.*\n)?remove node=a\.2\n$")
            self.replay(subject, trace)
            self.replay(subject, trace, status=1, fault="keeps-the-second-of-a-pair")

    def test_a_walk_may_add_and_remove_nodes(self):
        for subject in ("effects", "heap-effects"):
            self.catches(subject, "walk-skips-after-a-removal", "push_back,walk", root=3, order=3, result=3)
            self.catches(subject, "halve-misses-what-it-adds", result=2)


class OwnOperations(OperationTest):
    def test_a_number_shrinks_toward_its_least(self):
        trace = self.catches("asking", "append-heeds-the-hint", root=2)
        self.assertRegex(trace, r"\nappend list=\d value=0 hint=1\n$")
        # With three nodes, -3 turns all the way round.
        self.assertIn(" by=-2\n", self.catches("asking", "rotate-ignores-the-sign", "push_back,rotate", root=4))

    def test_a_number_outside_its_range_is_refused_with_its_line(self):
        for by in (-4, 4):
            message = self.replay("asking", f"rotate by=-3\nrotate by={by}\n", status=2).stderr
            self.assertIn(f"a.trace:2: by is {by}, but must be from -3 to 3", message)

    def test_functions_with_one_meaning_are_told_apart(self):
        self.passes("asking", "--except", "append", fault="append-heeds-the-hint")

    def test_a_precondition_keeps_out_what_it_names_and_no_more(self):
        self.catches("asking", "pop_second-is-unguarded", crash=2)
        self.catches("asking", "pop_second-pops-the-last", "push_back,pop_second", root=4)
        self.assertIn("what it requires is false", self.replay("asking", "a = push_back\npop_second at=a\n").stdout)

    def test_an_answer_of_each_kind_is_checked(self):
        self.catches("asking", "holds-misses-the-last", result=2)
        self.catches("asking", "balance-has-no-sign", result=2)
        self.catches("asking", "second-gives-the-last", result=2)
        self.catches("asking", "backward-goes-forward", result=3)

    def test_the_model_keeps_state_of_its_own(self):
        self.assertEqual(self.catches("asking", "tick-never-counts", "tick", result=3), "repeat 3 tick\n")
        self.catches("asking", "newest-is-set-once", result=3)
        self.assertTrue(self.result("prove", "asking", "--only", "tick", "--jobs", 1)["complete"])


class Queues(OperationTest):
    program = QUEUES
    FAULT = "turn-takes-the-old-first-for-last"
    # It shows once the first job is not also the last to be turned.
    TRACE = "repeat 3 push_back list=0 value=0\nturn list=0 by=2\n"

    def test_the_sound_queues_pass(self):
        self.is_sound("queues")
        self.assertEqual(self.result("fuzz", "queues", "--cases", 200, *REPEATABLY)["status"], "pass")

    def test_each_search_finds_the_shortest_trace(self):
        for command in ("check", "fuzz", "prove"):
            with self.subTest(command):
                failure = self.found(command, "queues", self.FAULT, *(("--cases", 300) if command == "fuzz" else ()))
                self.assertEqual((failure["properties"][0], failure["trace"]), ("root", self.TRACE))

    def test_the_failure_is_drawn_and_exported(self):
        self.write("a.trace", self.TRACE)
        arguments = ("replay", "queues", "a.trace", "--html", "a.html")
        text = self.run_program(*arguments, status=1, env=having(self.FAULT)).stdout
        self.assertIn("root at step 4, turn", text)
        self.assertRegex(text, r"expected +head -> \[#2\] -> \[#0\] -> \[#1\] -> null +tail=#1\n +found .*tail=#0\n")
        self.assertIn("turn list=0 by=2", (self.folder / "a.html").read_text())
        self.assertIn("turn list=0 by=2", self.run_program("export", "queues", "a.trace").stdout)


class Mistakes(OperationTest):
    program = QUEUES

    def refused(self, fault, *arguments):
        """Gives the line of the adapter that the message names, and the rest of the message."""
        message = self.run_program(*arguments, status=2, env=having(fault)).stderr
        place = re.search(r"(\S+queues_subject\.cpp):(\d+): (.*)", message)
        self.assertTrue(place, message)
        self.assertEqual([path for path in self.folder.glob("corpus/**/*") if path.is_file()], [])
        return (BUILD / place[1]).read_text().splitlines()[int(place[2]) - 1], place[3]

    def test_whatever_goes_wrong_in_an_effect_is_the_mistake_of_the_adapter(self):
        self.write("a.trace", "push_back\npush_back\nidle\n")
        commands = (("check", "--cases", 500), ("fuzz", "--cases", 500), ("prove",), ("replay", "a.trace"))
        for fault, cause in {
            "throws": "effect of 'idle' threw: out of luck",
            "throws-a-number": "threw an exception",
            "throws-in-when": "precondition of 'idle' threw: out of luck",
            "crashes": "crashed",
            "exits": "did not return",
            "hangs": "did not return",
            "shares-a-node": "in another list too",
            "repeats-a-node": "there twice",
            "adds-null": "a null node",
            "names-no-list": "there is no list 2",
        }.items():
            for command, *more in commands:
                with self.subTest(fault=fault, command=command):
                    line, text = self.refused(fault, command, "mistaken", *more, "--hang-time", "0.2s", *REPEATABLY)
                    self.assertIn('ops.add("idle"', line)
                    self.assertRegex(text, f"^the adapter's mistake: .*{cause}")

    def test_a_bad_range_or_name_is_refused_with_its_line(self):
        self.passes("mistaken")
        for fault, cause in {
            "empty-range": "gives 'by' an empty range",
            "built-in-variable": "calls a variable 'value', as a built-in one is",
            "spaced-variable": "a trace cannot spell 'how long'",
            "one-name-for-two": "takes two things called 'list'",
            "no-first-list": "takes another_list with no list before it",
            "spaced-name": "a trace cannot spell 'wait here'",
            "reserved-name": "has a name that traces use otherwise",
            "added-twice": "'idle' is added twice",
            "no-node-to-misuse": "cannot tolerate Misuse::null",
        }.items():
            with self.subTest(fault):
                line, text = self.refused(fault, "check", "mistaken", "--corpus", "unused")
                self.assertIn(f'"{fault}"', line)
                self.assertIn(cause, text)
