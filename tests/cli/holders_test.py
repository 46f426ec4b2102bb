# Not under sanitizers: it would take minutes.
"""Descriptors of sequences, tables and allocators, on a 6502 program that is sound and on its faulty twins."""

from compiled import CC65, CompiledTest, call
from programs import tool

LATE_COUNT, NO_SIFT, FORGETS, SHORT_COPY, SCRIBBLES, LEAKS = range(1, 7)


def putting(routine, *arguments):
    return {**call(routine, *arguments), "returns": "u8", "failed": "returned == 0"}


def taking(routine, *arguments):
    return {**call(routine, *arguments), "returns": "u16", "result": "returned", "failed": "returned == $FFFF"}


def granting(routine, *arguments):
    return {**call(routine, *arguments), "returns": "ptr", "result": "returned", "failed": "returned == 0"}


def told(ops=None, **settings):
    return {"init": {"set": {f"byte[_{name}]": number for name, number in settings.items()}}, **(ops or {})}


class HolderTest(CompiledTest):
    source = "holders.c"

    def is_refused(self, cause, start, **changes):
        """With the first line that starts so."""
        name = self.describe(**changes)
        lines = (self.folder / name).read_text().splitlines()
        line = 1 + next(index for index, text in enumerate(lines) if text.strip('"[').startswith(start))
        self.assertRegex(self.refusal("check", name), rf"a\.toml:{line}: .*{cause}")

    def holds_under(self, interrupt, **changes):
        self.result("check", self.describe(interrupt=interrupt, **changes), "--cases", 1, "--seed", 1, "--jobs", 1)


class Rings(HolderTest):
    descriptor = {
        **CC65, "model": "sequence",
        "sequence": {"capacity": 4, "size": "byte[_held]", "item": "byte[_items + (byte[_oldest] + index) % 4]"},
        "ops": {"init": call("init"), "push_back": putting("ring_put", "value"), "pop_front": taking("ring_get"),
                "get": {**call("ring_at", "position"), "returns": "u8", "result": "returned"}},
    }
    unread = {"size": None, "item": None}

    def test_a_sound_one_passes_and_is_proved(self):
        self.assertEqual(self.passes()["gaps"], [])
        self.assertTrue(self.result("prove", self.describe())["complete"])

    def test_a_wrong_item_names_the_instruction_that_wrote_it(self):
        self.fails("order", 1, "last written by", ops={"push_back": {"args": ["u8 value + 1"]}})

    def test_a_query_takes_the_position_that_it_uses(self):
        query = {"does": "nothing", **call("ring_at", "position"), "returns": "u8", "ensures": "position < length - 1"}
        self.fails("assertion", 2, "position=0", ops={"look": query})

    def test_an_interrupt_may_fill_it(self):
        handler = {"runs": ["push_back"], "walks": True}
        self.holds_under(handler)
        self.holds_under({"runs": ["push_back", "pop_front"]}, sequence=self.unread)
        self.fails("interrupt", 1, interrupt={"runs": ["push_back"]}, ops=told(unmasked=1))
        self.fails("interrupt", 1, "in a later", interrupt={"runs": ["push_back"]}, sequence=self.unread, ops=told(unmasked=1))

    def test_what_only_the_handler_calls_need_not_mask(self):
        bare = {"push_back": putting("ring_put_unmasked", "value")}
        self.fails("interrupt", 1, "handler_only", interrupt={"runs": ["push_back"]}, ops=bare)
        self.holds_under({"handler_only": ["push_back"]}, ops=bare)
        self.assertEqual(self.fails("interrupt", interrupt={"handler_only": ["push_back"]}, ops=told(unmasked=1))["operation"], "pop_front")

    def test_a_handler_that_reads_sees_an_item_that_is_counted_too_soon(self):
        self.holds_under({"walks": True}, ops=told({"pop_front": None}, unmasked=1))
        self.fails("interrupt", 1, "reads the sequence", interrupt={"walks": True}, ops=told(unmasked=1, fault=LATE_COUNT))

    def test_bad_input_is_refused_with_its_line(self):
        self.is_refused("'size'", "sequence", sequence={"size": None})
        self.is_refused("has no operation 'alloc'", "ops.alloc", ops={"alloc": call("init")})
        self.is_refused("is not for the model 'sequence'", "nodes", nodes={"count": 4})
        self.is_refused("only 'item' says", "ops.get", sequence={"order": "any", "item": None})
        self.is_refused("nothing shows which item", "when_full", sequence={"when_full": "drop-any", "item": None})
        self.is_refused("name of a built-in", "vars", ops={"pop_front": {"vars": {"position": "0..1"}}})


class Heaps(HolderTest):
    descriptor = {
        **CC65, "model": "sequence", "invariants": ["index == 0 || byte[_items + (index - 1) / 2] <= byte[_items + index]"],
        "sequence": {"capacity": 4, "order": "any", "size": "byte[_held]", "item": "byte[_items + index]"},
        "ops": {"init": call("init"), "push_back": putting("heap_push", "value"), "pop_least": taking("heap_pop")},
    }

    def test_an_invariant_holds_at_every_position(self):
        self.passes()
        self.fails("assertion", 2, "index=1", ops=told(fault=NO_SIFT))

    def test_its_worst_cycles_and_its_mutants_are_found(self):
        name = self.describe()
        self.assertEqual(self.result("cycles", name, "--values", "0..1")["status"], "pass")
        self.assertGreater(self.result("mutate", name, "--cases", 3, "--jobs", 1, status=None)["killed"], 20)


