# Not under sanitizers: its searches take ten times as long there.
"""Follows docs/how-to.md: each recipe works as shown, and is needed."""

import tomllib

import docs_test
from harness import ProgramTest


def is_part(part, whole):
    if not isinstance(part, dict):
        return part == whole
    return all(key in whole and is_part(each, whole[key]) for key, each in part.items())


class Recipes(ProgramTest):
    begin = docs_test.Tutorial.begin
    follow_console = docs_test.Tutorial.follow_console

    def follow_page(self):
        for kind, block in self.begin("how-to"):
            if kind == "console":
                self.follow_console(block)
            else:
                file = self.folder / block.splitlines()[0].removeprefix("# ")
                self.assertTrue(is_part(tomllib.loads(block), tomllib.loads(file.read_text())), block)

    def test_each_goes_as_shown_and_fails_without_its_key(self):
        self.follow_page()
        for name, line, other, signature in [
            ("quit", 'call = "wave"\nuntil = "wave_added"\nfailed = "sp == $FF"', 'call = "foe_add_or_quit"\nfailed = "carry"', "stack"),
            ("shots", "count = 6\nreserved = [0, 1, ", "count = 5\nreserved = [0, 1, 7, ", "sentinel"),
            ("evict", 'when_full = "drop-back"', "", "capacity"),
            ("boss", 'start = "adopt"', "", "root"),
            ("banked", "node, 2]", "node, 1]", "ownership"),
            ("keys", "handler_only", "runs", "interrupt"),
            ("cursor", 'call = "foe_kill"\nset = { x = "node" }', 'call = "unlink"\nset = { x = "node", a = "byte[foe_next + node]" }', "assertion"),
        ]:
            with self.subTest(name):
                text = (self.folder / f"{name}.toml").read_text()
                self.assertIn(line, text)
                self.write("other.toml", text.replace(line, other))
                self.assertRegex(self.failure("check", "other.toml", "--seed", 1)["properties"][0], signature)
