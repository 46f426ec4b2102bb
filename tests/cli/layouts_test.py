# Not under sanitizers: its searches take ten times as long there.
"""Each key of [nodes], [lists] and [free], on a program that is sound by it and on one that is not."""

from compiled import CC65, CompiledTest, call, gives
from programs import merged


def told(**settings):
    return {"init": {"set": {f"{'word' if name == 'spoilt' else 'byte'}[_{name}]": n for name, n in settings.items()}}}


LISTS = {
    **CC65,
    "nodes": {"first": 1, "count": 5, "reserved": [0], "live_count": "byte[_total]",
              **{field: f"byte[_{field} + node]" for field in ("next", "prev", "value", "used")}},
    "lists": {"count": 2, **{field: f"byte[_{field} + list]" for field in ("head", "tail", "size")}},
    "free": {"kind": "list", "head": "byte[_free_head]", "tail": "byte[_free_tail]",
             "next": "byte[_free_next + node]", "prev": "byte[_free_prev + node]"},
    "ops": {
        "init": call("init"),
        **{name: gives(name, "list", "value") for name in ("push_front", "push_back", "insert_sorted", "find")},
        **{name: gives(name, "at", "value") for name in ("insert_before", "insert_after")},
        **{name: gives(name, "list") for name in ("pop_front", "pop_back")},
        "remove": call("erase", "list", "node"),
        "clear": call("clear", "list"),
        "move_front": call("move", "node", "list", "0"),
        "move_back": call("move", "node", "list", "1"),
        "splice": call("splice", "from", "list"),
        "remove_if": call("remove_if", "list", "value"),
    },
}
ALLOCATING = ("push_front", "push_back", "insert_sorted", "insert_before", "insert_after")
NO_LINKS = {"head": None, "tail": None, "next": None, "prev": None}
STACK = {**NO_LINKS, "kind": "stack", "size": "byte[_spares]", "entry": "byte[_spare + index]"}


class LayoutTest(CompiledTest):
    source = "every_layout.c"
    descriptor = LISTS


