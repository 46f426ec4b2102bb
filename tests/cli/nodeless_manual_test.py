# Not under sanitizers: much of its time goes on compilers.
"""The examples of values.md and allocators.md, on programs that fit them, and the reports on their faulty twins."""

import tomllib

from docs_test import blocks_of
from drawing_test import lane, marked
from harness import ROOT
from programs import DescriptorTest, link_6502

KEYBOARD = """
        .bss
key_in:   .res 1
key_out:  .res 1
key_ring: .res 8
        .code
key_reset: ldx #9; lda #0
wipe:   sta key_in,x; dex; bpl wipe; rts
key_store: tay; lda key_in; sec; sbc key_out; cmp #8; bcs done
        lda key_in; and #7; tax
        {store}
done:   rts
key_fetch: lda key_out; cmp key_in; beq done
        and #7; tax; lda key_ring,x; inc key_out; clc; rts
"""
SCORES = """
        .bss
score_used:  .res 8
count:       .res 1
score_key:   .res 8
score_value: .res 8
wanted:      .res 1
        .code
score_reset: ldx #8; lda #0
wipe:   sta score_used,x; dex; bpl wipe; rts
seek:   sta wanted
probe:  and #7; tax; lda score_used,x; beq found
        lda score_key,x; cmp wanted; beq found
        inx; txa; jmp probe
found:  lda score_used,x; rts
score_put: jsr seek; bne {present}
        lda count; cmp #6; bcs done
        inc count; inc score_used,x; lda wanted; sta score_key,x
store:  tya; sta score_value,x
stored: clc
done:   rts
score_get: jsr seek; sec; beq done
        lda score_value,x; clc; rts
"""
HEAP = """
        .bss
used:   .res 1
heap:   .res 200
        .code
heap_reset: lda #0; sta used; rts
heap_take: ldx used; clc; adc used; bcs done; cmp #201; bcs done
        {count}
        txa; clc
done:   rts
"""
C_DECLARATIONS = """
#include <algorithm>
#include <listcheck/listcheck.hpp>
extern uint8_t key_in, key_out, key_ring[8], score_used[8], score_key[8], score_value[8], heap[4096];
int key_store(uint8_t), score_put(uint8_t, uint8_t);
const uint8_t *key_fetch(), *score_get(uint8_t);
void key_rotate(), heap_reset(), heap_give(void*), *heap_take(size_t), *heap_grow(void*, size_t);
"""


def examples(page, language):
    return [block for kind, block in blocks_of(page) if kind == language]


class ExampleTest(DescriptorTest):
    def build(self, descriptor, source):
        self.write("a.s", source.replace("; ", "\n "))
        link_6502(self.folder)
        self.descriptor = {**tomllib.loads(descriptor), "image": {"file": "a.bin", "at": 0x8000}, "symbols": "a.sym"}

    def keyboard(self, store="tya; sta key_ring,x; inc key_in"):
        self.build(examples("values", "toml")[0], KEYBOARD.format(store=store))

    def scores(self, present="store"):
        self.build(examples("values", "toml")[2], SCORES.format(present=present))

    def heap(self, count="sta used"):
        self.build(examples("allocators", "toml")[0], HEAP.format(count=count))

    def report(self, trace, **changes):
        text = self.run_program("replay", self.describe(**changes), self.write("a.trace", trace), status=1).stdout
        return text[text.index("  Step "):]


class Examples(ExampleTest):
    def test_each_descriptor_passes_on_sound_code(self):
        for build in (self.keyboard, self.scores, self.heap):
            with self.subTest(build.__name__):
                build()
                self.assertEqual(self.passes()["status"], "pass")

    def test_each_adapter_compiles(self):
        *adapters, own = examples("values", "cpp")
        more = f"void add_more(listcheck::Operations<Keyboard>& ops) {{ {own} }}"
        source = self.write("a.cpp", C_DECLARATIONS + "".join(adapters + examples("allocators", "cpp")) + more)
        self.tool("g++", "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", source)


class Reports(ExampleTest):
    def test_a_table_is_drawn_with_all_its_slots(self):
        self.scores(present="stored")
        text = self.report("insert key=2 value=1\ninsert key=2 value=5\n")
        self.assertEqual((lane(text, "slot"), marked(text, "found")), (list("01234567"), ["[2=1]"]))

    def test_a_handler_that_reads_meets_the_item_that_is_not_yet_stored(self):
        self.keyboard(store="inc key_in; tya; sta key_ring,x")
        text = self.report("push_back value=7\n", interrupt={"walks": True})
        self.assertEqual((marked(text, "interrupt"), lane(text, "after")), (["[0]"], ["[7]", "size=1"]))

    def test_a_race_of_two_insertions_shows_what_they_left(self):
        self.keyboard()
        text = self.report("push_back value=7\n", interrupt={"runs": ["push_back"]})
        self.assertEqual(lane(text, "outcome")[-1], "size=2")

    def test_a_race_of_two_requests_shows_their_overlap(self):
        self.heap()
        text = self.report("alloc size=4\n", interrupt={"runs": ["alloc"]})
        self.assertIn("[handler]", marked(text, "interrupt"))

    def test_cycles_keeps_to_the_sizes_that_may_be_asked_for_and_counts_its_requests(self):
        self.heap()
        arena = self.result("cycles", self.describe(), "--jobs", 1, "--max-states", 50, "--time", "200ms")["arena"]
        self.assertGreater(min(arena["granted"], arena["refused"], arena["peak_bytes"]), 0)

    def test_a_slip_in_the_descriptor_is_named(self):
        self.keyboard()
        self.fails("order", says="pass if 'value' is passed in a", ops={"push_back": {"set": {"a": None, "x": "value"}}})
        self.scores()
        self.fails("ownership", says="'key' and 'value' change places",
                   table={"key": "byte[score_value + index]", "value": "byte[score_key + index]"})
        self.heap()
        self.fails("capacity", says="'failed' is carry for alloc", ops={"alloc": {"failed": "!carry"}})

    def test_refusing_everything_is_never_offered_as_a_correction(self):
        self.build(examples("allocators", "toml")[0], HEAP.replace("heap_take:", "heap_take: lda #250; clc; rts; ").format(count=""))
        self.assertNotIn("at fault", self.fails("ownership", arena={"largest": None})["message"])
