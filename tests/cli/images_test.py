"""Whole images and the labels that go with them: their banks, their headers, and what is wrong with them."""

import struct

from programs import DescriptorTest, tool

# A pool of one slot for the Z80, whose flag is at $9000. Its lines have these lengths.
CODE = bytes.fromhex("AF 320090 C9  3A0090 EE01 37 C8 320090 B7 C9")
LENGTHS = (1, 3, 1, 3, 2, 1, 1, 3, 1, 1)
ALLOC = 5
POOL = {
    "model": "pool", "symbols": "a.sym", "nodes": {"first": 0, "count": 1, "used": "byte[$9000]"},
    "ops": {"init": {"call": "init"}, "alloc": {"call": "alloc", "failed": "carry"}, "free": {"call": "init"}},
}
ONLY_ELSEWHERE = {"writable": ["$9001"]}


def sld(origin, page, page_size=0x4000, pages=8):
    """The pool, and then a tune at the same addresses of the next page."""
    rows = ["|SLD.data.version|1", f"a.asm|1||0|-1|-1|Z|pages.size:{page_size},pages.count:{pages},slots.count:4"]
    rows += [f"pool.asm|1||0|{page}|{origin}|L|,init,", f"pool.asm|4||0|{page}|{origin + ALLOC}|L|,alloc,"]
    rows += [f"pool.asm|{line + 1}||0|{page}|{origin + sum(LENGTHS[:line])}|T|" for line in range(len(LENGTHS))]
    if pages > 4:
        rows += [f"tune.asm|1||0|{page + 2}|{origin}|L|,a,"]
        rows += [f"tune.asm|{line + 1}||0|{page + 2}|{origin + line}|T|" for line in range(len(CODE))]
    return "\n".join(rows) + "\n"


def bank(content=b""):
    return content.ljust(0x4000, b"\0")


def sna(banks, port=None):
    first = [5, 2, (port or 0) & 7]
    rest = [] if port is None else [number for number in range(8) if number not in first]
    middle = b"" if port is None else bytes([0, 0, port, 0])
    return bytes(27) + middle.join(b"".join(bank(banks.get(number, b"")) for number in part) for part in (first, rest))


def nex(banks, entry):
    header = bytearray(b"NextV1.2".ljust(512, b"\0"))
    header[139] = entry
    for number in banks:
        header[18 + number] = 1
    order = [5, 2, 0, 1, 3, 4, *range(6, 112)]
    return bytes(header) + b"".join(bank(banks[number]) for number in order if number in banks)


