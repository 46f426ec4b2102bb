# Not under sanitizers: its searches take ten times as long there.
"""A program in banks, from its labels to each report and search."""

import json
import re

from programs import DescriptorTest, tool

# A UxROM cartridge. The pool's code is in bank 1, and a tune's player at the same addresses in bank 2.
CARTRIDGE = """
        .segment "HEADER"
        .byte "NES", $1A, 4, 0, $20
        .res 9
        .zeropage
taken:  .res 1
        .segment "POOL"
init:
free:   lda #0
        sta taken
        rts
alloc:  jsr visit
        lda taken
        cmp #1
        bcs full
        inc taken
full:   rts
sizes:  .byte 11
        .segment "TUNES"
play:   lda taken
        beq quiet
        nop
quiet:  rts
        .res 10, $EA
pitch:  .byte 22
        .segment "FIXED"
visit:  lda #2
        sta $8000
        jsr play
        lda #BACK
        sta $8000
idle:   rts
"""
CARTRIDGE_CONFIG = """
MEMORY { ZP: start = $10, size = $80; H: start = 0, size = 16, file = %O;
         B0: start = $8000, size = $4000, file = %O, fill = yes; B1: start = $8000, size = $4000, file = %O, fill = yes;
         B2: start = $8000, size = $4000, file = %O, fill = yes; B3: start = $C000, size = $4000, file = %O, fill = yes; }
SEGMENTS { ZEROPAGE: load = ZP, type = zp; HEADER: load = H; POOL: load = B1; TUNES: load = B2; FIXED: load = B3; }
"""

# Four slots on a Commander X16, each with its flag at $A000 of a bank of its own. A handle is that bank.
SLOTS = """
flag = $A000
        .export flag
init:   ldx #4
@each:  stx 0
        stz flag
        dex
        bne @each
        stz 0
        rts
alloc:  ldy 0
        ldx #4
@seek:  stx 0
        lda flag
        beq @take
        dex
        bne @seek
        {refused}
        sec
        rts
@take:  inc flag
        sty 0
        clc
        rts
free:   ldy 0
        {freed}
        stz flag
        sty 0
        rts
tick:   lda #9
        sta 0
        rts
"""


