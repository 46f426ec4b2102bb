# Not under sanitizers: its searches take ten times as long there.
"""The operations that relink, and the keys that go with them, on a 6502 program that is sound and on its faulty twins."""

from compiled import CC65, CompiledTest, call, gives
from programs import merged, tool

MOVE, SWAP, SPLICE, SPLIT, TRADE, REVERSE, SORT, CUT, SET, MARKS, UNSTABLE, NTH, DROP, LOOP, MISCOUNT = range(1, 16)
POLICIES = {"drop-front": 1, "drop-back": 2, "drop-any": 3}
ADDING = {"push_back": 0, "push_front": 1, "insert_sorted": 2}
SILENT = {name: {"result": None} for name in ADDING}

LISTS = {
    **CC65,
    "nodes": {"first": 1, "count": 5, "payload": "_colour + node",
              **{field: f"byte[_{field} + node]" for field in ("next", "prev", "value")}},
    "lists": {"count": 2, **{field: f"byte[_{field} + list]" for field in ("head", "tail", "size")}},
    "free": {"kind": "list", "head": "byte[_spare]"},
    "ops": {
        "init": call("init"),
        **{name: gives("add", "list", "value", where) for name, where in ADDING.items()},
        "remove": gives("erase", "list", "node"),
        "remove_after": gives("erase_after", "list", "at"),
        "move_before": call("move", "node", "from", "list", "at", 0),
        "move_after": call("move", "node", "from", "list", "at", 1),
        "swap": call("swap", "node", "from", "list", "at"),
        "splice_front": call("splice_front", "from", "list"),
        "splice_before": call("splice_before", "from", "list", "at"),
        "split": call("split", "node", "from", "list"),
        "swap_lists": call("trade", "from", "list"),
        "reverse": call("reverse", "list"),
        "sort": call("sort", "list"),
        "set_value": call("set_value", "node", "value"),
        "left": {"does": "nothing", "vars": {"by": "-2..6"},
                 "steps": [{"set": {"byte[_argument]": "by + 2"}}, {**call("count_after", "list"), "returns": "u8"}],
                 "ensures": "returned == (length > by ? length - by : 0)"},
        "draw": {"does": "nothing", **call("frame", "list"), "until": "_main_loop", "ensures": "byte[_argument] == length"},
    },
}


def told(ops=None, **settings):
    return {"init": {"set": {f"byte[_{name}]": number for name, number in settings.items()}}, **(ops or {})}


def only(*names):
    return {name: None for name in LISTS["ops"] if name not in ("init", "push_back", *names)}


class RelinkingTest(CompiledTest):
    source = "relinking.c"
    descriptor = LISTS

    def is_refused(self, cause, key, **changes):
        """With the line of that key."""
        name = self.describe(**changes)
        lines = (self.folder / name).read_text().splitlines()
        line = 1 + next(index for index, text in enumerate(lines) if text.startswith(f'"{key}"'))
        self.assertRegex(self.refusal("check", name), rf"a\.toml:{line}: .*{cause}")


class Operations(RelinkingTest):
    def test_every_operation_holds(self):
        result = self.passes()
        self.assertEqual([name for name, count in result["ops_by_name"].items() if not count], [])
        self.assertEqual(result["gaps"], [])

    def test_each_faulty_twin_is_caught_at_its_shortest(self):
        for fault, name, signature, length in [
            (MOVE, "move_before", "root", 3), (MOVE, "move_after", "root", 3), (SWAP, "swap", "root", 3),
            (SPLICE, "splice_front", "root", 3), (SPLICE, "splice_before", "root", 3), (SPLIT, "split", "root", 2),
            (TRADE, "swap_lists", "root", 2), (REVERSE, "reverse", "root", 3), (SORT, "sort", "root", 3),
            (UNSTABLE, "sort", "root", 3), (CUT, "remove_after", "result", 3), (SET, "set_value", "value", 2),
            (NTH, "left", "assertion", 1),
        ]:
            with self.subTest(name=name, fault=fault):
                self.fails(signature, length, ops=told(only(name), fault=fault))

    def test_a_result_of_remove_must_be_the_node(self):
        self.fails("result", 2, ops={"remove": {"result": "returned + 1"}})

    def test_ties_may_fall_either_way_where_that_is_said(self):
        self.passes(lists={"ties": "any"}, ops=told(fault=UNSTABLE))
        self.fails("root", 3, lists={"ties": "any"}, ops=told(fault=SORT))

    def test_a_proof_tries_them_all(self):
        name = self.describe(ops=told(only("swap", "left"), fault=SWAP))
        self.assertEqual(self.failure("prove", name, "--values", 0)["length"], 3)
        name = self.describe(ops=told(only("left"), fault=NTH))
        self.assertEqual(self.failure("prove", name)["trace"], "left list=0 by=-1\n")

    def test_a_handler_may_run_them(self):
        handler = {"runs": ["swap", "push_back", "remove"]}
        self.result("check", self.describe(interrupt=handler, ops=only("swap", "remove")), "--cases", 1, "--seed", 1)
        self.fails("interrupt", interrupt={"runs": ["swap"]}, ops=told(only("swap"), unmasked=1))


