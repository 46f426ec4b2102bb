import json
import re
import tomllib

from harness import ProgramTest, shared_folder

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


class Drafts(ProgramTest):
    """With any fitting answers a draft loads, though the answers are seldom right for the program."""

    ANSWERS = {
        "cpu": '"z80"', "first": "1", "stride": "1", "count": "2", "null": "0", "bucket": '"key & 1"', "size": "0",
        "next": '"word[$7000 + @node * 2]"', "key": '"byte[$7100 + @node]"', "head": '"word[$7200]"', "entry": "1",
        "set": "{}", "args": "[]", "returns": '"u8"', "result": "1", "failed": "0",
    }

    def expect_it_loads(self, image, symbols):
        output = self.folder / "draft.toml"
        output.unlink(missing_ok=True)
        blanks = json.loads(self.run_program("init", image, "--symbols", symbols, "-o", output, "--json").stdout)["blanks"]
        lines = output.read_text().splitlines()
        for blank in blanks:
            key = blank["key"].rpartition(".")[2]
            found = re.search(r'"\w+"' if key == "does" else r"(?<=the labels fit )0x\w+", blank["hint"])
            lines[blank["line"] - 1] = lines[blank["line"] - 1].replace('"?"', found[0] if found else self.ANSWERS[key])
        output.write_text("\n".join(lines))
        done = self.run_program("check", output, "--cases", 1, "--jobs", 1, status=None)
        self.assertIn(done.returncode, (0, 1, 3), done.stderr + output.read_text())

    def test_each_example_programs_draft_loads_once_it_is_filled_in(self):
        descriptors = sorted(shared_folder("LISTCHECK_CASES").glob("*/sound.toml"))
        self.assertTrue(descriptors)
        for file in descriptors:
            with self.subTest(file.parent.name):
                known = tomllib.loads(file.read_text())
                image = known["image"]["file"] if isinstance(known["image"], dict) else known["image"]
                self.expect_it_loads(file.parent / image, file.parent / known["symbols"])