class Cartridge(DescriptorTest):
    def build(self, back=1):
        self.write("a.s", CARTRIDGE)
        self.write("a.cfg", CARTRIDGE_CONFIG)
        tool(self.folder, "ca65", "-g", f"-DBACK={back}", "-o", "a.o", "a.s")
        tool(self.folder, "ld65", "-C", "a.cfg", "--dbgfile", "a.dbg", "-Ln", "a.lbl", "-o", "a.nes", "a.o")
        self.descriptor = {
            "machine": "nes", "model": "pool", "image": "a.nes", "symbols": "a.dbg",
            "nodes": {"first": 0, "count": 1, "used": "byte[taken]"},
            "ops": {"init": {"call": "init"}, "alloc": {"call": "alloc", "failed": "carry", "keeps": "banks"},
                    "free": {"call": "free"}},
        }

    def setUp(self):
        super().setUp()
        self.build()

    def test_a_label_s_bank_is_mapped_in_for_its_call_and_stays(self):
        self.passes(ops={"tune": {"does": "nothing", "call": "play"}})
        self.passes(machine=None, cpu="6502")
        self.passes(symbols=["a.lbl", "a.dbg"])

    def test_a_load_reads_the_bank_that_it_names_or_its_label_s_or_what_init_left(self):
        self.passes(ops={"tune": {"does": "nothing", "call": "play"}}, constants={"copy": "pitch", "home": "bank(pitch)"},
                    invariants=["byte[pitch] == 22", "byte[sizes] == 11", "home == 2", "byte[copy, home] == 22",
                                "byte[copy] == byte[pitch, 1]", "byte[pitch, 1] != 22", "byte[taken, 3] == live",
                                "byte[sizes + pitch - copy] == 11", "byte[$8000 + (byte[pitch] - 22)] == $A9"])

    def test_labels_without_banks_need_the_call_to_say(self):
        banked = {name: {"bank": 1} for name in ("init", "alloc", "free")}
        self.passes(symbols="a.lbl", ops=banked)
        self.fails("crash", 0, symbols="a.lbl")
        self.assertIn("has no bank", self.refusal("check", self.describe(symbols="a.lbl", invariants="bank(init) == 1")))

    def test_a_bank_that_is_not_put_back_is_blamed_on_the_last_switch(self):
        self.build(back=2)
        ops = {"alloc": {"call": "alloc + 3"}, "visit": {"does": "nothing", "call": "visit", "keeps": "banks"}}
        failure = self.failure("check", self.describe(ops=ops), "--seed", 1, "--jobs", 1)
        self.assertEqual(failure["properties"][0], "register")
        self.assertIn("went in showing bank 1 and came back showing bank 2", failure["message"])
        text = self.run_program("replay", "a.toml", failure["file"], status=1).stdout
        self.assertRegex(text, r"at \$C002 visit\+2: sta \$8000")

    def test_a_return_into_the_wrong_bank_is_shown_in_that_bank(self):
        self.build(back=2)
        text = self.run_program("check", self.describe(), "--html", "a.html", status=1).stdout
        self.assertRegex(text, r"\$8010 in bank 2 \(pitch, a.s:25\)")
        self.assertIn('"bank":2', (self.folder / "a.html").read_text())

    def test_blame_names_the_bank_its_label_and_its_line(self):
        message = self.fails("stray-write", 0, memory={"writable": ["$300"]})["message"]
        self.assertIn("at $8002 in bank 1 (init+2, a.s:10)", message)

    def test_a_stub_and_an_end_hold_in_their_own_bank_only(self):
        self.passes(stubs={"play": {}})
        self.passes(ops={"free": {"until": "play + 2"}})
        self.fails("ownership", 2, ops={"free": {"until": "free + 2"}})

    def test_coverage_and_mutants_tell_the_banks_apart(self):
        result = self.result("fuzz", self.describe(), "--cases", 200, "--seed", 1, "--jobs", 1, "--lcov", "a.info")
        routines = {(each["name"], each["address"], each["bank"]) for each in result["coverage"]["routines"]}
        self.assertLessEqual({("init", 0x8000, 1), ("play", 0x8000, 2), ("visit", 0xC000, None)}, routines)
        self.assertRegex((self.folder / "a.info").read_text(), r"(?s)DA:9,1.*DA:20,1")
        survivors = self.result("mutate", "a.toml", "--seed", 1, "--jobs", 1, status=None)["survivors"]
        self.assertIn((0x8000, 2), {(each["address"], each["bank"]) for each in survivors})
        self.assertNotIn((0x8002, 1, "drop"), {(each["address"], each["bank"], each["kind"]) for each in survivors})

    def test_the_driver_maps_each_call_s_bank_in_and_runs(self):
        self.write("a.trace", "tune\nalloc\n")
        tune = {"tune": {"does": "nothing", "call": "play"}}
        self.run_program("export", self.describe(ops=tune), "a.trace", "-o", "driver.s")
        source = (self.folder / "driver.s").read_text()
        self.assertRegex(source, r"lda #\$02\s+sta \$8000 .*(?s:.*)jsr \$8000 +; play in bank 2")
        tool(self.folder, "ca65", "-o", "driver.o", "driver.s")
        tool(self.folder, "ld65", "-t", "none", "-o", "driver.bin", "driver.o")
        origin, done = (int(each, 16) for each in
                        re.search(r"driver.bin at \$(\w+).*driver_done at \$(\w+)", re.sub(r"\n; *", " ", source)).groups())
        self.passes(image=["a.nes", {"file": "driver.bin", "at": origin}], boot={"from": origin, "until": done},
                    ops={"init": {"ensures": "old(byte[taken]) == 1"}})