class Variables(RelinkingTest):
    def test_a_trace_writes_them_and_an_omitted_one_is_the_lower_bound(self):
        name = self.describe(ops=told(fault=NTH))
        self.result("replay", name, self.write("a.trace", "left\nleft by=6"))
        self.assertIn("by=-1", self.failure("replay", name, self.write("b.trace", "left BY = -1"))["message"])
        self.assertIn("c.trace:1: by is 7", self.refusal("replay", name, self.write("c.trace", "left by=7")))

    def test_a_bad_one_is_refused_with_its_line(self):
        for variables, cause in [({"by": "6..5"}, "is empty"), ({"by": "0..$100000000"}, "too wide"),
                                 ({"by": "6"}, "needs a range"), ({"Node": "0..1"}, "name of a built-in"),
                                 ({"x": "0..1"}, "name of a built-in"), ({"a b": "0..1"}, "cannot spell"),
                                 ({name: "0..1" for name in "bcde"}, "limit of 4")]:
            with self.subTest(variables):
                self.is_refused(cause, "vars", ops={"left": {"vars": variables}})

    def test_does_wins_over_the_name(self):
        result = self.passes(ops={"sort": {"does": "reverse", **call("reverse", "list")}})
        self.assertGreater(result["ops_by_name"]["sort"], 0)


class Steps(RelinkingTest):
    def test_a_call_without_its_until_never_ends(self):
        self.fails("termination", 1, ops={"draw": {"until": None}})

    def test_a_step_without_a_call_sets_only_memory(self):
        self.is_refused("only writes memory", "steps", ops={"left": {"steps": [{"set": {"x": 1}}]}})

    def test_the_exported_driver_takes_over_again_and_fills_the_payloads(self):
        trace = self.write("a.trace", "push_back\ndraw\nleft by=1\n")
        self.run_program("export", self.describe(), trace, "-o", "driver.s")
        tool(self.folder, "ca65", "-o", "driver.o", "driver.s")
        self.assertRegex((self.folder / "driver.s").read_text(), r"(?s)step 1.*_colour\+1.*step 2.*_main_loop.*_frame.*_main_loop")


class Payloads(RelinkingTest):
    def test_a_change_breaks_value_and_names_the_writer(self):
        failure = self.fails("value", 2, "the payload of node 1 changed", ops=told(fault=MARKS))
        self.assertIn("_set_value", str(failure))
        self.passes(nodes={"payload": None}, ops=told(fault=MARKS))

    def test_one_over_a_field_or_another_node_is_refused(self):
        self.is_refused("which 'value' has already", "payload", nodes={"payload": "_value + node"})
        self.is_refused("which 'payload' has already", "payload", nodes={"payload": "_colour + node.._colour + node + 1"})


class FullPools(RelinkingTest):
    def test_each_policy_holds_with_and_without_a_result(self):
        for policy, number in POLICIES.items():
            for ops in ({}, SILENT):
                with self.subTest(policy=policy, has_result=not ops):
                    self.passes(nodes={"when_full": policy}, ops=told(ops, policy=number))

    def test_dropping_the_wrong_end_or_nothing_breaks_capacity(self):
        for policy, settings in [("drop-front", {"policy": 1, "fault": DROP}), ("drop-back", {"policy": 2, "fault": DROP}),
                                 ("drop-any", {}), ("refuse", {"policy": 1})]:
            for ops in ({}, SILENT):
                with self.subTest(policy=policy, has_result=not ops):
                    self.fails("capacity", 6, nodes={"when_full": policy}, ops=told(ops, **settings))

    def test_a_wrong_size_alone_breaks_count(self):
        self.fails("count", 6, ops=told(fault=MISCOUNT))

    def test_growing_is_never_tried_at_the_capacity(self):
        self.passes(nodes={"when_full": "grow"}, ops=told(fault=MISCOUNT))

    def test_a_drop_that_nothing_could_follow_is_refused(self):
        self.is_refused("caller supplies", "when_full", nodes={"when_full": "drop-any"}, free={"kind": "caller", "head": None})
        self.is_refused("nothing shows which node", "when_full", nodes={"when_full": "drop-any", "value": None}, ops=SILENT)


class Adopting(RelinkingTest):
    descriptor = merged(LISTS, {"nodes": {"start": "adopt"}, "ops": told(preloaded=2)})

    def test_the_model_begins_with_what_init_leaves(self):
        self.passes()
        self.fails("root", 0, nodes={"start": None})
        self.assertEqual(self.fails("root", 1, ops=told(preloaded=2, fault=SWAP))["trace"], "swap node=@0 at=@1\n")

    def test_a_malformed_list_breaks_its_property_at_init(self):
        self.fails("order", 0, ops=told(preloaded=2, fault=LOOP))

    def test_a_place_that_holds_no_node_is_refused_with_its_line(self):
        name = self.describe()
        for place, cause in [("@2", "names no node"), ("@5", "must be from 0 to 4")]:
            trace = self.write("a.trace", f"remove node=@1\nremove node={place}")
            self.assertRegex(self.refusal("replay", name, trace), rf"a\.trace:2: .*{cause}")
