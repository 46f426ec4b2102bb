"""[interrupt] on lists and a map with fine-grained masking: sound as they are, and faulty with any section left open."""
# Not under sanitizers: compiled 6502 code, raced at every point, takes too long there.

from compiled import CC65, CompiledTest, call, gives

LIST_OPERATIONS = {
    **{name: gives("add", "list", 0, "value", how) for how, name in enumerate(("push_front", "push_back", "insert_sorted"))},
    "insert_before": gives("add", "list", "at", "value", 3),
    "insert_after": gives("add", "list", "at", "value", 4),
    "remove": call("erase", "list", "node"),
    "pop_front": gives("pop", "list", 0),
    "pop_back": gives("pop", "list", 1),
    "move_front": call("move", "node", "from", "list", 0),
    "move_back": call("move", "node", "from", "list", 1),
    "splice": call("splice", "from", "list"),
    "find": gives("find", "list", "value"),
    "remove_if": call("sweep", "list", "value", 0),
    "clear": call("sweep", "list", 0, 1),
}
SECTIONS = ("take", "give", "add", "cut", "pop", "move", "splice", "find", "sweep", "insert", "erase")
SHARED = {
    **CC65,
    "nodes": {"first": 1, "count": 9, **{field: f"byte[_{field} + node]" for field in ("next", "prev", "value")}},
    "lists": {"count": 2, "head": "byte[_head + list]", "tail": "byte[_tail + list]"},
    "free": {"kind": "list", "head": "byte[_free_head]", "reuse": "lifo"},
}


class SharedListsTest(CompiledTest):
    source = "shared_lists.c"

    def use(self, operations, left_open=None, **changes):
        init = {"call": "_init", "set": {"byte[_left_open]": SECTIONS.index(left_open) + 1 if left_open else 0}}
        self.descriptor = {**SHARED, "ops": {"init": init, **operations}, "interrupt": {"runs": list(operations)}, **changes}

    def passes_briefly(self, **changes):
        self.result("check", self.describe(**changes), "--seed", 1, "--cases", 1)


class Races(SharedListsTest):
    def test_every_operation_may_interrupt_every_other(self):
        self.use(LIST_OPERATIONS)
        rounds = ["push_front list=0 value=2", "push_back list=1 value=1", "insert_sorted list=0 value=3"]
        trace = ["pop_front", "a = push_back", "insert_before at=a", "b = insert_after at=a value=2", *rounds * 3,
                 "find value=2", "move_front node=a list=0", "move_back node=b list=1", "remove node=a", "pop_back",
                 "splice from=1 list=0", "remove_if value=2", "pop_front", "clear"]
        self.write("a.trace", "\n".join(trace))
        result = self.result("replay", self.describe(interrupt={"walks": True}), "a.trace")
        self.assertEqual((result["ops"], result["peak_live"]), (len(trace), 9))

    def test_each_section_that_is_left_open_is_found(self):
        users = ("push_back", "remove", "insert_after", "remove", "pop_front", "move_front", "splice", "find", "clear")
        for section, user in zip(SECTIONS, users):
            with self.subTest(section):
                self.use({name: LIST_OPERATIONS[name] for name in ("push_back", "remove", user)}, section)
                self.assertLessEqual(self.fails("interrupt")["length"], 3)

    def test_new_nodes_are_recognised_without_a_result(self):
        operations = {"push_back": call("add", "list", 0, "value", 1), "pop_front": call("pop", "list", 0)}
        self.use(operations)
        self.passes_briefly()
        self.passes_briefly(free=None)
        self.use(operations, "take")
        self.fails("interrupt", 1)

    def test_a_handler_supplies_a_node_of_its_own(self):
        operations = {"push_front": call("attach", "list", "node", 0, "value", 0), "remove": call("detach", "list", "node")}
        self.use(operations, free={"kind": "caller"})
        self.passes_briefly()
        self.use(operations, "add", free={"kind": "caller"})
        failure = self.fails("interrupt", 1, "runs 'push_front list=0 ")
        slot = int(failure["trace"].partition("slot=")[2] or 0)
        self.assertNotIn(f"node={slot + 1}'", failure["message"])

    def test_a_map_is_shared_likewise(self):
        operations = {"insert": gives("map_insert", "key", "value"), "remove": gives("map_remove", "key")}
        for duplicates in ("refuse", None):
            table = {"nodes": {"key": "byte[_key + node]"}, "lists": {"bucket": "key & 1", "duplicates": duplicates}}
            self.use(operations, model="map")
            self.passes_briefly(**table, interrupt={"walks": True})
            for section, length in (("insert", 1), ("erase", 2)):
                self.use(operations, section, model="map")
                self.assertLessEqual(self.fails("interrupt", **table)["length"], length + 1)

    def test_a_walk_must_find_each_list_as_before_or_as_after(self):
        walks = {"runs": None, "walks": True}
        for section in ("add", "cut", "pop"):
            self.use(LIST_OPERATIONS, section)
            self.passes(interrupt=walks)
        self.use(LIST_OPERATIONS, "move")
        self.fails("interrupt", 2, "walks list 0 and finds []; it is [1] before the call and [1] after it", interrupt=walks)
        self.use(LIST_OPERATIONS, "sweep")
        self.fails("interrupt", 3, interrupt=walks)
