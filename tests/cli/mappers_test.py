# Not under sanitizers: it would take minutes.
"""Each machine and mapper against its documentation.

A case is a script of writes and of reads that must give a certain byte, which `alloc` runs before it takes the one
slot of a pool. The sound program must pass. Its faulty twin leaves out the step marked `needed`, and must fail.
"""

import re
import struct

from harness import ROOT
from programs import DescriptorTest

MARK = 0x10  # each 8 KiB of a ROM holds its own number there


def put(address, value):
    return [("put", address, value)]


def out(port, value):
    return [("out", port, value)]


def nextreg(number, value):
    return [("nextreg", number, value)]


def sees(address, value):
    return [("sees", address, value)]


def reads(port, value):
    return [("reads", port, value)]


def needed(steps):
    return [("needed", steps, 0)]


def encode(cpu, steps, is_faulty):
    """A read that gives another byte runs into an illegal opcode."""
    code = b""
    for kind, where, value in steps:
        if kind == "needed":
            code += b"" if is_faulty else encode(cpu, where, False)
            continue
        word, byte = struct.pack("<H", where), bytes([value])
        check = b"\xFE" + byte + b"\x28\x02" + (b"\xD3\xD3" if cpu == "sm83" else b"\xED\x00")
        code += {
            "6502": {"put": b"\xA9" + byte + b"\x8D" + word, "inc": b"\xEE" + word,
                     "sees": b"\xAD" + word + b"\xC9" + byte + b"\xF0\x01\xDB" if cpu == "65c02" else
                             b"\xAD" + word + b"\xC9" + byte + b"\xF0\x01\x02"},
            "8080": {"put": b"\x21" + word + b"\x36" + byte, "sees": b"\x21" + word + b"\x7E" + check,
                     "out": b"\x01" + word + b"\x3E" + byte + b"\xED\x79", "nextreg": b"\xED\x91" + word[:1] + byte,
                     "reads": b"\x01" + word + b"\xED\x78" + check},
        }["6502" if cpu.startswith("65") else "8080"][kind]
    return code


def pool(cpu, taken, first, each, is_faulty):
    """The code, and the offsets of init, alloc and free."""
    word = struct.pack("<H", taken)
    free = encode(cpu, put(taken, 0), False) + (b"\x60" if cpu.startswith("65") else b"\xC9")
    take = (b"\xAD" + word + b"\xC9\x01\xB0\x03\xEE" + word + b"\x60" if cpu.startswith("65")
            else b"\x21" + word + b"\x7E\xFE\x01\x3F\xD8\x34\xC9")
    init = encode(cpu, first, is_faulty)
    return init + free + encode(cpu, each, is_faulty) + take, (0, len(init + free), len(init))


