"""What a failure of 8-bit code is blamed on: the byte, the label and the line of source."""

import re
import shutil

from programs import LD65_CONFIG, DescriptorTest, tool

# Four flags, and a count of the live nodes whose bytes the descriptor puts together. `free` ends with {ending}.
COUNTED = """
        .bss
flags:  .res 4
low:    .res 1
high:   .res 1
third:  .res 1
        .res 60
        .code
init:   ldx #6
@clear: stz flags,x
        dex
        bpl @clear
        rts
alloc:  ldx #3
@seek:  lda flags,x
        beq @found
        dex
        bpl @seek
        sec
        rts
@found: inc flags,x
        inc low
        clc
        rts
free:   stz flags,x
        {ending}
        rts
"""

# A free list of four nodes that straddle a page, with the halves of each link in two arrays.
SPLIT = """
        .bss
lo:     .res 4
hi:     .res 4
head:   .res 2
        .code
init:   ldx #3
@link:  lda los+1,x
        sta lo,x
        lda his+1,x
        sta hi,x
        dex
        bpl @link
        lda los
        sta head
        lda his
        sta head+1
        rts
alloc:  ldx head+1
        beq @none
        lda head
        tay
        sec
        sbc #$FE
        tax
        lda head+1
        pha
        lda lo,x
        sta head
        lda hi,x
        sta head+1
        pla
        clc
        rts
@none:  sec
        rts
free:   pha
        sec
        sbc #$FE
        tay
        lda head
        {link_lo}
        lda head+1
        {link_hi}
        {head_hi}
        pla
        sta head
        rts
los:    .byte $FE, $FF, $00, $01, 0
his:    .byte $30, $30, $31, $31, 0
"""

IN_C = """typedef unsigned char u8;
u8 taken[3];
u8 beyond;
static void mark(u8 slot, u8 state) {
  if (slot < 3)
    taken[slot] = state;
}
void start(void) { taken[0] = taken[1] = taken[2] = 0; }
u8 take(void) {
  u8 slot;
  for (slot = 0; slot < 3; ++slot) {
    if (taken[slot] == 0) {
      mark(slot, 1);
      return slot;
    }
  }
  return 255;
}
void give(u8 slot) {
  FAULT
  mark(slot, 0);
}
void main(void) {}
"""
FAULT_LINE = IN_C.splitlines().index("  FAULT") + 1
C_POOL = {
    "model": "pool",
    "nodes": {"first": 0, "count": 3, "used": "byte[_taken + node]"},
    "ops": {
        "init": {"call": "_start"},
        "alloc": {"call": "_take", "returns": "u8", "result": "returned", "failed": "returned == 255"},
        "free": {"call": "_give", "args": ["u8 node"]},
    },
}


class BlameTest(DescriptorTest):
    def link(self, *objects):
        self.write("a.cfg", LD65_CONFIG)
        tool(self.folder, "ld65", "-C", "a.cfg", "--dbgfile", "a.dbg", "-Ln", "a.sym", "-o", "a.bin", *objects)

    def assemble(self, source, name="a.s"):
        self.write(name, source)
        tool(self.folder, "ca65", "-g", "--cpu", "65c02", "-o", "a.o", name)
        self.link("a.o")
        self.descriptor = {"cpu": "65c02", "model": "pool", "image": {"file": "a.bin", "at": 0x8000}, "symbols": "a.dbg"}

    def counted(self, *ending, count="word[low]", name="a.s"):
        self.assemble(COUNTED.format(ending="\n        ".join(ending)), name)
        self.descriptor |= {
            "nodes": {"first": 0, "count": 4, "used": "byte[flags + node]", "live_count": count},
            "ops": {"init": {"call": "init"}, "alloc": {"call": "alloc", "result": "x", "failed": "carry"},
                    "free": {"call": "free", "set": {"x": "node"}}},
        }

    def sdcc(self, fault="", cpu="z80", name="src/slot-pool.c"):
        self.write(name, IN_C.replace("FAULT", fault))
        (self.folder / "out").mkdir(exist_ok=True)
        tool(self.folder, "sdcc", f"-m{cpu}", "--debug", "-o", "out/a.ihx", name)
        self.descriptor = {**C_POOL, "cpu": cpu, "abi": "sdcccall1", "image": "out/a.ihx", "symbols": "out/a.noi"}

    def cc65(self, fault=""):
        """With one routine of the runtime assembled with -g. Neither its source nor the compiler's is kept."""
        self.write("slots.c", IN_C.replace("FAULT", fault))
        self.write("lib/drop.s", ".export incsp1\n.importzp sp\nincsp1: inc sp\nbne done\ninc sp+1\ndone: rts\n")
        tool(self.folder, "cc65", "-g", "-t", "none", "-o", "slots.s", "slots.c")
        # Nothing here starts the program.
        text = (self.folder / "slots.s").read_text()
        self.write("slots.s", text.replace(".forceimport", ";"))
        for source in ("slots.s", "lib/drop.s"):
            tool(self.folder, "ca65", "-g", source)
            (self.folder / source).unlink()
        self.link("slots.o", "lib/drop.o", "none.lib")
        self.descriptor = {**C_POOL, "cpu": "6502", "abi": "cc65", "image": {"file": "a.bin", "at": 0x8000},
                           "symbols": ["a.sym", "a.dbg"]}

    def text(self, **changes):
        done = self.run_program("check", self.describe(**changes), "--seed", 1, "--jobs", 1, status=1)
        return " ".join(done.stdout.split())