class Tables(HolderTest):
    descriptor = {
        **CC65, "model": "table",
        "table": {"capacity": 4, "duplicates": "replace", "when_full": "drop-any", "slots": 4,
                  "used": "byte[_is_used + index]", "key": "byte[_keys + index]", "value": "byte[_items + index]"},
        "ops": {"init": call("init"), "insert": call("table_put", "key", "value"), "remove": taking("table_take", "key")},
    }

    def test_a_sound_one_passes_with_values_or_as_a_set(self):
        self.passes()
        self.passes(table={"value": None})

    def test_a_value_that_is_not_replaced_is_wrong(self):
        self.fails("value", 2, "the value of key 0", ops=told(fault=FORGETS))

    def test_dropping_where_it_should_refuse_breaks_capacity(self):
        self.fails("capacity", 5, table={"when_full": "refuse"})

    def test_an_interrupt_may_insert(self):
        self.holds_under({"runs": ["insert", "remove"]})
        self.fails("interrupt", 1, interrupt={"runs": ["insert"]}, ops=told(unmasked=1))

    def test_bad_input_is_refused_with_its_line(self):
        self.is_refused("needs 'slots'", "used", table={"slots": None})
        self.is_refused("cannot hold the 4 entries", "slots", table={"slots": 3})
        self.is_refused("no front or back", "when_full", table={"when_full": "drop-front"})


class Allocators(HolderTest):
    descriptor = {
        **CC65, "model": "allocator", "memory": {"zeroed": ["_fault.._arena - 1"], "writable": ["_fault.._arena - 1"]},
        "invariants": ["byte[_run_length + (node - _arena) / 4] * 4 >= size"],
        "arena": {"range": "_arena.._arena + 23", "largest": 24, "slack": 6},
        "ops": {"init": call("init"), "alloc": granting("block_get", "u16 size"),
                "free": {**call("block_put", "ptr node"), "tolerates": "null"},
                "resize": granting("block_resize", "ptr node", "u16 size"),
                "room": {"does": "nothing", **call("block_room", "ptr node"), "returns": "u8", "ensures": "returned >= size"}},
    }

    def test_a_sound_one_passes_though_it_copies_padding(self):
        self.assertEqual(self.passes()["gaps"], [])

    def test_each_twin_is_caught_at_its_shortest(self):
        self.assertIn("_block_get", self.fails("value", 2, "byte 3 of the live block", ops=told(fault=SCRIBBLES))["message"])
        self.fails("value", 2, "byte 0 of the live block", ops=told(fault=SHORT_COPY))
        self.fails("capacity", 3, ops=told(fault=LEAKS))
        self.fails("ownership", 1, "past the end", arena={"range": "_arena.._arena + 22", "largest": 23}, memory={"writable": None}, ops={"alloc": {"result": "returned + (size > 20)"}}, invariants=None)
        self.fails("result", 1, "past a multiple of 256", arena={"align": 256})

    def test_without_a_promise_capacity_is_unchecked(self):
        self.assertIn("capacity", self.passes(arena={"largest": None, "slack": None}, ops=told(fault=LEAKS))["unchecked"])

    def test_a_proof_names_its_sizes(self):
        name = self.describe(ops=told({"resize": None}, fault=LEAKS))
        self.assertIn("sizes are 1 and 4", self.result("prove", name, "--sizes", "1,4", "--depth", 3, status=3)["assumptions"])
        self.assertEqual(self.failure("prove", name)["length"], 3)
        self.assertIn("not among those", self.refusal("prove", name, "--sizes", 0))

    def test_an_interrupt_may_allocate(self):
        self.holds_under({"runs": ["alloc", "free"]}, ops={"resize": None})
        self.fails("interrupt", 1, "overlap", interrupt={"runs": ["alloc"]}, ops=told(unmasked=1))

    def test_the_exported_driver_fills_the_blocks(self):
        trace = self.write("a.trace", "a = alloc size=2\nfree node=a\n")
        self.run_program("export", self.describe(), trace, "-o", "driver.s")
        tool(self.folder, "ca65", "-o", "driver.o", "driver.s")
        self.assertRegex((self.folder / "driver.s").read_text(), r"(?s)step 1.*_arena\+1.*step 2")

    def test_bad_input_is_refused_with_its_line(self):
        self.is_refused("no address", "range", arena={"range": "$FFF0..$10010"})
        self.is_refused("over the stack", "range", arena={"range": "$180..$1FF"})
        self.is_refused("which is no RAM", "range", memory={"rom": ["_arena + 8"]})
        self.is_refused("overlap", "range", arena={"range": ["_arena.._arena + 23", "_arena + 8.._arena + 9"]})
        self.is_refused("arena has only 24 bytes", "largest", arena={"largest": 25})
        self.is_refused("is empty", "sizes", arena={"sizes": "9..8"})
        self.is_refused("needs a result", "ops.alloc", ops={"alloc": {"result": None}})
        self.is_refused("free blocks are gone", "tolerates", ops={"free": {"tolerates": "free-node"}})
