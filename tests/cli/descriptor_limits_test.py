"""The largest descriptors that are allowed run within a gibibyte."""

# Not under sanitizers: they reserve more address space than the cap.

import resource

from programs import DescriptorTest


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Largest(DescriptorTest):
    def runs(self, **changes):
        result = self.result("check", self.describe(**changes), "--cases", 1, "--jobs", 1, preexec_fn=cap_memory)
        return result["peak_live"]

    def test_the_most_nodes_fill_up(self):
        self.pool("z80", more="wipe: ld hl,0; ld (spare),hl; ret; take: ld hl,(spare); inc hl; ld a,h; or l; ret z; "
                              "ld (spare),hl; ret")
        ops = {"init": {"call": "wipe"}, "alloc": {"call": "take", "result": "hl", "failed": "zero"}, "free": None}
        nodes = {"first": 1, "count": 65535, "live_count": "word[spare]"}
        self.assertEqual(self.runs(nodes=nodes, free=None, ops=ops), 65535)

    def test_the_most_lists_may_be_arrays(self):
        self.pool("z80", more="nothing: ret")
        self.runs(model="lists", free=None, nodes={"count": 1024},
                  lists={"count": 4096, "kind": "array", "size": "byte[$1000 + list]",
                      "entry": "word[list * 8 + index * 2]"},
                  memory={"stack": 0xFF00},
                  ops={"init": None, "alloc": None, "free": None, "clear": {"call": "nothing"}})