class WrongByte(BlameTest):
    SPELLINGS = ("word[low]", "byte[high] * 256 + byte[low]", "word[low] | byte[third] << 16")

    def test_right_writes_to_both_halves_pass(self):
        self.counted("dec low", "stz high")
        for count in self.SPELLINGS:
            self.passes(nodes={"live_count": count})

    def test_a_byte_that_was_never_written_is_not_blamed_on_its_neighbours_write(self):
        self.counted("stz high")
        for count in self.SPELLINGS:
            failure = self.fails("count", 2, "the wrong byte is $2004 (low); the call never wrote it",
                                 nodes={"live_count": count})
            self.assertNotIn("last written", failure["message"])
            self.assertIsNone(failure["source"])

    def test_the_wrong_write_is_blamed_though_a_right_one_follows(self):
        for ending, wrong in ((("inc high", "dec low"), "inc high"), (("inc low", "stz high"), "inc low")):
            self.counted(*ending)
            for count in self.SPELLINGS:
                self.assertEqual(self.fails("count", 2, nodes={"live_count": count})["source"]["text"], wrong)

    def test_of_two_wrong_bytes_one_may_be_written_and_the_other_not(self):
        self.counted("inc high", "stz third", count=self.SPELLINGS[2])
        failure = self.fails("count", 2, "are $2004 (low) and $2005 (high); the call never wrote $2004 (low)")
        self.assertEqual(failure["source"]["text"], "inc high")

    def test_a_false_condition_blames_the_byte_that_makes_it_false(self):
        self.counted("stz high")
        failure = self.fails("assertion", 2, "the call never wrote $2004 (low)", nodes={"live_count": None},
                             ops={"free": {"ensures": "word[low] == live"}})
        self.assertNotIn("stz", failure["message"])

    def split(self, link_lo="sta lo,y", link_hi="sta hi,y", head_hi="stx head+1"):
        self.assemble(SPLIT.format(link_lo=link_lo, link_hi=link_hi, head_hi=head_hi))
        self.descriptor |= {
            "nodes": {"first": 0x30FE, "count": 4, "null": 0, "next": "byte[lo + index] | byte[hi + index] << 8"},
            "free": {"kind": "list", "head": "word[head]"},
            "ops": {"init": {"call": "init"}, "alloc": {"call": "alloc", "result": "a << 8 | y", "failed": "carry"},
                    "free": {"call": "free", "set": {"a": "node & 255", "x": "node >> 8"}}},
        }

    def test_half_a_link_of_the_free_list_is_named(self):
        self.split()
        self.passes()
        for missing, byte in (("link_lo", r"lo(\+\d)?"), ("link_hi", r"hi(\+\d)?"), ("head_hi", r"head\+1")):
            self.split(**{missing: ""})
            self.assertRegex(self.fails("ownership")["message"],
                             rf"the wrong byte is \$\w+ \({byte}\); the call never wrote it")

    def test_a_free_list_that_loses_nodes_blames_the_link_and_not_the_head(self):
        self.split(link_lo="lda #0\nsta lo,y", link_hi="lda #0\nsta hi,y")
        self.assertIn(self.fails("ownership", 2)["source"]["text"], ("sta lo,y", "sta hi,y"))


class Labels(BlameTest):
    def stray(self, address, more="", **changes):
        """What a write to the address is said to hit."""
        self.counted("dec low", f"sta a:{address}", "rts", more, ".code")
        message = self.fails("stray-write", 2, memory={"writable": ["flags..third"]}, **changes)["message"]
        return re.search(r"writes \$\w+ to (.*?), which", message)[1]

    def test_a_label_names_its_own_bytes(self):
        self.assertEqual(self.stray("table+5", ".bss\ntable: .res 8"), "$2048 (table+5)")

    def test_a_label_names_nothing_beyond_its_size_or_its_segment(self):
        self.assertEqual(self.stray("third+9"), "$200F")
        self.assertEqual(self.stray("last+6", ".bss\nlast:\n.res 4"), "$2049")

    def test_without_sizes_a_label_names_nothing_far_off_or_outside_its_image(self):
        self.assertEqual(self.stray("third+2", symbols="a.sym"), "$2008 (third+2)")
        self.assertEqual(self.stray("third+300", symbols="a.sym"), "$2132")
        self.assertEqual(self.stray("$8040", symbols="a.sym"), "$8040")

    def test_a_constant_names_no_address(self):
        for symbols in ("a.dbg", "a.sym"):
            for address in ("$0140", "$0142"):
                self.assertEqual(self.stray(address, ".export WIDTH = 320", symbols=symbols), address)

    def test_an_equate_that_a_field_is_read_through_names_that_array(self):
        self.assemble(COUNTED.format(ending="inc flags,x").replace("flags:  .res 4", "flags = $2000\n.res 4"))
        self.descriptor |= {"nodes": {"first": 0, "count": 4, "used": "byte[flags + node]"},
                            "ops": {"init": {"call": "init"}, "free": {"call": "free", "set": {"x": "node"}},
                                    "alloc": {"call": "alloc", "result": "x", "failed": "carry"}}}
        self.fails("ownership", 2, "read from $2003 (flags+3)")