def rom(size, code, at):
    """With the code in each 8 KiB, so that no switch takes it away."""
    parts = [bytearray(0x2000) for _ in range(size // 0x2000)]
    for number, part in enumerate(parts):
        part[MARK:MARK + 3] = number & 0xFF, number >> 8, 0xFF
        part[0x400 + MARK] = number & 0xFF
        part[at:at + len(code)] = code
    return bytearray(b"".join(parts))


class MapperTest(DescriptorTest):
    machine = cpu = taken = origin = None

    def image(self, code):
        return {"file": self.write("a.bin", code).name, "at": self.origin}

    def build(self, each, first=(), is_faulty=False, **cartridge):
        code, offsets = pool(self.cpu, self.taken, first, each, is_faulty)
        init, alloc, free = (self.origin + offset for offset in offsets)
        self.descriptor = {
            "machine": self.machine, "model": "pool", "image": self.image(code, **cartridge),
            "nodes": {"first": 0, "count": 1, "used": f"byte[{self.taken}]"},
            "ops": {"init": {"call": init}, "alloc": {"call": alloc, "failed": "carry"}, "free": {"call": free}},
        }

    def holds(self, each, first=(), **cartridge):
        self.build(each, first, **cartridge)
        self.passes()
        self.build(each, first, True, **cartridge)
        failure = self.failure("check", self.describe(), "--seed", 1, "--jobs", 1)
        self.assertIn(failure["properties"][0], ("crash", "termination", "uninitialised-read", "stray-write"))

    def is_stray(self, address, first=(), **cartridge):
        self.build(put(address, 1), first, **cartridge)
        self.fails("stray-write", 1, f"${address:04X}")


class X16(MapperTest):
    machine, cpu, taken, origin = "x16", "65c02", 0x400, 0x800

    def test_each_bank_of_ram_is_its_own_and_the_registers_read_back(self):
        self.holds(put(0, 255) + put(0xBFFF, 1) + needed(put(0, 127)) + put(0xBFFF, 2) + put(0, 255) + sees(0xBFFF, 1)
                   + sees(0, 255), sees(0, 0) + sees(1, 0))

    def test_the_rom_switches_and_takes_no_write(self):
        self.write("rom.bin", b"\x2A")
        for is_faulty in (False, True):
            self.build(needed(put(1, 4)) + sees(0xC000, 42), is_faulty=is_faulty)
            image = [self.descriptor["image"], {"file": "rom.bin", "at": 0xC000, "bank": 4}]
            self.fails("termination", 1, image=image) if is_faulty else self.passes(image=image)
        self.is_stray(0xC000)

    def test_io_and_the_registers_are_never_stray(self):
        self.build(put(0x9F20, 1) + sees(0x9F20, 0) + put(0, 3) + put(1, 3))
        self.passes(memory={"writable": ["$400"]})


class Spectrum128(MapperTest):
    machine, cpu, taken, origin = "zx128", "z80", 0x9000, 0x8000

    def test_banks_5_and_2_show_twice(self):
        self.holds(needed(out(0x7FFD, 5)) + put(0xC100, 7) + sees(0x4100, 7) + out(0x7FFD, 2) + put(0xE000, 8)
                   + sees(0xA000, 8) + out(0x7FFD, 0))

    def test_the_port_is_decoded_by_two_lines(self):
        self.holds(out(0x7FFD, 3) + put(0xC000, 3) + needed(out(0x1234, 4)) + put(0xC000, 4) + out(0x00FD, 3)
                   + out(0xFFFD, 4) + out(0x00FE, 4) + sees(0xC000, 3))

    def test_the_lock_lasts(self):
        self.holds(out(0x7FFD, 4) + sees(0xC000, 3), needed(out(0x7FFD, 0x23)) + put(0xC000, 3))

    def test_the_rom_bit_is_part_of_the_mapping(self):
        self.build(out(0x7FFD, 0x10))
        self.fails("register", 1, "window at $0000", ops={"alloc": {"keeps": "banks"}})
        self.is_stray(0x0010)


class Next(MapperTest):
    machine, cpu, taken, origin = "next", "z80", 0x9000, 0x8000

    def test_a_page_shows_in_any_slot(self):
        for slot in (0, 1, 2, 3, 7):
            self.holds(nextreg(0x56, 223) + put(0xC001, 9) + needed(nextreg(0x50 + slot, 223))
                       + sees(slot * 0x2000 + 1, 9))

    def test_the_ports_reach_the_registers_both_ways(self):
        first = [step for slot, page in enumerate((255, 255, 10, 11, 4, 5, 0, 1))
                 for step in out(0x243B, 0x50 + slot) + reads(0x253B, page)]
        self.holds(nextreg(0x57, 30) + put(0xE000, 30) + out(0x243B, 0x56) + needed(out(0x253B, 30)) + sees(0xC000, 30)
                   + reads(0x253B, 30), first)

    def test_the_128_s_ports_page_two_slots_and_put_the_rom_back(self):
        self.holds(nextreg(0x50, 9) + out(0xDFFD, 1) + needed(out(0x7FFD, 3)) + out(0x243B, 0x57) + reads(0x253B, 23)
                   + out(0x243B, 0x50) + reads(0x253B, 255))
        self.holds(needed(nextreg(0x8E, 0x38)) + out(0x243B, 0x56) + reads(0x253B, 6))

    def test_the_lock_stops_the_port_but_not_the_registers(self):
        self.holds(out(0x7FFD, 0x21) + out(0x7FFD, 3) + out(0x243B, 0x56) + reads(0x253B, 2) + nextreg(0x56, 9)
                   + reads(0x253B, 9) + needed(nextreg(8, 0x80)) + out(0x7FFD, 4) + reads(0x253B, 8))

    def test_the_plus_3_s_layout_has_ram_at_0(self):
        self.holds(put(0xC000, 5) + needed(out(0x1FFD, 1)) + sees(0, 5) + out(0x1FFD, 0), nextreg(0x56, 0) + put(0xC000, 0))

    def test_layer_2_takes_writes_under_the_rom(self):
        self.holds(needed(out(0x123B, 0x41)) + put(0x2000, 6) + out(0x123B, 0) + nextreg(0x56, 19) + sees(0xC000, 6))
        self.is_stray(0x2000)

    def test_the_default_stack_is_in_slot_5(self):
        self.build([])
        self.passes(ops={"alloc": {"ensures": "sp >> 13 == 5"}})


class GameBoy(MapperTest):
    machine, cpu, taken, origin = "gb", "sm83", 0xC000, 0x500

    def image(self, code, kind=0x1B, size=0x20000, ram=3):
        data = rom(size, code, self.origin)
        data[0x147:0x14A] = kind, (size // 0x8000).bit_length() - 1, ram
        data[0x14D] = 1
        return self.write("a.gb", bytes(data)).name

    def shows(self, bank, address=0x4000):
        return sees(address + MARK, bank * 2 & 0xFF) + sees(address + MARK + 1, bank * 2 >> 8)

    def test_mbc1_has_five_bits_and_means_1_by_0(self):
        self.holds(put(0x2000, 0xE3) + self.shows(3) + needed(put(0x3FFF, 0)) + self.shows(1) + put(0x2000, 0x10)
                   + self.shows(0), self.shows(1), kind=1)

    def test_mbc1_s_second_register_reaches_bank_0_only_in_mode_1(self):
        self.holds(put(0x6000, 0) + put(0x4000, 1) + put(0x2000, 0) + self.shows(0x21) + self.shows(0, 0)
                   + needed(put(0x6000, 1)) + self.shows(0x20, 0), kind=1, size=0x100000, ram=0)

    def test_mbc1_s_ram_only_switches_in_mode_1(self):
        self.holds(put(0, 0x0A) + put(0x6000, 0) + put(0x4000, 2) + put(0xA000, 1) + needed(put(0x6000, 1))
                   + put(0xA000, 2) + put(0x4000, 0) + sees(0xA000, 1), kind=3)

    def test_mbc3_has_seven_bits_and_a_clock_beside_its_ram(self):
        self.holds(put(0x2000, 0xA0) + self.shows(0x20) + put(0x2000, 0) + self.shows(1) + put(0, 0x0A) + put(0x4000, 0)
                   + put(0xA000, 7) + needed(put(0x4000, 8)) + put(0x6000, 1) + put(0xA000, 9) + put(0x4000, 0)
                   + sees(0xA000, 7), kind=0x10, size=0x100000)

    def test_mbc5_has_nine_bits_and_a_bank_0(self):
        self.holds(put(0x3000, 0) + put(0x2000, 0) + self.shows(0) + put(0x2FFF, 2) + needed(put(0x3000, 1))
                   + self.shows(0x102), self.shows(1), size=0x800000)
        self.is_stray(0x6000)

    def test_the_rumble_bit_is_no_part_of_the_bank(self):
        self.holds(put(0, 0x0A) + put(0x4000, 1) + needed(put(0xA000, 1)) + put(0x4000, 9) + sees(0xA000, 1),
                   kind=0x1E, ram=4)

    def test_disabled_ram_loses_writes_and_reads_ff(self):
        for kind in (0x03, 0x13, 0x1B):
            self.holds(needed(put(0x1FFF, 0x1A)) + put(0xA000, 1) + put(0, 0) + put(0xA000, 2) + sees(0xA000, 0xFF)
                       + put(0, 0x0A) + sees(0xA000, 1) + put(0, 0), sees(0xA000, 0xFF), kind=kind)
        self.build(put(0xA000, 1))
        self.assertIn("disabled", self.passes()["assumptions"][0])

    def test_work_ram_means_1_by_0_and_has_an_echo(self):
        self.holds(put(0xFF70, 0) + put(0xD000, 1) + needed(put(0xFF70, 7)) + put(0xF000, 7) + sees(0xD000, 7)
                   + sees(0xFF70, 0xFF) + put(0xFF70, 1) + sees(0xD000, 1) + put(0xE100, 3) + sees(0xC100, 3))

    def test_a_load_means_1_by_0_too_and_the_default_stack_is_not_switched(self):
        self.build([], put(0xD000, 5))
        self.passes(invariants=["byte[$D000, 0] == 5", "byte[$D000, 1] == 5"], ops={"alloc": {"ensures": "sp >> 12 == $C"}})

    def test_without_a_mapper_every_write_to_rom_is_stray(self):
        self.is_stray(0x2000, self.shows(1), kind=0, size=0x8000, ram=0)


class Nes(MapperTest):
    machine, cpu, taken, origin = "nes", "6502", 0x300, 0xE500

    def image(self, code, mapper=0, size=0x8000, extra=b""):
        header = b"NES\x1A" + bytes([size // 0x4000, 0, mapper << 4]) + extra
        return self.write("a.nes", header.ljust(16, b"\0") + rom(size, code, 0x500)).name

    def shows(self, *parts):
        return [step for index, part in enumerate(parts) for step in sees(0x8000 + index * 0x2000 + MARK, part)]

    def mmc1(self, address, value):
        return [step for bit in range(5) for step in put(address, value >> bit & 1)]

    def test_nrom_mirrors_its_ram_and_a_small_rom(self):
        self.holds(needed(put(0x1FFF - 0x300, 4)) + sees(0x4FF, 4) + put(0x6000, 5) + sees(0x6000, 5) + put(0x2000, 1)
                   + self.shows(0, 1, 0, 1), size=0x4000)
        self.is_stray(0x8000, self.shows(0, 1, 2, 3))

    def test_writable_covers_a_mirror(self):
        self.build(put(0x0C00, 1))
        self.passes(memory={"writable": ["$300..$400"]})
        self.fails("stray-write", 1, memory={"writable": ["$300..$3FF"]})

    def test_there_is_no_decimal_mode(self):
        code = bytes.fromhex("A9008D0003 60  F8A9091869 01D88D0103 AD0003C901B003EE000360")
        self.descriptor = {
            "model": "pool", "cpu": "6502", "image": {"file": self.write("a.bin", code).name, "at": 0x8000},
            "nodes": {"first": 0, "count": 1, "used": "byte[$300]"},
            "ops": {"init": {"call": 0x8000}, "alloc": {"call": 0x8006, "failed": "carry", "ensures": "byte[$301] == 10"}},
        }
        self.passes(machine="nes")
        self.fails("assertion", 1)

    def test_uxrom_fixes_the_last_bank(self):
        self.holds(needed(put(0xFFFF, 5)) + self.shows(10, 11, 14, 15), self.shows(0, 1), mapper=2, size=0x20000)

    def test_mmc1_has_three_modes(self):
        for control, parts in ((0x0C, (10, 11, 14, 15)), (0x08, (0, 1, 10, 11)), (0x00, (8, 9, 10, 11))):
            self.holds(self.mmc1(0x8000, control) + needed(self.mmc1(0xE000, 5)) + self.shows(*parts),
                       self.shows(0, 1, 14, 15), mapper=1, size=0x20000)

    def test_mmc1_is_reset_by_bit_7_and_by_inc(self):
        for reset in (put(0x8000, 0x80), [("inc", 0x8000 + MARK + 2, 0)]):
            self.holds(self.mmc1(0x8000, 0) + put(0xE000, 1) + needed(reset) + self.mmc1(0xE000, 2)
                       + self.shows(4, 5, 14, 15), mapper=1, size=0x20000)

    def test_mmc1_disables_its_ram_and_reaches_512_kib(self):
        self.holds(self.mmc1(0xE000, 0) + put(0x6000, 1) + needed(self.mmc1(0xE000, 0x10)) + put(0x6000, 2)
                   + self.mmc1(0xE000, 0) + sees(0x6000, 1), mapper=1)
        self.holds(needed(self.mmc1(0xA000, 0x10)) + self.shows(32, 33, 62, 63), mapper=1, size=0x80000)

    def test_mmc1_switches_the_ram_that_a_new_header_announces(self):
        self.holds(self.mmc1(0xA000, 0) + put(0x6000, 1) + needed(self.mmc1(0xA000, 4)) + put(0x6000, 2)
                   + self.mmc1(0xA000, 0) + sees(0x6000, 1), mapper=1, extra=bytes([8, 0, 0, 0x90]))

    def test_mmc3_exchanges_two_windows(self):
        self.holds(put(0x8000, 6) + put(0x8001, 3) + put(0x9FFE, 7) + put(0x9FFF, 4) + put(0x8000, 2) + put(0x8001, 9)
                   + put(0xC000, 1) + put(0xE001, 1) + self.shows(3, 4, 14, 15) + needed(put(0x8000, 0x40))
                   + self.shows(14, 4, 3, 15), mapper=4, size=0x20000)

    def test_mmc3_protects_its_ram(self):
        for value in (0xC0, 0x00):
            self.holds(put(0x6000, 1) + needed(put(0xA001, value)) + put(0x6000, 2) + put(0xA001, 0x80) + sees(0x6000, 1),
                       mapper=4)

    def test_selecting_a_latch_keeps_the_banks(self):
        self.build(put(0x8000, 7), mapper=4)
        self.passes(ops={"alloc": {"keeps": "banks"}})

    def test_a_call_maps_any_bank_into_any_window(self):
        for mapper, size, windows in ((1, 0x4000, (0x8000, 0xC000)), (2, 0x4000, (0x8000,)),
                                      (4, 0x2000, (0x8000, 0xA000, 0xC000))):
            for window in windows:
                self.build([], mapper=mapper, size=0x20000)
                peek = {"does": "nothing", "vars": {"n": f"0..{0x20000 // size - 1}"}, "bank": "n",
                        "call": window + 0x600, "ensures": f"a == n * {size // 0x2000}"}
                data = bytearray((self.folder / "a.nes").read_bytes())
                for part in range(16):
                    start = 16 + part * 0x2000 + 0x600
                    data[start:start + 3] = 0xA9, part, 0x60
                self.write("a.nes", bytes(data))
                self.assertGreater(self.passes(ops={"peek": peek})["ops_by_name"]["peek"], 20)

    def test_the_manual_s_example_of_another_mapper_switches_32_kib(self):
        manual = (ROOT / "docs/banks.md").read_text()
        self.machine = self.write("axrom.toml", re.search(r'```toml\n(base = .*?)```', manual, re.S)[1]).name
        self.holds(needed(put(0x8000, 2)) + self.shows(8, 9, 10, 11), mapper=7, size=0x20000)


class MasterSystem(MapperTest):
    machine, cpu, taken, origin = "sms", "z80", 0xC000, 0x100

    def image(self, code, header=b""):
        return self.write("a.sms", header + rom(0x20000, code, self.origin)).name

    def test_three_slots_switch_but_not_the_first_kib(self):
        first = sees(0x400 + MARK, 0) + sees(0x4000 + MARK, 2) + sees(0x8000 + MARK, 4) + sees(0xFFFF, 2)
        self.holds(needed(put(0xFFFD, 3)) + put(0xFFFE, 4) + put(0xFFFF, 13) + sees(MARK, 0) + sees(0x400 + MARK, 6)
                   + sees(0x4000 + MARK, 8) + sees(0x8000 + MARK, 10), first)

    def test_the_registers_reach_ram_but_ram_does_not_reach_them(self):
        self.holds(needed(put(0xFFFF, 5)) + sees(0xDFFF, 5) + put(0xDFFF, 6) + sees(0xFFFF, 6) + sees(0x8000 + MARK, 10),
                   header=bytes(512))

    def test_two_banks_of_ram_cover_the_third_slot(self):
        self.holds(put(0xFFFC, 8) + put(0x8000, 1) + needed(put(0xFFFC, 12)) + put(0x8000, 2) + put(0xFFFC, 8)
                   + sees(0x8000, 1) + put(0xFFFC, 0) + sees(0x8000 + MARK, 4))
        self.is_stray(0x8000)

    def test_a_call_s_bank_reads_back_even_after_ram_is_cleared(self):
        self.build(sees(0xFFFE, 1), put(0xDFFE, 0))
        banked = {"call": self.descriptor["ops"]["alloc"]["call"] + 0x4000, "bank": 1}
        self.passes(ops={"alloc": banked})
        self.fails("crash", 1)


class Msx(MapperTest):
    machine, cpu, taken, origin = str(ROOT / "examples/machines/msx-konami.toml"), "z80", 0xE000, 0x4100

    def image(self, code):
        return self.write("a.rom", bytes(rom(0x20000, code, 0x100))).name

    def test_the_example_switches_three_windows(self):
        self.holds(put(0x6000, 5) + needed(put(0x8000, 6)) + put(0xBFFF, 7) + sees(0x4000 + MARK, 0)
                   + sees(0x6000 + MARK, 5) + sees(0x8000 + MARK, 6) + sees(0xA000 + MARK, 7), sees(0xA000 + MARK, 3))
        self.is_stray(0x4000)


class C64(MapperTest):
    machine, cpu, taken, origin = str(ROOT / "examples/machines/c64.toml"), "6502", 0x400, 0x800

    def test_the_example_writes_to_the_ram_under_a_rom(self):
        for address, port in ((0xA000, 0x36), (0xE000, 0x35)):
            self.holds(put(1, 0x37) + put(address, 9) + sees(address, 0) + needed(put(1, port)) + sees(address, 9),
                       sees(1, 0x37) + sees(0, 0x2F))

    def test_the_example_s_io_hides_the_ram_from_writes(self):
        self.holds(put(1, 0x34) + put(0xD000, 1) + needed(put(1, 0x35)) + put(0xD000, 2) + put(1, 0x34) + sees(0xD000, 1))
