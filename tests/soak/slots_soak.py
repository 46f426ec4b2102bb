"""Faults that one slot of 300 shows, in a Z80 program: a default check must find each, at its shortest."""

import itertools
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import ProgramTest

NODES = 300
POLICIES = ("lifo", "fifo", "cursor")
# The steps that a fault needs once its slot is handed out, in lists, a map and a pool. None: it cannot show.
FAULTS = {
    "taken": (0, 0, 0),
    "released": (1, 1, 1),
    "taken again": (2, 2, 2),
    "released before another": (2, 2, 2),
    "slot below released": (1, 1, 1),
    "released, as every 13th after it": (1, 1, 1),
    "linked before": (1, 1, None),
    "linked before, alone": (1, 1, None),
    "unlinked from the middle": (1, 2, None),
    "unlinked alone": (1, 1, None),
    "predecessor unlinked": (1, 2, None),
    "successor unlinked": (1, 1, None),
    "unlinked with a high value": (1, 1, None),
    "walked past": (1, 1, None),
    "linked after": (1, None, None),
    "linked in the middle": (0, None, None),
}
COMMON = """format = 1
cpu = "z80"
abi = "sdcccall1"
image = "slots.ihx"
symbols = "slots.noi"
model = "{model}"
memory = {{ stack = 0xFF00, zeroed = ["0x8000..0x9FFF"] }}
ops.init = {{ call = "_start", args = ["u16 {slot}", "u8 {fault}", "u8 {policy}"] }}
nodes.first = "_nodes"
nodes.stride = 8
nodes.count = 300
nodes.used = "byte[node + 7]"
nodes.live_count = "word[_live]"
"""
LINKS = """nodes.next = "word[node]"
nodes.prev = "word[node + 2]"
nodes.value = "byte[node + 6]"
lists.head = "word[_heads + list * 2]"
lists.tail = "word[_tails + list * 2]"
"""
MAP = """nodes.key = "word[node + 4]"
nodes.key_bits = 16
lists.count = 64
lists.bucket = "(key ^ key >> 7) & 63"
lists.duplicates = "refuse"
"""


def operation(name, routine, *arguments, gives_node=True):
    answer = ', returns = "u16", result = "returned", failed = "returned == 0"' if gives_node else ""
    return f'ops.{name} = {{ call = "_{routine}", args = {list(arguments)}{answer} }}\n'


MODELS = {
    "lists": LINKS + "lists.count = 3\n"
    + "".join(operation(name, name, "u8 list", "u8 value") for name in ("push_front", "push_back", "find"))
    + operation("insert_after", "insert_after", "u8 list", "u16 at", "u8 value")
    + operation("remove", "remove", "u8 list", "u16 node", gives_node=False)
    + operation("pop_front", "pop_front", "u8 list")
    + operation("move_back", "move_back", "u16 node", "u8 from", "u8 list", gives_node=False),
    "map": LINKS + MAP + operation("insert", "map_insert", "u16 key", "u8 value")
    + operation("find", "map_find", "u16 key") + operation("remove", "map_remove", "u16 key"),
    "pool": operation("alloc", "take") + operation("free", "release", "u16 node", gives_node=False),
}
# Lists with fewer ways to bring a node into place: their operations, and the steps that some faults then need.
REMOVE = operation("remove", "remove", "u8 list", "u16 node", gives_node=False)
PUSH_BACK = operation("push_back", "push_back", "u8 list", "u8 value")
SPARSE = {
    "one queue": (PUSH_BACK + operation("pop_front", "pop_front", "u8 list"),
                  {"released": lambda fill: 2 * fill, "predecessor unlinked": lambda fill: 2 * fill - 1}),
    "one list": (PUSH_BACK + REMOVE,
                 {"unlinked alone": lambda fill: 2 * fill, "unlinked from the middle": lambda fill: fill + 2}),
    "one sorted list": (operation("insert_sorted", "insert_sorted", "u8 list", "u8 value") + REMOVE,
                        {"unlinked from the middle": lambda fill: fill + 1, "linked in the middle": lambda fill: fill,
                         "linked before": lambda fill: fill + 1, "successor unlinked": lambda fill: fill + 1}),
    "short lists": ("lists.count = 8\n" + PUSH_BACK.replace(" }", ', requires = "length < 40" }') + REMOVE,
                    {"released": lambda fill: fill + 1, "unlinked from the middle": lambda fill: fill + 2}),
}


@unittest.skipUnless(shutil.which("sdcc"), "sdcc is not installed")
class Slots(ProgramTest):
    def setUp(self):
        super().setUp()
        subprocess.run(["sdcc", "-mz80", Path(__file__).with_name("slots.c")], cwd=self.folder, check=True)

    def check(self, model, fault, policy, slot, seed, rest=""):
        text = COMMON.format(model=model, fault=fault, policy=POLICIES.index(policy), slot=slot)
        descriptor = self.write("slots.toml", text + (rest or MODELS[model]))
        return self.result("check", descriptor, "--seed", seed, "--corpus", f"c{seed}", status=None)

    def test_the_program_is_sound_with_no_fault(self):
        for seed, (model, policy) in enumerate(zip(MODELS, POLICIES)):
            self.assertEqual(self.check(model, 0, policy, 0, seed)["status"], "pass")

    def test_each_fault_comes_out_at_its_shortest(self):
        trials = itertools.product(enumerate(FAULTS, 1), enumerate(MODELS), POLICIES)
        for seed, ((fault, name), (place, model), policy) in enumerate(trials):
            if FAULTS[name][place] is None:
                continue
            slot = (85, 182, 256, 298)[seed % 4]
            # Unless reuse is last in, first out, every other slot is handed out before any comes round again.
            fill = NODES if name == "taken again" and policy != "lifo" else slot + 1
            with self.subTest(model=model, fault=name, policy=policy, slot=slot, seed=seed):
                failures = self.check(model, fault, policy, slot, seed)["failures"]
                self.assertEqual([failure["length"] for failure in failures], [fill + FAULTS[name][place]])

    def test_so_does_each_with_fewer_operations(self):
        seeds = itertools.count()
        for (kind, (operations, lengths)), policy in itertools.product(SPARSE.items(), POLICIES):
            for (name, length_of), seed in zip(lengths.items(), seeds):
                slot = (85, 182, 256)[seed % 3]
                with self.subTest(kind=kind, fault=name, policy=policy, slot=slot, seed=seed):
                    result = self.check("lists", 1 + list(FAULTS).index(name), policy, slot, seed, LINKS + operations)
                    self.assertEqual([failure["length"] for failure in result["failures"]], [length_of(slot + 1)])