class Slots(DescriptorTest):
    def build(self, refused="sty 0", freed="stx 0"):
        self.write("a.s", SLOTS.format(refused=refused, freed=freed))
        tool(self.folder, "ca65", "-g", "--cpu", "65c02", "-o", "a.o", "a.s")
        tool(self.folder, "ld65", "-t", "none", "-S", "0x800", "-Ln", "a.lbl", "-o", "a.bin", "a.o")
        self.descriptor = {
            "machine": "x16", "model": "pool", "image": {"file": "a.bin", "at": 0x800}, "symbols": "a.lbl",
            "nodes": {"count": 4, "handle": "4 - index", "used": "byte[flag, node]"},
            "ops": {"init": {"call": "init"}, "alloc": {"call": "alloc", "result": "x", "failed": "carry"},
                    "free": {"call": "free", "set": {"x": "node"}}},
        }

    def setUp(self):
        super().setUp()
        self.build()

    def test_a_write_in_another_bank_is_plain_at_a_glance(self):
        self.passes()
        self.build(freed="")
        self.run_program("check", self.describe(), "--seed", 1, status=1)
        text = " ".join(self.run_program("check", "a.toml", status=1).stdout.split())
        self.assertRegex(text, r"'stz \S+' at \$08\w\w \(free\+2\) wrote \$A000 in bank 0, but the field is in bank 4")

    def test_without_a_machine_a_failure_points_out_the_switch(self):
        self.describe(machine=None, cpu="65c02", nodes={"used": "byte[flag]"})
        text = " ".join(self.run_program("check", "a.toml", status=1).stdout.split())
        self.assertRegex(text, r'writes to \$00, as it would to switch one on a Commander X16; machine = "x16"')

    def test_set_writes_in_order_and_into_a_bank_that_it_names(self):
        writes = {"byte[0]": 7, "byte[$A001]": "byte[0] + 1", "word[0]": 8, "byte[$A001, 9]": 3}
        self.passes(ops={"poke": {"does": "nothing", "steps": [{"set": {"byte[0]": 5}}, {"set": writes}],
                                  "ensures": "byte[$A001, 7] == 6 && byte[$A001, 9] == 3 && byte[0] == 8"}})

    def test_ranges_cover_every_bank(self):
        clear = {"init": {"call": None, "set": {"byte[0]": 0}}}
        self.fails("uninitialised-read", 1, "$A000 in bank 4", ops=clear)
        self.passes(ops=clear, memory={"zeroed": ["$A000"], "writable": ["$A000"]})
        self.fails("stray-write", 0, memory={"writable": ["$A001"]})

    def test_a_payload_may_lie_in_its_node_s_bank(self):
        payload = {"payload": "$A001..$A004, node"}
        self.passes(nodes=payload)
        self.build(freed="lda #4\nsta 0\nstz $A002\nstx 0")
        self.fails("value", 3, "$A002 in bank 4", nodes=payload)

    def test_the_mapping_is_part_of_a_proof_s_states(self):
        keeping = self.result("prove", self.describe())["states"]
        self.build(refused="")
        self.assertGreater(self.result("prove", self.describe())["states"], keeping)
        failure = self.failure("prove", self.describe(invariants="byte[0] == 0"))
        self.assertEqual((failure["properties"], failure["length"]), (["assertion"], 5))

    def test_a_proof_tries_the_noise_that_reaches_the_mapper(self):
        self.build(freed="pha\nand #$C0\ncmp #$40\npla\nsta 0\nlda flag\nstx 0")
        self.descriptor["memory"] = {"zeroed": ["$A000"]}
        self.result("prove", self.describe())
        self.build(freed="sta 0\nstz $A001\nstx 0")
        marked = {"init": {"set": {"byte[$A001, 77]": 1}}}
        self.assertEqual(self.failure("prove", self.describe(ops=marked, invariants="byte[$A001, 77] == 1"))["length"], 2)

    def test_a_handler_that_switches_must_switch_back(self):
        tick = {"tick": {"does": "nothing", "call": "tick"}}
        memory = {"zeroed": ["$A000"]}
        self.fails("interrupt", 1, ops=tick, memory=memory, interrupt={"runs": "tick"})
        for saves in ("banks", "0"):
            self.passes(ops=tick, interrupt={"runs": "tick", "saves": saves})
        self.passes(ops={"tick": {**tick["tick"], "set": {"byte[0]": 9}}}, interrupt={"runs": "tick"})

    def test_an_image_runs_on_into_the_next_bank_and_may_be_part_of_a_file(self):
        self.write("data.bin", b"skip" + bytes(range(256)) * 33 + b"end")
        data = {"file": "data.bin", "at": 0xA000, "bank": 10, "offset": 4, "length": 0x2001}
        self.passes(image=[self.descriptor["image"], data], invariants=["byte[$BFFF, 10] == 255", "word[$A000, 11] == 0"])

    def test_an_instruction_may_lie_across_two_windows(self):
        self.write("low.bin", b"\xA9")
        self.write("high.bin", b"\x2A\x60")
        images = [self.descriptor["image"], {"file": "low.bin", "at": 0xBFFF, "bank": 9}, {"file": "high.bin", "at": 0xC000}]
        self.passes(image=images, ops={"far": {"does": "nothing", "call": 0xBFFF, "bank": 9, "ensures": "a == 42"}})

    def refuses(self, key, cause, **changes):
        message = self.refusal("check", self.describe(**changes))
        self.assertIn(cause, message)
        line = int(re.match(r"a\.toml:(\d+): ", message)[1])
        self.assertIn(key, (self.folder / "a.toml").read_text().splitlines()[line - 1])

    def test_mistakes_name_their_line(self):
        image = self.descriptor["image"]
        self.refuses("machine", "no machine 'x61'", machine="x61")
        self.refuses("cpu", "has a 65c02, not a z80", cpu="z80")
        self.refuses("used", "no bank 256 at $A000", nodes={"used": "byte[flag, node + 252]"})
        self.refuses("invariants", "no bank 32 at $C000", invariants="byte[$C000, 32]")
        self.refuses("image", "no bank 256", image=[image, {**image, "at": 0xA000, "bank": 256}])
        self.refuses("image", "past the last", image=[image, {**image, "at": 0xBFFF, "bank": 255}])
        self.refuses("image", "no switched window", image={**image, "bank": 1})
        self.refuses("image", "past the end", image={**image, "offset": 1, "length": 4000})
        self.refuses("bank", "no switched window", ops={"free": {"bank": 1}})
        self.refuses("call", "$A000 in bank 3, outside the image", ops={"free": {"call": 0xA000 + 0, "bank": 3, "set": None},
                                                                         "init": None})
        self.refuses("handle", "twice", nodes={"handle": "index / 2 + 1"})
        self.refuses("first", "beside 'handle'", nodes={"first": 1})
        self.refuses("set", "has no port", ops={"free": {"set": {"port[1]": 1}}})
        self.refuses("used", "need a 'machine'", machine=None, cpu="65c02")
        self.refuses("keeps", "need a 'machine'", machine=None, cpu="65c02", nodes={"used": "byte[flag]"},
                     ops={"free": {"keeps": "banks"}})

    def test_mistakes_in_a_machine_file_name_its_line_too(self):
        window = '[[window]]\nrange = "{}"\nshows = {{ banks = "{}", bank = "{}" }}\n'
        for text, cause in (
                (window.format("$9000..$AFFF", "ram", 0), "m.toml:3: this window overlaps that at $A000..$BFFF"),
                (window.format("$9010..$90FF", "ram", 0), "m.toml:3: a window begins at a multiple of $100"),
                (window.format("$8000..$8FFF", "rum", 0), "m.toml:4: [banks] has no 'rum'"),
                (window.format("$8000..$8FFF", "ram", "page"), "m.toml:4: in 'bank': unknown name 'page'"),
                ('[banks]\nmore = { kind = "ram", size = 3000, count = 1 }', "m.toml:3: a bank's 'size' is a power of two"),
                ('[banks]\nmore = { kind = "ram", size = 65536, count = 300 }', "m.toml:3: with 300 banks"),
                ('[[write]]\nmemory = 2\nset = { page = "value" }', "m.toml:4: [registers] has no 'page'"),
                ('[[write]]\nwhen = 1', "m.toml:2: a rule has one of")):
            self.write("m.toml", 'base = "x16"\n' + text)
            self.refuses("machine", cause, machine="m.toml")

    def test_a_machine_file_may_be_saved_in_any_way(self):
        self.write("Sub/m.toml", '\ufeffBASE = "X16"\r\n[Registers]\r\n\tPage = "$1"\r\n[[Write]]\r\nMemory = "02h"\r\n'
                                 'Set = { PAGE = "Value" }\r\n')
        self.passes(machine="sub\\M.toml")
        self.assertEqual(json.dumps(self.passes(machine="X16", cpu="65C02")["assumptions"]), "[]")