class Spectrum(DescriptorTest):
    descriptor = POOL

    def test_a_snapshot_brings_all_its_banks_and_its_mapping(self):
        self.write("a.sym", sld(0xC000, 3))
        for port in (0x14, 0x15):
            self.write("a.sna", sna({3: CODE, 4: b"\4", 5: b"\5", 7: b"\7"}, port))
            first = {"steps": [{"set": {"byte[$9001]": "byte[$C000]"}}, {"call": "init"}], "call": None}
            self.passes(machine="zx128", image="a.sna", ops={"init": first},
                        invariants=[f"byte[$9001] == {port & 7}", "byte[$C000, 7] == 7", "bank(init) == 3"])
        self.passes(cpu="z80", image="a.sna", memory={"bank": 3})
        self.passes(machine="next", image="a.sna", invariants="bank(init) == 6")

    def test_a_48_s_snapshot_is_read_unless_at_allows_for_its_header(self):
        self.write("a.sym", sld(0x8000, 2, pages=4))
        self.write("a.sna", sna({2: CODE}))
        for image in ("a.sna", {"file": "a.sna", "at": 0x4000 - 27}, {"file": "a.sna", "at": 0x4000}):
            self.passes(cpu="z80", image=image)
        self.write("a.sna", sna({}, 0)[:-1])
        self.assertIn("cut short", self.refusal("check", self.describe(cpu="z80", image="a.sna")))

    def test_a_page_that_is_not_mapped_in_names_nothing(self):
        self.write("a.sym", sld(0xC000, 20, 0x2000, 224))
        self.write("a.nex", nex({2: b"", 10: CODE, 11: b"\xC9" * 20}, 10))
        for keys, place in (({"cpu": "z80n"}, "$C001"), ({"machine": "next"}, "$C001 in bank 20")):
            self.fails("stray-write", 0, f"at {place} (init+1, pool.asm:2)", image="a.nex", memory=ONLY_ELSEWHERE, **keys)
        self.assertIn("has a bank 10, but", self.refusal("check", self.describe(machine="zx128", image="a.nex")))
        self.assertIn("no memory that holds", self.refusal("check", self.describe(machine="sms", image="a.nex")))

    def test_a_cspect_map_has_pages_too(self):
        self.write("a.sym", "0000E000 00052000 00 INIT\n0000E005 00052005 00 ALLOC\n")
        self.write("a.nex", nex({20: bytes(0x2000) + CODE}, 0))
        self.passes(machine="next", image="a.nex", invariants="bank(init) == 41")

    def test_a_second_origin_in_a_raw_file_is_bad_input(self):
        self.write("a.sym", sld(0x8100, 2, pages=4))
        image = {"file": "a.bin", "at": 0x8000}
        self.write("a.bin", bytes(0x100) + CODE)
        self.passes(cpu="z80", image=image)
        self.write("a.bin", b"\x18\xFE" + CODE + b"\xC9" * 0x200)
        self.assertRegex(self.refusal("check", self.describe(cpu="z80", image=image)),
                         r"a\.toml:\d+: the image and the labels disagree: 'init' is \$8100, but its code lies at \$8002")

    def test_a_switch_is_pointed_out_where_there_is_no_machine(self):
        for cpu, hook, advice in (("z80", "ld bc,0x7FFD; out (c),a", '"zx128"'), ("z80n", ".byte 0xED,0x91,0x56,9", '"next"'),
                                  ("sm83", "ld hl,0xFF70; ld (hl),2", '"gb"'), ("z80", "out (0xA8),a", "MSX")):
            self.pool(cpu, hook)
            self.assertIn(advice, self.passes()["assumptions"][0])
        self.pool("z80", "out (0xFE),a")
        self.assertEqual(self.passes()["assumptions"], [])

    def test_set_reaches_ports_and_registers(self):
        self.write("a.sym", "init = $8000\nalloc = $8005\n")
        self.write("a.bin", CODE)
        for machine, place, value in (("zx128", "port[$7FFD]", 3), ("next", "nextreg[$56]", 3)):
            self.passes(machine=machine, image={"file": "a.bin", "at": 0x8000}, invariants="byte[$C000, 3] == 9",
                        ops={"init": {"set": {place: value, "byte[$C000]": 9}}})


