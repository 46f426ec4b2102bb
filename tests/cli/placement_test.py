"""Memory that the descriptor leaves unsaid: a cartridge's ROM, and where a default stack goes."""

from programs import DescriptorTest, tool

SLOT = """
init:   ld hl,taken
        ld (hl),0
        ret
alloc:  ld hl,0x2100
        ld (hl),3
        ld hl,taken
        ld a,(hl)
        cp 1
        ccf
        ret c
        inc (hl)
        ret
"""


class Cartridge(DescriptorTest):
    def cartridge(self, name, taken):
        self.write("a.s", f"taken = {taken}\n{SLOT}")
        tool(self.folder, "z80-unknown-coff-as", "-o", "a.o", "a.s")
        tool(self.folder, "z80-unknown-coff-objcopy", "-O", "binary", "a.o", "a.bin")
        (self.folder / name).write_bytes((self.folder / "a.bin").read_bytes().ljust(0x8000, b"\0"))
        self.descriptor = {
            "cpu": "z80" if name.endswith(".sms") else "sm83",
            "model": "pool",
            "image": {"file": name, "at": 0},
            "nodes": {"first": 0, "count": 1, "used": f"byte[{taken}]"},
            "ops": {"init": {"call": 0}, "alloc": {"call": 6, "failed": "carry"}, "free": {"call": 0}},
        }

    def test_a_pool_in_rom_fails_and_one_in_ram_may_write_to_the_mapper(self):
        for name in ("a.gb", "a.gbc", "a.sms"):
            self.cartridge(name, 0x5000)
            self.assertEqual(self.failure("check", self.describe(), "--seed", 1)["length"], 1)
            self.cartridge(name, 0xC000)
            (assumption,) = self.passes()["assumptions"]
            self.assertRegex(assumption, r"writes to \$2100.* dropped")

    def test_rom_and_writable_still_make_such_a_write_stray(self):
        self.cartridge("a.gb", 0xC000)
        self.fails("stray-write", 1, memory={"rom": ["0..$7FFF"]})
        self.fails("stray-write", 1, memory={"writable": ["$C000..$DFFF"]})
        self.passes(memory={"writable": ["$2100..$2100", "$C000..$DFFF"]})
        self.assertEqual(self.passes(memory={"ignore_writes": ["$2100..$2100"]})["assumptions"], [])

    def test_a_write_to_the_rom_area_of_a_raw_image_is_named(self):
        self.cartridge("a.raw", 0x5000)
        self.assertIn("usually ROM", self.passes()["assumptions"][0])


class DefaultStack(DescriptorTest):
    # The longest unclaimed stretch ends at the code, at $8000.
    FILL = "ld hl,{0}; ld de,{0} + 1; ld bc,{1}; ld (hl),0; ldir"

    def test_it_moves_out_of_a_buffer(self):
        late = "ld a,(count); dec a; jr nz,on; " + self.FILL.format(0x7E00, 0x1FF) + "; on:"
        for hook in (self.FILL.format(0x7E00, 0x1FF), late, "xor a; ld (0x7FBF),a"):
            self.pool("z80", hook)
            (assumption,) = self.passes()["assumptions"]
            self.assertIn("[memory] stack", assumption)

    def test_it_moves_out_of_what_start_up_code_clears(self):
        self.pool("z80", more="boot: " + self.FILL.format(0x7000, 0xFFF) + "; ret")
        self.passes(boot={"from": "boot"})

    def test_code_that_overwrites_its_own_stack_still_fails(self):
        self.pool("z80", "ld hl,1; add hl,sp; ld (hl),0x12")
        self.fails("stack", 1)

    def test_the_c_stack_moves_too(self):
        take = "take: lda #$FF; sta $FFBE; ldy #0; lda (spare),y; inc spare; jmp free"
        self.pool("6502", more=take)
        result = self.passes(abi="cc65", constants={"sp": "spare"},
                             ops={"free": {"call": "take", "set": None, "args": ["u8 node", "u8 0"]}})
        self.assertIn("[memory] c_stack", result["assumptions"][0])

    def test_where_it_cannot_move_the_failure_gives_advice(self):
        self.pool("6502", "lda #$12; sta $1FF")
        self.fails("stack", 1, "give [memory] stack")
        self.passes(memory={"stack": 0x7F})