class SourceLines(BlameTest):
    def test_assembly_is_quoted_in_the_terminal_and_in_json(self):
        self.counted("inc low ; should be dec", name="src/count.s")
        line = COUNTED.splitlines().index("        {ending}") + 1
        self.assertIn(f"src/count.s:{line}: inc low ; should be dec", self.text())
        self.assertEqual(self.fails("count")["source"],
                         {"file": "src/count.s", "line": line, "text": "inc low ; should be dec"})

    def test_with_no_instruction_to_blame_the_lines_that_ran_are_given(self):
        self.counted("nop")
        self.assertRegex(self.text(), r"path that the call took: a.s:\d+: free: stz flags,x")
        self.assertEqual([each["text"] for each in self.fails("count")["lines_run"]],
                         ["free:   stz flags,x", "nop", "rts"])

    def test_a_source_that_has_changed_or_gone_is_not_passed_off_as_the_line(self):
        self.counted("inc low")
        self.write("a.s", "; new\n" + (self.folder / "a.s").read_text())
        self.fails("count", says="(changed since it was built)")
        (self.folder / "a.s").unlink()
        source = self.fails("count")["source"]
        self.assertEqual((source["file"], source["text"]), ("a.s", ""))

    def test_sdcc_gives_the_line_of_c_from_either_symbol_file(self):
        self.sdcc("beyond = slot + 7;")
        keys = {"memory": {"writable": ["_taken.._taken + 2"]}}
        for symbols in ("out/a.noi", "out/a.map"):
            failure = self.fails("stray-write", 2, f"slot_pool.c:{FAULT_LINE}) writes", symbols=symbols, **keys)
            self.assertEqual(failure["source"],
                             {"file": "src/slot-pool.c", "line": FAULT_LINE, "text": "beyond = slot + 7;"})
        self.passes()
        # With only the file's name to go by, neither of two can be quoted.
        self.write("old/slot-pool.c", IN_C)
        self.assertEqual(self.fails("stray-write", 2, **keys)["source"]["text"], "")

    def test_a_write_in_the_cc65_runtime_is_traced_to_the_line_of_c(self):
        self.cc65("(&beyond)[slot] = slot + 7;")
        failure = self.fails("stray-write", 2, "reached from", memory={"writable": ["_taken.._taken + 2"]})
        self.assertEqual(failure["source"],
                         {"file": "slots.c", "line": FAULT_LINE, "text": "(&beyond)[slot] = slot + 7;"})


class Lcov(BlameTest):
    def lcov(self, **changes):
        result = self.result("fuzz", self.describe(**changes), "--cases", 100, "--jobs", 1, "--lcov", "a.info")
        if not shutil.which("genhtml"):
            self.skipTest("genhtml is not installed")
        done = self.tool("genhtml", "--branch-coverage", "-o", "pages", "a.info")
        self.assertEqual(done.stderr, "")
        return result, (self.folder / "a.info").read_text()

    def expect_all_of(self, result, lcov, file):
        routines = [each for each in result["coverage"]["routines"] if re.search("start|take|give|mark", each["name"])]
        self.assertEqual(len(routines), 4)
        self.assertEqual(re.findall("^SF:(.*)", lcov, re.M), [file])
        self.assertCountEqual(re.findall(r"^FN:\d+,(.*)", lcov, re.M), [each["name"] for each in routines])
        self.assertGreaterEqual(lcov.count("BRDA:"), 6)
        self.assertEqual(lcov.count("BRDA:"), sum(each["branches"] for each in routines))

    def test_sdcc_code_has_every_function_and_branch(self):
        self.sdcc()
        self.expect_all_of(*self.lcov(), "src/slot-pool.c")

    def test_cc65_code_has_them_too_and_no_file_that_the_user_lacks(self):
        self.cc65()
        result, lcov = self.lcov()
        self.expect_all_of(result, lcov, "slots.c")
        self.assertIn("lib/drop.s", " ".join(result["notes"]))