class Cartridges(DescriptorTest):
    descriptor = {**POOL, "nodes": {**POOL["nodes"], "used": "byte[$C000]"}}
    SEGA = CODE.replace(b"\x90", b"\xC0")
    GAME_BOY = SEGA.replace(b"\x32", b"\xEA").replace(b"\x3A", b"\xFA")

    def game_boy(self, kind=0x19, size=1, banks=4):
        header = (bytes(0x147) + bytes([kind, size, 0, 0, 0, 0, 1]))
        return self.write("a.gb", (bank(header) + bank() + bank(self.GAME_BOY) + bank(b"\xD3" * 20))[:banks * 0x4000]).name

    def test_wla_s_banks_are_used_with_a_machine_and_chosen_without(self):
        self.write("a.sym", "; wlalink\n[labels]\n02:8000 a\n03:8000 init\n03:8005 alloc\n")
        self.write("a.sms", bank() * 2 + bank(b"\xED\0") + bank(self.SEGA))
        self.passes(machine="sms", image="a.sms")
        self.passes(machine="sms", image={"file": "a.sms", "at": 0}, memory={"bank": 3})
        self.passes(cpu="z80", image={"file": "a.sms", "at": 0}, memory={"bank": 3, "stack": 0xDFF0})
        self.fails("crash", 0, "(init)", cpu="z80", image="a.sms", memory={"stack": 0xDFF0})
        self.write("a.sms", bytes(40000))
        self.assertIn("cut short", self.refusal("check", self.describe(machine="sms", image="a.sms")))

    def test_each_game_boy_symbol_format_keeps_its_banks(self):
        for text in ("; rgblink\n03:4000 a\n02:4000 init\n02:4005 alloc\n",
                     "SUMMARY:\nROMX bank #2:\n $4000 = init\n $4005 = alloc\nROMX bank #3:\n $4000 = a\n",
                     "DEF a 0x34000\nDEF init 0x24000\nDEF alloc 0x24005\n"):
            self.write("a.sym", text)
            self.passes(machine="gb", image=self.game_boy())
            self.fails("stray-write", 0, "$4001 in bank 2 (init+1)", machine="gb", image="a.gb", memory=ONLY_ELSEWHERE)

    def test_a_linker_s_bank_0_above_4000_is_the_usual_bank(self):
        self.write("a.sym", "DEF init 0x4000\nDEF alloc 0x4005\n")
        self.write("a.bin", self.GAME_BOY)
        self.passes(machine="gb", image={"file": "a.bin", "at": 0x4000}, invariants="bank(init) == 1")

    def test_a_hex_file_has_its_banks_above_the_address(self):
        self.write("a.sym", "DEF init 0x54000\nDEF alloc 0x54005\n")
        records = [bytes([2, 0, 0, 4, 0, 5]), bytes([len(self.GAME_BOY), 0x40, 0, 0]) + self.GAME_BOY, bytes([0, 0, 0, 1])]
        self.write("a.ihx", "".join(f":{record.hex()}{-sum(record) & 0xFF:02x}\n" for record in records))
        self.passes(machine="gb", image="a.ihx")

    def test_the_lines_of_a_banked_c_file_reach_lcov(self):
        self.write("pool.c", "char taken;\nvoid init(void) { taken = 0; }\n"
                             "char alloc(void) {\n if (taken) return 1;\n taken = 1;\n return 0;\n}\n")
        tool(self.folder, "sdcc", "-msm83", "--debug", "--no-std-crt0", "-bo2", "-Wl-b_CODE_2=0x24000", "pool.c")
        tool(self.folder, "makebin", "-Z", "-yN", "-yt", "0x19", "-yo", "4", "pool.ihx", "pool.gb")
        ops = {"init": {"call": "_init"}, "alloc": {"call": "_alloc", "failed": "a"}, "free": {"call": "_init"}}
        for keys in ({"machine": "gb", "image": "pool.gb"}, {"cpu": "sm83", "image": "pool.gb", "memory": {"bank": 2}}):
            self.run_program("fuzz", self.describe(symbols="pool.noi", ops=ops, **keys), "--cases", 50, "--lcov", "a.info")
            self.assertRegex((self.folder / "a.info").read_text(), r"(?s)SF:pool.c.*DA:5,1")

    def test_a_narrow_map_is_read_though_it_cuts_names(self):
        self.write("a.sym", "ASxxxx Linker V03.00\nHexadecimal  [32-Bits]\n"
                            "     00024000  _pool_ini |    00024005  _pool_all |    00024005  _twin_one\n"
                            "     00024006  _twin_one\n")
        ops = {"init": {"call": "_pool_init"}, "alloc": {"call": "_pool_alloc"}, "free": {"call": "_pool_init"}}
        self.passes(machine="gb", image=self.game_boy(), ops=ops)
        self.assertIn("cuts names at 9", self.refusal("check", self.describe(
            machine="gb", image="a.gb", ops={**ops, "free": {"call": "_twin_one_more"}})))

    def test_what_is_wrong_with_a_cartridge_is_named(self):
        self.write("a.sym", "DEF init 0x24000\nDEF alloc 0x24005\nDEF far 0x94000\n")
        for cartridge, keys, cause in (
                ({"banks": 3}, {}, "cut short: its header announces 65,536 bytes"),
                ({"kind": 5}, {}, 'type $05 (MBC2), which listcheck does not know'),
                ({"kind": 0}, {}, "no mapper to switch them"),
                ({}, {"ops": {"free": {"call": "far"}}}, "'far' is in bank 9, but there is no bank 9"),
                ({}, {"invariants": "byte[$A000, 0]"}, "'cartridge_ram' has none")):
            self.assertIn(cause, self.refusal("check", self.describe(machine="gb", image=self.game_boy(**cartridge), **keys)))
        self.passes(machine="gb-mbc5", image=self.game_boy(kind=0))
        for content, cause in ((bytes([2, 0, 0x70]).ljust(0x800C, b"\0"), 'mapper 7 (AxROM)'),
                               (bytes([2, 0, 0x70]).ljust(0x800C, b"\0"), 'base = "nes"'),
                               (bytes([2, 0, 0]).ljust(0x800B, b"\0"), "cut short"),
                               (bytes([2, 1, 0]).ljust(0x900C, b"\0"), "cut short")):
            self.write("a.nes", b"NES\x1A" + content)
            self.assertIn(cause, self.refusal("check", self.describe(machine="nes", image="a.nes")))


