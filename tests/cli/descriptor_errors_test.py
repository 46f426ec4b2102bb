"""A wrong descriptor is refused at its line, and one that is merely typed differently is read."""

from programs import DescriptorTest, merged, toml

LINKED = {"model": "lists", "free": None, "nodes": {"first": 1, "next": "byte[slots + node]"},
          "lists": {"head": "byte[count]"},
          "ops": {"alloc": None, "free": None, "push_front": {"call": "alloc"}}}


def alloc(**keys):
    return {"ops": {"alloc": keys}}


class Mistakes(DescriptorTest):
    def setUp(self):
        super().setUp()
        self.pool("6502")

    def refuses(self, line_has, says, changes):
        """`line_has` is part of the line that the message must name."""
        with self.subTest(says):
            message = self.refusal("check", self.describe(**changes))
            lines = (self.folder / "a.toml").read_text().splitlines()
            numbers = [number for number, line in enumerate(lines, 1) if line_has in line]
            self.assertTrue(any(f"a.toml:{number}: " in message for number in numbers), message)
            self.assertIn(says, message)

    def test_misspelt_words_get_the_nearest_right_one(self):
        self.refuses("reslt", "did you mean 'result'", alloc(reslt="a"))
        self.refuses("aloc", "did you mean 'alloc'", alloc(call="aloc"))
        self.refuses("cary", "'carry'", alloc(failed="cary"))
        self.refuses("[ops.fre]", "did you mean 'free'", {"ops": {"fre": {"call": "free"}}})
        self.refuses("cpu", "did you mean 'sm83'", {"cpu": "sm38"})
        self.refuses("skip", "'uninitialised-read'", {"skip": ["uninitialized-read"]})
        self.refuses('"head"', "it belongs in [lists]", {"nodes": {"head": 0}})

    def test_the_program_must_be_there(self):
        self.write("bad.hex", ":0100000060FF\n:00000001FF\n")
        self.refuses("image", "missing.bin", {"image": {"file": "missing.bin"}})
        self.refuses("image", "at = ", {"image": "a.bin"})
        self.refuses("image", "checksum", {"image": "bad.hex"})
        self.refuses("image", "$FFFF", {"image": {"at": 0xFFF0}})
        self.refuses("image", "overlaps", {"image": [{"file": "a.bin", "at": at} for at in (0x8000, 0x8001)]})
        self.refuses("symbols", "no-such", {"symbols": {"file": "a.sym", "format": "no-such"}})
        self.refuses("$4000", "outside the image, which loads $8000..", alloc(call="$4000"))
        self.refuses('"call" = "init"', "outside the image", {"image": {"at": 0x9000}})
        self.refuses('"from"', "did not reach $8001", {"boot": {"from": "init", "until": "init + 1"}})

    def test_registers_are_the_cpu_s_own(self):
        self.refuses('"set"', "'hl' is a register of the z80", alloc(set={"hl": 0}))
        self.refuses('"result"', "'hl' is a register of the z80", alloc(result="hl"))
        self.refuses('"keeps"', "no register", alloc(keeps=["q"]))
        self.refuses('"set"', 'written "byte[spare]"', alloc(set={"spare": 0}))
        self.refuses('"set"', "twice", alloc(set={"a": 0, "A": 1}))
        self.refuses("abi", "not for the 6502", {"abi": "sdcccall1"})
        self.refuses('"args"', "needs an 'abi'", alloc(args=["u8 0"]))
        self.refuses('"args"', "no type", {"abi": "cc65", **alloc(args=["int 0"])})
        self.refuses('"args"', "'sp' or 'c_sp'", {"abi": "cc65", **alloc(args=["u8 0", "u8 0"])})

    def test_an_assembler_s_spellings_are_translated(self):
        self.refuses('"failed"', "write 'carry'", alloc(failed="C"))
        self.refuses('"failed"', "write '!zero'", alloc(failed="nz"))
        self.refuses('"keeps"', "write 'zero'", alloc(keeps="z"))
        self.refuses('"set"', "a high byte as (e >> 8)", alloc(set={"x": ">slots"}))

    def test_a_range_in_another_notation_is_not_taken_for_single_bytes(self):
        for key in ("rom", "zeroed", "writable"):
            for written in ([0x200, 0x7FF], "$200-$7FF"):
                self.refuses(f'"{key}"', '"from..to"', {"memory": {key: written}})
        self.passes(memory={"io": [0x2000, 0x2007], "zeroed": "slots - 1"})

    def test_a_field_that_reads_no_memory_is_pointed_out(self):
        run = self.run_program("check", self.describe(free={"size": "count"}), status=1)
        self.assertIn("'count', which has no byte[...]", " ".join(run.stdout.split()))

    def test_a_wide_value_that_is_tried_at_the_default_width_is_an_assumption(self):
        self.pool("6502", more="put: sta spare; stx spare+1; lda #1; rts")
        self.descriptor = merged(self.descriptor, {
            "model": "lists", "free": None, "nodes": {"first": 1, "count": 1, "value": "word[spare]"},
            "ops": {"alloc": None, "free": None,
                    "push_front": {"call": "put", "set": {"a": "value", "x": 0}, "result": "live ? 0 : 1",
                                   "requires": "!live"}}})
        self.assertIn("'value_bits' widens", str(self.passes()["assumptions"]))
        for nodes in ({"value_bits": 8}, {"value": "word[spare] & $FF"}):
            self.assertNotIn("value_bits", str(self.passes(nodes=nodes)["assumptions"]))
        self.fails("value", 1, nodes={"value_bits": 16})

    def test_names_have_a_meaning_where_they_stand(self):
        self.refuses('"set"', "has no value here", alloc(set={"a": "node"}))
        self.refuses('"requires"', "has no value here", alloc(requires="a"))
        self.refuses('"result"', "'returns'", alloc(result="returned"))
        self.refuses('"failed"', "old(...) can only stand", alloc(failed="old(a)"))
        self.refuses('"result"', "write @a for the built-in or `a` for the label", {"constants": {"a": 1}})
        self.passes(constants={"a": 0}, **alloc(result="@a + `a`"))

    def test_constants_may_not_define_each_other(self):
        self.refuses('"P" =', "define each other", {"constants": {"P": "Q + 1", "Q": "P"}})
        self.refuses('"P" =', "by itself", {"constants": {"P": "P"}})
        self.refuses('"P" =', "nowhere", {"constants": {"P": "nowhere"}})
        self.refuses('"P" =', "division by zero", {"constants": {"P": "1 / Q", "Q": 0}})

    def test_the_layout_must_make_sense(self):
        self.refuses('"null"', "also a node", merged(LINKED, {"nodes": {"null": 2}}))
        self.refuses('"first"', "0 by default, which is also a node", merged(LINKED, {"nodes": {"first": 0}}))
        self.refuses('"head"', "cannot hold 'null'", merged(LINKED, {"nodes": {"null": -1}}))
        self.refuses('"reserved"', "also a usable node", {"nodes": {"reserved": [3]}})
        self.refuses('"stride"', "same handle", {"nodes": {"stride": 0}})
        self.refuses("[nodes]", "lacks 'count'", {"nodes": {"count": None}})
        self.refuses('"entry"', "cannot hold the last node", {"nodes": {"count": 300}})
        self.refuses('"rom"', "runs backward", {"memory": {"rom": ["9..1"]}})
        self.refuses('"stack"', "page 1", {"memory": {"stack": 0x8000}})
        self.refuses('"stack"', "keeps from being written", {"memory": {"stack": 0xFF, "rom": ["0..$3FFF"]}})
        self.refuses('"tolerates"', "cannot tolerate", alloc(tolerates=["null"]))

    def test_a_descriptor_that_could_not_fail_is_refused(self):
        self.refuses("[ops.alloc]", "nothing shows which node", {"free": None, **alloc(result=None)})
        self.refuses("[ops.init]", "no operation is described", {"ops": {"alloc": None, "free": None}})

    def test_an_interrupt_handler_is_described_in_full(self):
        self.refuses('"runs"', "did you mean 'alloc'", {"interrupt": {"runs": ["aloc"]}})
        self.refuses('"walks"', "needs lists", {"interrupt": {"walks": True}})
        self.refuses("[interrupt]", "no handler", {"interrupt": {"nmi": True}})

    def test_a_later_format_is_named_before_its_unknown_keys(self):
        self.refuses("format", "later version", {"format": 2, "novelty": 1})

    def test_what_is_left_to_fill_in_says_so(self):
        self.refuses('"result"', "left to fill in", alloc(result="?"))

    def test_what_is_not_toml_is_refused_with_advice(self):
        for line, advice in [
            ("null = $ff", 'put the value in quotes: "$ff"'),
            ('image = { file = "a.bin", at = $8000 }', "such as $ff go in quotes"),
            ('image = { file = "a.bin", at = 8000h }', "such as $ff go in quotes"),
            ("count = 16 ; slots", "begins with '#'"),
            ("// the pool", "begins with '#'"),
        ]:
            refusal = self.refusal("check", self.write("a.toml", f"\n{line}\n").name)
            self.assertIn("a.toml:2: this is not TOML", refusal)
            self.assertIn(advice, refusal)

    def test_an_unknown_key_names_its_operation(self):
        self.refuses('"fail"', "unknown key 'fail' in [ops.alloc]", alloc(fail="carry"))

    def test_each_limit_is_named(self):
        self.refuses('"count"', "limit of 65,535", {"nodes": {"count": 65536}})
        self.refuses('"count" = 4097', "limit of 4,096", merged(LINKED, {"lists": {"count": 4097}}))
        self.refuses('"result"', "limit of 64 deep", alloc(result="(" * 65 + "a" + ")" * 65))
        self.passes(**alloc(result="(" * 64 + "a" + ")" * 64))
        self.assertIn("1 MiB", self.refusal("check", self.write("big.toml", "#" * (1 << 20) + "\n")))

    def test_long_chains_need_no_deep_recursion(self):
        chain = {f"K{n}": f"K{n + 1}" for n in range(20000)}
        self.passes(constants={**chain, "K20000": 4}, nodes={"count": "K0"}, **alloc(result="a" + " + x - x" * 20000))


