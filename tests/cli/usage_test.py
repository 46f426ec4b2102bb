from harness import ProgramTest

SOUND = "soa-roots/native"


class Usage(ProgramTest):
    def test_every_command_has_help_with_examples_that_fits_a_terminal(self):
        for command in [(), *((name,) for name in self.flags_by_command())]:
            text = self.run_program(*command, "--help").stdout
            self.assertRegex(text, r"Examples:\n  listcheck ")
            self.assertLessEqual(max(map(len, text.splitlines())), 80, text)

    def test_the_version_is_one_line(self):
        self.assertRegex(self.run_program("--version").stdout, r"^listcheck \d+\.\d+\.\d+\n$")

    def test_list_puts_each_name_first_on_its_line(self):
        names = [line.split()[0] for line in self.run_program("list").stdout.splitlines()]
        self.assertLessEqual({SOUND, "hash/native/small", "stack-alloc/native/double-free"}, set(names))

    def test_each_mistake_is_refused_with_its_cause(self):
        self.write("bad.trace", "push_front\npush_frnt\n")
        self.write("game.prg", b"\x00\xc0\x60")
        for arguments, cause in [
            ((), "a command is needed"),
            (("--json",), "a command is needed"),
            (("--seed", "1", "chek"), "did you mean 'check'?"),
            (("chek",), "did you mean 'check'?"),
            (("check", "soa-root/native"), "did you mean 'soa-roots/native'?"),
            (("check", "hash"), "hash/native"),
            (("check", SOUND, "gone.toml"), "gone.toml"),
            (("check", "--sed", "1"), "did you mean '--seed'?"),
            (("check", "--seed"), "--seed"),
            (("check", "--seed", "-1"), "--seed: '-1' is not a whole number"),
            (("check", "--jobs", "0"), "--jobs: '0' is not a whole number from 1"),
            (("check", "--time", "soon"), "--time: 'soon' is not a time"),
            (("check", "--time", "0s"), "above zero"),
            (("check", "--time", "nan"), "is not a time"),
            (("check", "--seed"), "--seed: its value is missing"),
            (("check", "--junit", "-"), "--junit: '-' is not taken for a stream"),
            (("check", "[]"), "'[]' is neither a subject"),
            (("check", "--", "--json"), "'--json' is neither a subject"),
            (("check", "game.prg"), "game.prg: this is a program"),
            (("replay", "bad.trace", SOUND), "bad.trace: this is a trace"),
            (("replay", SOUND), "replay takes SUBJECT TRACE"),
            (("replay", SOUND, "gone.trace"), "gone.trace"),
            (("replay", SOUND, "bad.trace", "--json"), "bad.trace:2: "),
            (("replay", SOUND, "/dev/zero"), "limit"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments))

    def test_a_flag_that_lost_its_value_does_not_take_the_subject_or_the_next_flag(self):
        descriptor = self.write("game.toml", "mine")
        for command, flag in (("check", "--corpus"), ("check", "--junit"), ("check", "--html"), ("fuzz", "--lcov")):
            for words in ((flag, "game.toml"), (f"{flag}=", SOUND), (SOUND, flag, "--json")):
                with self.subTest(words):
                    self.assertRegex(self.refusal(command, "--cases", 1, *words), f"^{flag}: .*missing")
        self.assertEqual((list(self.folder.iterdir()), descriptor.read_text()), ([descriptor], "mine"))

    def test_a_short_flag_s_value_may_be_joined_to_it(self):
        self.write("t.trace", "push_front\n")
        for word in ("-o=a.cpp", "-ob.cpp", "--output==c.cpp"):
            self.run_program("export", SOUND, "t.trace", word)
        self.assertCountEqual([file.name for file in self.folder.glob("*.cpp")], ["a.cpp", "b.cpp", "=c.cpp"])

    def test_a_value_before_the_command_may_be_a_command_s_name(self):
        failure = self.failure("--corpus", "list", "check", "free-used/native/stale-tail")
        self.assertRegex(failure["file"], "^list/")

    def test_a_command_that_does_not_search_passes_over_the_flags_of_a_search(self):
        flags = ("--seed", 1, "--cases", 1, "--time", "1s", "--jobs", 1, "--corpus", "mine")
        self.assertEqual(self.run_program("list", *flags).stdout, self.run_program("list").stdout)

    def test_flags_may_stand_anywhere_and_be_spelled_freely(self):
        plain = self.result("check", SOUND, "--seed", 255, "--cases", 3)["ops"]
        self.assertEqual(self.result("--seed=$ff", "check", "--cases", "0x3", SOUND.upper(), "--time", "1H30M")["ops"], plain)