class Headers(DescriptorTest):
    def setUp(self):
        super().setUp()
        self.pool("6502")
        self.code = (self.folder / "a.bin").read_bytes()

    def test_an_atari_program_loads_piece_by_piece(self):
        piece = lambda address, content: struct.pack("<HH", address, address + len(content) - 1) + content
        self.write("a.xex", b"\xFF\xFF" + piece(0x8000, b"\2\2") + piece(0x2E2, b"\0\x80") + piece(0x8000, self.code))
        self.passes(image="a.xex")
        self.passes(image={"file": "a.xex", "at": 0x8000})
        self.write("one.bin", b"\xFF\xFF" + piece(0x8000, self.code))
        for image in ("one.bin", {"file": "one.bin", "at": 0x8000 - 6}):
            self.passes(image=image)
        self.assertIn("loads at $8000", self.refusal("check", self.describe(image={"file": "one.bin", "at": 0x7000})))
        self.write("a.xex", b"\xFF\xFF" + piece(0x8000, self.code)[:-1])
        self.assertIn("cut short", self.refusal("check", self.describe(image="a.xex")))

    def test_an_apple_single_file_says_where_it_loads(self):
        entries = struct.pack(">H6I2HI", 2, 1, 58, len(self.code), 11, 50, 8, 0xC3, 6, 0x8000)
        self.write("b.bin", bytes.fromhex("0005160000020000") + bytes(16) + entries + self.code)
        for image in ("b.bin", {"file": "b.bin", "at": 0x8000}, {"file": "b.bin", "at": 0x8000 - 58}):
            self.passes(image=image)

    def link(self, source, config):
        self.write("a.s", source)
        self.write("a.cfg", config)
        tool(self.folder, "ca65", "-g", "-o", "a.o", "a.s")
        tool(self.folder, "ld65", "-C", "a.cfg", "--dbgfile", "a.sym", "-o", "a.bin", "a.o")

    def test_a_second_org_is_bad_input_unless_start_up_code_moves_what_follows(self):
        pool = (self.folder / "a.s").read_text()
        config = (self.folder / "a.cfg").read_text()
        self.link(pool.replace(".code", ".code\n.org $8000"), config)
        self.passes()
        mover = "move: ldx #60\n@copy: lda $8000+12,x\nsta $8050,x\ndex\nbpl @copy\nrts\n"
        self.link(pool.replace(".code", f".code\n{mover}.org $8050") + ".res 200", config)
        self.assertIn("'init' is $8050, but its code lies at $800C", self.refusal("check", self.describe()))
        self.passes(boot={"from": "move"})

    def test_labels_that_were_linked_into_another_file_name_nothing(self):
        config = (self.folder / "a.cfg").read_text().replace("RAM:", 'B: start = $8000, size = $100, file = "b.bin"; RAM:')
        self.link((self.folder / "a.s").read_text() + '.segment "TUNE"\na1: nop\na2: nop\na3: .res 9\n',
                  config.replace("CODE:", "TUNE: load = B; CODE:"))
        self.fails("stray-write", 0, "(init+2, a.s:8)", memory=ONLY_ELSEWHERE)

    def test_a_read_of_the_6510_s_port_gets_its_own_advice(self):
        self.pool("6502", "lda 1")
        self.fails("uninitialised-read", 1, "the 6510's port")