class Spellings(DescriptorTest):
    def setUp(self):
        super().setUp()
        self.pool("65c02")

    def reads(self, content):
        self.assertEqual(self.result("check", self.write("a.toml", content), "--cases", 2)["peak_live"], 4)

    def test_line_ends_and_encodings_do_not_matter(self):
        text = "# Caf\u00e9\n" + toml(self.descriptor)
        for encoding in ("utf-8-sig", "utf-16", "cp1252"):
            self.reads(text.replace("\n", "\r\n").encode(encoding))

    def test_a_no_break_space_is_a_space(self):
        self.reads(toml(self.descriptor).replace(" = ", "\u00a0=\u00a0").encode())

    def test_words_may_be_in_any_case_and_numbers_in_any_spelling(self):
        self.passes(cpu="65C02", nodes={"count": "%100", "null": "$ff"}, image={"at": "8000h"},
                    ops={"alloc": {"result": "A", "failed": "CARRY"}, "free": {"set": {"a": None, "A": "node"}}})
        self.passes(cpu=6502)

    def test_paths_may_be_as_windows_has_them(self):
        self.write("build/new/GAME.PRG", b"\x00\x80" + (self.folder / "a.bin").read_bytes())
        text = toml(merged(self.descriptor, {"image": "PATH"}))
        for path in (
                '"build/new/GAME.PRG"', r'"build\new\game.prg"', r'"build\\new\\GAME.PRG"', r"'build\new\GAME.PRG'"):
            self.reads(text.replace('"PATH"', path))

    def test_paths_are_relative_to_the_descriptor(self):
        moved = merged(self.descriptor, {"image": {"file": "../a.bin"}, "symbols": ["../a.sym"]})
        self.assertEqual(self.result("check", self.write("sub/b.toml", toml(moved)), "--cases", 2)["status"], "pass")

    def test_constants_can_stand_in_for_a_symbol_file(self):
        self.passes(symbols=None, constants={"count": "$10", "slots": "count + 1", "init": 0x8000,
                                             "alloc": "init + 11", "free": "alloc + 13"})
