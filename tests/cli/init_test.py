# Not under sanitizers: its searches take ten times as long there.
import json
import tomllib

from drafts import COMPILERS, STYLES, DraftTest, Program, bundled_programs, faults_of, shared_programs
from harness import ProgramTest

RETURNS = b"\x60" * 64
LABELS = "NIL = $ff\nMAX_SHOTS = 12\nshot_head = 2\nshot_next = $400\nshot_init = $c000\nshot_append = $c008\n"


class Init(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("out/game.prg", b"\x00\xc0" + RETURNS)
        self.write("out/game.sym", LABELS)

    def test_it_finds_the_symbols_beside_the_image_and_lists_the_blanks_that_check_refuses(self):
        self.write("out/game.lbl", "not symbols")
        report = json.loads(self.run_program("init", "out/game.prg", "--json").stdout)
        self.assertEqual((report["file"], report["symbols"]), ("game.toml", ["out/game.sym"]))
        lines = (self.folder / "game.toml").read_text().splitlines()
        asked = [number for number, line in enumerate(lines, 1) if '"?"' in line]
        self.assertTrue(asked)
        self.assertEqual([blank["line"] for blank in report["blanks"]], asked)
        self.assertRegex(self.refusal("check", "game.toml"), rf"game.toml:({'|'.join(map(str, asked))}): ")

    def test_paths_are_written_relative_to_the_descriptor(self):
        self.write("raw.bin", RETURNS)
        said = self.run_program("init", "raw.bin", "--at", "$C000", "--cpu", "65C02", "--symbols", "out/game.sym",
                                "--symbol-format", "assignments", "-o", "my tests/shots.toml").stdout
        self.assertIn("check 'my tests/shots.toml'", said)
        text = (self.folder / "my tests/shots.toml").read_text()
        for part in ('cpu = "65c02"', '{ file = "../raw.bin", at = 0xC000 }', '"../out/game.sym", format = "assignments"'):
            self.assertIn(part, text)

    def test_it_never_overwrites(self):
        mine = self.write("game.toml", "mine")
        self.assertIn("game.toml: already exists", self.refusal("init", "out/game.prg"))
        self.assertEqual(mine.read_text(), "mine")

    def test_a_mistake_is_refused_and_nothing_is_written(self):
        for arguments, cause in [
            (("gone.prg",), "gone.prg"),
            (("out/game.prg", "--symbols", "gone.sym"), "gone.sym"),
            (("out/game.prg", "--cpu", "z81"), "z80"),
            (("out/game.prg", "--op", "remove"), "NAME=LABEL"),
            (("out/game.prg", "--op", "push_bak=shot_append"), "did you mean 'push_back'"),
            (("out/game.prg", "--op", "init=shot_inti"), "shot_init"),
            (("out/game.prg", "--op", "init=shot_next"), "outside the image"),
            (("out/game.prg", "--op", "alloc=shot_append", "--op", "remove=shot_init"), "no one model"),
            (("out/game.prg", "--at", "0x10000"), "--at"),
            (("out/game.prg", "--symbol-format", "assignment"), "assignments"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal("init", *arguments))
                self.assertEqual(list(self.folder.glob("*.toml")), [])


class Verdicts(DraftTest):
    """A sample; tests/soak/init_soak.py has them all."""

    def expect_known_verdict(self, program):
        with self.subTest(program.name):
            program.arguments += ["--cases", 30]
            document = self.draft(program)
            self.assertEqual((document["blanks"], document.get("status")), ([], program.status), document["text"])
            self.assertEqual(self.verdict(document, "--cases", 30, "--jobs", 1), program.status)

    def test_a_sound_and_a_faulty_program_of_each_style_get_their_verdicts(self):
        compilers = iter(COMPILERS[1:] * 2)
        for source in sorted(path.name for path in STYLES.iterdir()):
            compiler = next(compilers) if source.endswith(".c") else None
            for fault in (0, faults_of(source)[1 if source in ("scores.c", "timers.s") else -1]):
                self.expect_known_verdict(self.styled(source, fault, compiler))

    def test_bundled_subjects_get_theirs(self):
        names = {"free-used/sm83-paged/small", "free-used/z80/appends-to-empty/small", "soa-roots/65c02/spins-when-full/small"}
        programs = [program for program in bundled_programs() if program.name in names]
        self.assertEqual(len(programs), len(names))
        for program in programs:
            self.expect_known_verdict(program)

    def test_other_peoples_sound_programs_pass(self):
        programs = [program for program in shared_programs() if program.status == "pass"]
        self.assertTrue(programs)
        for program in programs:
            self.expect_known_verdict(program)

    def test_a_fault_changes_nothing_in_the_layout(self):
        sound, *faulty = (tomllib.loads(self.draft(self.styled("rings.s", fault))["text"]) for fault in faults_of("rings.s"))
        self.assertEqual((sound["lists"]["shape"], sound["lists"]["size"]), ("ring", "byte[`length` + list]"))
        for draft in faulty:
            for table in ("nodes", "lists", "free"):
                self.assertEqual(draft[table], sound[table])


class Cartridges(DraftTest):
    def banked(self, source, fault, banks):
        """A program of styles/ that lies at $4000: its code, and its labels with the bank that `banks` gives, or else 1."""
        program = self.styled(source, fault)
        self.tool("z80-unknown-coff-objcopy", "-O", "binary", "-j", ".text", "a.coff", "a.bin")
        rows = (line.split() for line in (self.folder / f"{program.name}.nm").read_text().splitlines())
        labels = {name: int(address, 16) for address, kind, name in rows if kind in "tb" and name[0] != "."}
        self.write("game.sym", "".join(f"{banks.get(name, 1) if at < 0x8000 else 0:02X}:{at:04X} {name}\n"
                                       for name, at in labels.items()))
        return program, (self.folder / "a.bin").read_bytes().ljust(0x4000, b"\0"), labels

    def expect(self, program, image, rom, machine):
        self.write(image, rom)
        program.arguments[0] = image
        program.arguments += ["--cases", 30]
        document = self.draft(program)
        self.assertEqual((tomllib.loads(document["text"])["machine"], document.get("status")), (machine, program.status),
                         document["text"])

    def test_each_routine_of_a_game_boy_cartridge_runs_in_its_own_bank(self):
        for fault in (0, 1):
            program, code, labels = self.banked("circle.sm83", fault, {"Reset": 2, "Enqueue": 2, "Jump": 2, "Dequeue": 3})
            home, other = bytearray(0x8000), bytearray(code)
            home[0x147:0x149] = 0x19, 1  # an MBC5 with four banks
            other[labels["Dequeue"] - 0x4000] = 0xD3  # no instruction
            self.expect(program, "game.gb", bytes(home + other + code), "gb")

    def test_a_master_system_cartridge(self):
        program, code, _ = self.banked("sentinel.z80", 0, {})
        self.expect(program, "game.sms", bytes(0x4000) + code, "sms")

    def test_a_nes_cartridge_and_ram_that_is_disabled(self):
        self.write("a.s", STACK.format(init="", push="", room=8))
        for name, bss, before, blanks in (("plain", "$300", b"", []), ("disabled", "$6000", b"\xA9\x00\x8D\x01\xA0", ["machine"])):
            self.write("a.cfg", f"MEMORY {{ R: start = {bss}, size = $100; P: start = {0xE000 + len(before)}, size = $100; }}"
                                "SEGMENTS { CODE: load = P; BSS: load = R, type = bss; }")
            self.tool("cl65", "-t", "none", "-g", "-C", "a.cfg", "-Ln", "game.lbl", "-o", "a.bin", "a.s")
            code = (before + (self.folder / "a.bin").read_bytes()).ljust(0x2000, b"\0")
            self.write("game.nes", b"NES\x1a\2\0\x40".ljust(16 + 0x6000, b"\0") + code)  # an MMC3
            arguments = ["game.nes", "--op", "init=$E000", "--op", "push_front=push", "--cases", 5]
            document = self.draft(Program(name, arguments, "pass"))
            self.assertEqual([blank["key"] for blank in document["blanks"]][:1], blanks, document["text"])
            self.assertEqual(document.get("status"), None if blanks else "pass")


STACK = """
        .bss
next:   .res {room}
head:   .res 1
free:   .res 1
        .code
init:   {init}
        lda #$FF
        sta head
        ldx #7
:       sta next,x
        txa
        dex
        bpl :-
        sta free
        rts
push:   {push}
        ldx free
        bmi done
        lda next,x
        sta free
        lda head
        sta next,x
        stx head
done:   rts
"""


class Questions(DraftTest):
    """What cannot be known from the outside is asked, and the question says which key would help."""

    def blanks(self, init="", push="", room=8):
        self.write("a.s", STACK.format(init=init.replace(";", "\n"), push=push.replace(";", "\n"), room=room))
        self.tool("cl65", "-t", "none", "-g", "--start-addr", "0x8000", "-Ln", "a.lbl", "-o", "a.bin", "a.s")
        (self.folder / "a.toml").unlink(missing_ok=True)
        arguments = ["a.bin", "--at", "0x8000", "--op", "init=init", "--op", "push_front=push", "--cases", 5]
        return {blank["key"]: blank["hint"] for blank in self.draft(Program("a", arguments, "pass"))["blanks"]}

    def blanks_of_changed(self, source, *changes):
        text = (STYLES / source).read_text()
        for old, new in changes:
            self.assertIn(old, text)
            text = text.replace(old, new, 1)
        program = self.styled(self.write(f"changed/{source}", text), compiler="cc65" if source.endswith(".c") else None)
        return {blank["key"]: blank["hint"] for blank in self.draft(program)["blanks"]}

    def test_a_list_that_init_forgets(self):
        self.assertIn("cars_in + 1", self.blanks_of_changed("lanes.s", ("sta cars_in+1", ""))["lists.count"])

    def test_lists_that_are_full_before_the_pool_is(self):
        limit = "car_enter: ldy cars_in,x\n cpy #5\n bcc :+\n ldy #$FF\n rts\n:"
        self.assertIn("length < 5", self.blanks_of_changed("lanes.s", ("car_enter:", limit))["nodes.count"])

    def test_an_array_that_keeps_no_order(self):
        fill_gap = "active[i] = active[--n_active];\n  a->live = 0;\n  return;\n  for (n_active--;"
        self.assertIn("another order", self.blanks_of_changed("party.c", ("for (n_active--;", fill_gap))["ops.remove.args"])

    def test_a_value_of_which_only_one_byte_is_compared(self):
        blanks = self.blanks_of_changed("events.c", ("unsigned when, void (*run)(void)", "void (*run)(void), unsigned when"),
                                        ("p->when > when", "(p->when & 255) > (when & 255)"))
        self.assertIn("two bytes", blanks["nodes.value"])

    def test_an_order_that_may_be_signed(self):
        (blank,) = self.draft(self.styled("timers.s", 2))["blanks"]
        self.assertIn("write 7; or else 8", blank["hint"])

    def test_the_plain_program_leaves_none(self):
        self.assertEqual(self.blanks(), {})

    def test_a_routine_that_waits_for_hardware_or_crashes(self):
        self.assertIn("[stubs]", self.blanks(init="; wait: lda $D012; beq wait")["ops.init.set"])
        self.assertIn("still running", self.blanks(push="jmp push")["ops.push_front.set"])
        self.assertIn("[boot]", self.blanks(push="jmp ($0300)")["ops.push_front.set"])

    def test_a_call_into_a_rom_is_the_only_blank(self):
        self.assertEqual(list(self.blanks(push="jsr $FFD2")), ['stubs."$FFD2"'])

    def test_memory_that_nothing_set(self):
        self.assertIn("$0300", self.blanks(push="lda $0300")["memory.zeroed"])

    def test_an_array_with_room_for_one_more(self):
        self.assertIn("room for 9", self.blanks(room=9)["nodes.count"])

    def test_registers_that_no_argument_explains(self):
        self.assertIn("a, x, y", self.blanks(push="cmp #2; bcs done; cpx #2; bcs done; cpy #2; bcs done")["ops.push_front.set"])

    def test_routines_that_only_have_likely_names_are_said_to_be_tried_and_give_no_layout(self):
        self.write("b.prg", b"\x00\xc0" + RETURNS)
        self.write("b.sym", "os_next_char = $ff10\nfirst_foe = $20\nInitSound = $c000\nResetFoes = $c001\nAddFoe = $c002\n")
        said = self.run_program("init", "b.prg").stdout
        for routine in ("InitSound", "ResetFoes", "AddFoe"):
            self.assertIn(routine, said)
        draft = tomllib.loads((self.folder / "b.toml").read_text())
        self.assertEqual((draft["nodes"]["next"], draft["lists"]["head"]), ("?", "?"))
