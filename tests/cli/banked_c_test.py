# Not under sanitizers: its searches take ten times as long there.
"""SDCC's __banked functions in a Game Boy cartridge, with their links in work RAM or in the cartridge's."""

import json
import tomllib

from harness import ProgramTest
from programs import toml

SOURCE = """
#define SELECT(bank) (*(volatile unsigned char*)0x4000 = (bank))
unsigned char head, spare;
unsigned char __at(LINKS) links[9];
void reset(void) __banked {
  SELECT(0);
  for (unsigned char n = 1; n < 8; n++) links[n] = n + 1;
  links[8] = 0; spare = FIRST; head = 0;
}
unsigned char take(void) __banked {
  unsigned char n = spare;
  if (n) { spare = links[n]; links[n] = head; head = n; }
  return n;
}
void drop(unsigned char n) __banked {
  unsigned char* link = &head;
  while (*link != n) link = &links[*link];
  *link = links[n]; links[n] = spare; spare = n;
}
"""
ROUTINES = ("--op", "init=_reset", "--op", "push_front=_take", "--op", "remove=_drop", "--cases", 10)
MBC5, HUC1 = "0x1B", "0xFF"


class BankedC(ProgramTest):
    def build(self, links, mapper=MBC5, first=1):
        self.write("a.c", SOURCE)
        self.tool("sdcc", "-msm83", "--no-std-crt0", "-bo1", "-Wl-b_CODE_1=0x14000", f"-DLINKS={links}", f"-DFIRST={first}",
                  "a.c")
        self.tool("makebin", "-Z", "-yt", mapper, "-yo", "4", "-ya", "4", "a.ihx", "a.gb")

    def draft(self):
        document = json.loads(self.run_program("init", "a.gb", *ROUTINES, "--json").stdout)
        return document, tomllib.loads((self.folder / "a.toml").read_text())

    def report(self, links):
        self.write("a.toml", toml({
            "format": 1, "machine": "gb", "model": "lists", "abi": "sdcccall1", "image": "a.gb", "symbols": "a.noi",
            "nodes": {"first": 1, "count": 8, "next": f"byte[{links} + node]"}, "lists": {"head": "byte[_head]"},
            "free": {"kind": "list", "head": "byte[_spare]"},
            "ops": {"init": {"call": "_reset"}, "push_front": {"call": "_take", "result": "a"}}}))
        return " ".join(self.run_program("check", "a.toml", status=1).stdout.split())

    def test_init_drafts_only_the_arguments_that_the_function_has(self):
        self.build("0xC100")
        document, draft = self.draft()
        self.assertEqual((document.get("status"), draft["abi"], draft["ops"]["remove"]["args"]),
                         ("pass", "sdcccall1", ["u8 node"]), draft)
        self.assertEqual(draft["ops"]["push_front"]["result"], "returned")

    def test_init_asks_for_the_machine_if_it_cannot_follow_the_switches(self):
        self.build("0xA000", HUC1)
        document, draft = self.draft()
        self.assertEqual([blank["key"] for blank in document["blanks"]], ["machine"], draft)
        self.assertNotIn("_reset", draft["memory"]["writable"])

    def test_init_asks_about_ram_that_is_disabled(self):
        self.build("0xA000")
        self.assertEqual(self.draft()[1]["machine"], "?")

    def test_init_shows_that_it_followed_no_switch(self):
        self.write("a.c", SOURCE.replace("__banked", "").replace("0x4000", "0xFF70"))
        self.tool("sdcc", "-msm83", "--no-std-crt0", "-DLINKS=0xD000", "-DFIRST=1", "a.c")
        self.assertIn("it assumes that no bank is switched", self.run_program("init", "a.ihx", *ROUTINES).stdout)

    def test_a_link_that_disabled_ram_lost_is_blamed(self):
        self.build("0xA000")
        self.assertRegex(self.report("$A000"), r"node 2 is free, but not in the free list read from \$A001 [^;]*; "
                                               "the write to it was lost, because that RAM was disabled")

    def test_a_head_that_skips_a_node_is_blamed(self):
        self.build("0xC100", first=2)
        self.assertRegex(self.report("$C100"), r"node 1 is free, but not in the free list read from \S+ \(_spare\)")
