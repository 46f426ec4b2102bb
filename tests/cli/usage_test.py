import re

from harness import ProgramTest

SOUND = "soa-roots/native"


class Usage(ProgramTest):
    def test_every_command_has_help_with_examples_that_fits_a_terminal(self):
        overview = self.run_program("--help").stdout
        commands = re.findall(r"^  ([a-z]+)  ", overview, re.MULTILINE)
        self.assertIn("check", commands)
        for text in [overview] + [self.run_program(command, "--help").stdout for command in commands]:
            self.assertRegex(text, r"Examples:\n  listcheck ")
            self.assertLessEqual(max(map(len, text.splitlines())), 80, text)

    def test_the_version_is_one_line(self):
        self.assertRegex(self.run_program("--version").stdout, r"^listcheck \d+\.\d+\.\d+\n$")

    def test_list_puts_each_name_first_on_its_line(self):
        names = [line.split()[0] for line in self.run_program("list").stdout.splitlines()]
        self.assertLessEqual({SOUND, "hash/native/small", "stack-alloc/native/double-free"}, set(names))

    def test_each_mistake_is_refused_with_its_cause(self):
        self.write("bad.trace", "push_front\npush_frnt\n")
        for arguments, cause in [
            ((), "a command is needed"),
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
            (("replay", SOUND), "replay takes SUBJECT TRACE"),
            (("replay", SOUND, "gone.trace"), "gone.trace"),
            (("replay", SOUND, "bad.trace", "--json"), "bad.trace:2: "),
            (("replay", SOUND, "/dev/zero"), "limit"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.refusal(*arguments))

    def test_flags_may_stand_anywhere_and_be_spelled_freely(self):
        plain = self.result("check", SOUND, "--seed", 255, "--cases", 3)["ops"]
        self.assertEqual(self.result("--seed=$ff", "check", "--cases", "0x3", SOUND.upper(), "--time", "1H30M")["ops"], plain)