class Lists(LayoutTest):
    def test_every_operation_holds(self):
        result = self.passes()
        self.assertEqual(len([count for count in result["ops_by_name"].values() if count]), 14)
        self.assertEqual(result["unchecked"], ["register", "assertion", "cycles", "interrupt"])

    def test_a_wrong_field_breaks_its_property(self):
        spoilt = {"_next": "sentinel", "_head + 1": "root", "_tail + 1": "root", "_next + 2": "order",
                  "_prev + 2": "link-symmetry", "_used + 5": "ownership", "_value + 1": "value", "_total": "count",
                  "_size + 1": "count", "_free_head": "ownership", "_free_tail": "ownership",
                  "_free_next + 5": "ownership", "_free_prev + 5": "ownership"}
        for place, signature in spoilt.items():
            with self.subTest(place):
                self.fails(signature, 3, ops=told(spoilt=place))

    def test_an_operation_that_does_another_s_work_fails(self):
        swaps = {"push_front": "push_back", "insert_before": "insert_after", "pop_front": "pop_back",
                 "move_front": "move_back", "remove_if": "clear"}
        for name, other in swaps.items():
            with self.subTest(name):
                failure = self.failure("check", self.describe(ops={name: LISTS["ops"][other]}), "--seed", 1)
                self.assertEqual(failure["operation"], name)

    def test_each_shape_is_told_from_the_others(self):
        shapes = ("linear", "ring", "half-ring")
        for number, shape in enumerate(shapes):
            self.passes(lists={"shape": shape}, ops=told(shape=number))
        self.fails("order", 1, lists={"shape": "ring"}, ops=told(shape=2))
        self.fails("order", 1, lists={"shape": "half-ring"}, ops=told(shape=1))
        self.fails("link-symmetry", 1, lists={"shape": "half-ring"})

    def test_order_and_ties_place_a_sorted_node(self):
        self.passes(lists={"order": "descending", "ties": "before"}, ops=told(descending=1, ties_before=1))
        self.fails("root", 2, lists={"order": "descending"})
        self.fails("root", 2, lists={"ties": "before"})

    def test_lists_may_be_arrays(self):
        array = {"nodes": {"next": None, "prev": None},
                 "lists": {"head": None, "tail": None, "kind": "array", "entry": "byte[_entry + list * 5 + index]"}}
        self.passes(**array)
        self.fails("order", 3, **array, ops=told(spoilt="_entry + 2"))

    def test_a_stale_tail_must_be_allowed(self):
        self.fails("root", 2, ops=told(stale_tail=1))
        self.assertIn("stale-tail", self.passes(allow=["stale-tail"], ops=told(stale_tail=1))["assumptions"][0])

    def test_free_nodes_may_lie_on_a_stack_or_be_known_by_their_flags(self):
        self.passes(free=STACK)
        self.passes(free=STACK, ops=told(fifo=1))
        self.fails("ownership", 3, free=STACK, ops=told(spoilt="_spare"))
        self.passes(free=None)

    def test_reuse_is_held_to(self):
        for free in ({}, STACK):
            self.passes(free={**free, "reuse": "lifo"})
            self.passes(free={**free, "reuse": "fifo"}, ops=told(fifo=1))
            self.fails("ownership", free={**free, "reuse": "fifo"})
            self.fails("ownership", free={**free, "reuse": "lifo"}, ops=told(fifo=1))

    def test_a_free_list_may_end_in_a_null_of_its_own(self):
        ended = {"tail": None, "prev": None, "head": "byte[_free_head] ? byte[_free_head] : $FF",
                 "next": "byte[_free_next + node] ? byte[_free_next + node] : $FF"}
        self.passes(free={**ended, "null": 0xFF})
        self.fails("ownership", 0, free=ended)

    def test_the_caller_may_supply_nodes(self):
        ops = {**dict.fromkeys(LISTS["ops"]), "init": call("init"), "remove": call("detach", "node")}
        self.descriptor = merged(LISTS, {"nodes": {"used": None}, "free": {**NO_LINKS, "kind": "caller"}, "ops": ops})
        self.passes(ops={"push_front": {**call("attach", "list", "node"), "set": {"byte[_value + node]": "value"}}})
        self.fails("value", 1, ops={"push_front": call("attach", "list", "node")})

    def test_a_new_node_is_recognised_without_a_result(self):
        self.passes(ops={name: {"result": None, "failed": None} for name in ALLOCATING})
        self.fails("result", 1, ops={"push_back": {"result": "returned + 100"}})

    def test_the_count_must_be_the_capacity(self):
        self.fails("capacity", 5, nodes={"count": 4}, free=None)
        self.fails("capacity", 6, nodes={"count": 6, "used": None}, free=None)

    def test_values_may_be_the_subject_s_own_or_narrower(self):
        self.fails("value", 1, ops=told(own_values=1))
        self.passes(nodes={"value_from": "subject"}, ops={**told(own_values=1), "insert_sorted": None})
        self.passes(nodes={"value": "byte[_value + node] & 7", "value_bits": 3})
        self.fails("value", 1, nodes={"value": "byte[_value + node] & 7", "value_bits": 4})

    def test_tolerated_misuse_is_tried_and_no_other(self):
        self.passes(ops={"remove": {"tolerates": ["free-node", "null", "wrong-list"]}})
        self.passes(ops=told(careless=1))
        for misuse, signature, length in (
                ("free-node", "ownership", 3), ("null", "sentinel", 1), ("wrong-list", "root", 2)):
            self.fails(signature, length, ops={**told(careless=1), "remove": {"tolerates": [misuse]}})

    def test_length_is_that_of_the_operation_s_list_and_of_each_in_an_invariant(self):
        grows = {"requires": "length < 3", "ensures": "length == old(length) + 1 && length == byte[_size + list]"}
        self.passes(ops={"push_back": grows}, invariants=["length == byte[_size + list]"])
        self.fails("assertion", 2, "list=1", invariants=["list == 0 || length < 2"])

    def test_a_field_may_lie_behind_a_pointer(self):
        behind = {"nodes": {"value": "byte[word[$2F00] + node]", "reserved": None}}
        self.passes(**behind, ops={"init": {"set": {"word[$2F00]": "_value"}}})
        self.fails("value", 3, **behind, ops={"init": {"set": {"word[$2F00]": "_value", "word[_spoilt]": "$2F00"}}})

    def test_handles_may_be_spaced_and_may_descend(self):
        def spaced(field):
            return f"{field} ? 100 - 3 * {field} : 0"

        self.passes(
            nodes={"first": 97, "stride": -3, "reserved": None, "prev": None, "used": None, "value": None,
                   "next": spaced("byte[_next + (100 - node) / 3]")},
            lists={"head": spaced("byte[_head + list]"), "tail": None}, free=None,
            ops={**dict.fromkeys(LISTS["ops"]), "init": call("init"),
                 "push_back": {"result": "100 - 3 * returned"}, "remove": call("erase", "list", "u8 (100 - node) / 3")})


class Maps(LayoutTest):
    descriptor = merged(LISTS, {
        "model": "map",
        "nodes": {"key": "word[_key + node * 2]", "key_bits": 16},
        "lists": {"bucket": "key & 1"},
        "ops": {
            **dict.fromkeys(LISTS["ops"]),
            "init": call("init"),
            "insert": gives("map_insert", "u16 key", "value"),
            "find": gives("map_find", "u16 key"),
            "remove": gives("map_remove", "u16 key"),
            "remove_if": {"call": None, "args": None,
                          "steps": [{**call("remove_if", "list", "value"), "each": "list"}]},
            "clear": {"call": None, "args": None, "steps": [{**call("clear", "list"), "each": "list"}]},
        },
    })

    def test_order_within_a_bucket_is_free(self):
        self.assertEqual(self.passes()["peak_live"], 5)

    def test_a_key_must_be_in_its_bucket_and_keep_all_its_bits(self):
        self.fails("root", 1, lists={"bucket": "~key & 1"})
        self.fails("value", 3, ops=told(spoilt="_key + 3"))
        self.fails("result", 2, ops={"find": gives("map_find", "u16 key & $FF")})

    def test_duplicates_are_tried_once_described(self):
        self.passes(lists={"duplicates": "refuse"})
        self.passes(lists={"duplicates": "replace"}, ops=told(replaces=1))
        self.assertEqual(self.failure("check", self.describe(lists={"duplicates": "replace"}))["length"], 2)
        replacing = self.describe(lists={"duplicates": "refuse"}, ops=told(replaces=1))
        self.assertEqual(self.failure("check", replacing)["length"], 2)

    def test_a_bucket_past_the_count_is_refused(self):
        message = self.refusal("check", self.describe(lists={"bucket": "key & 3"}))
        self.assertIn("'bucket' gives 2 for the key 2", message)
