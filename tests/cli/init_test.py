import json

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
            (("out/game.prg", "--at", "0x10000"), "--at"),
            (("out/game.prg", "--symbol-format", "assignment"), "assignments"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal("init", *arguments))
                self.assertEqual(list(self.folder.glob("*.toml")), [])
