"""What the tests and trials of fuzzing share: the subjects in tests/fuzz/subjects, and running campaigns."""

import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path

from harness import BUILD, ROOT, ProgramTest

SOURCES = ROOT / "tests/fuzz/subjects"
PILES = BUILD / "tests/fuzz/subjects/check_piles"

DESCRIPTOR = """format = 1
cpu = "{cpu}"
model = "lists"
image = {{ file = "{name}.bin", at = 0x8000 }}
symbols = "{symbols}"
[nodes]
first = 1
count = 127
value = "byte[values + node - 1]"
[lists]
kind = "array"
size = "byte[size]"
entry = "index + 1"
[memory]
writable = ["size..size + 127"]
[ops.init]
call = "init"
[ops.push_back]
call = "push"
set = {{ {register} = "value" }}
result = "a"
failed = "a == 0"
[ops.pop_back]
call = "pop"
failed = "carry"
"""


def faults_of(result):
    return {(failure["properties"][0], failure["operation"]): failure["length"] for failure in result["failures"]}


def session_of(leader):
    """The living processes of the session that `leader` began."""
    members = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, session = status.read_text().rpartition(")")[2].split()[:4]
            if int(session) == leader and state != "Z":
                members.append(int(status.parent.name))
    return members


class FuzzTest(ProgramTest):
    def pile_6502(self, *defines):
        name = "-".join(["pile", *defines]).lower()
        self.tool("ca65", "-g", *(f"-D{define}" for define in defines), "-o", "pile.o", SOURCES / "pile_6502.s")
        self.tool("ld65", "-t", "none", "-S", "0x8000", "-D__STACKSTART__=0xF000",
                  "--dbgfile", f"{name}.dbg", "-o", f"{name}.bin", "pile.o")
        self.write(f"{name}.toml", DESCRIPTOR.format(cpu="6502", name=name, symbols=f"{name}.dbg", register="a"))
        return f"{name}.toml"

    def pile_z80(self):
        self.tool("z80-unknown-coff-as", "-o", "z80.o", SOURCES / "pile_z80.s")
        self.tool("z80-unknown-coff-ld", "-Ttext=0x8000", "-o", "z80.coff", "z80.o")
        self.tool("z80-unknown-coff-objcopy", "-O", "binary", "z80.coff", "z80.bin")
        self.write("z80.nm", self.tool("z80-unknown-coff-nm", "z80.coff").stdout)
        self.write("z80.toml", DESCRIPTOR.format(cpu="z80", name="z80", symbols="z80.nm", register="c"))
        return "z80.toml"

    def locked_subjects(self):
        """Each has one fault, behind five comparisons of inserted bytes."""
        return [(self.program, self.pile_6502("LOCKED")), (self.program, self.pile_z80()), (PILES, "five-bytes")]

    def traces(self, corpus="corpus"):
        return set((self.folder / corpus).rglob("*.trace"))

    def start(self, *arguments, program=None):
        """In a session of its own, so that its workers can be found."""
        process = subprocess.Popen(
            [str(program or self.program), *map(str, arguments)],
            cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never came to pass")
            time.sleep(0.02)

    def survive_kills(self, count, longest_life):
        """Kills campaigns at random moments. Each next one must find what the last one had saved, whole."""
        sound = ["hash/6502", "free-used/native"]
        subjects = [*sound, "stack-alloc/native/double-free"]
        moments = random.Random(count)
        saved = set()
        for seed in range(count):
            campaign = self.start("fuzz", *subjects, "--time", "1h", "--jobs", 2, "--seed", seed)
            time.sleep(moments.uniform(0, longest_life))
            os.kill(campaign.pid, signal.SIGKILL)
            campaign.wait()
            self.wait_until(lambda: not session_of(campaign.pid), seconds=20)
            self.assertLessEqual({path for path in saved if "unshrunk" not in path.name}, self.traces())
            saved = self.traces()
            self.assertEqual({path for path in self.folder.rglob("*") if path.is_file()}, saved)
            for path in saved:
                digest = 0xCBF29CE484222325
                for byte in path.read_bytes():
                    digest = (digest ^ byte) * 0x100000001B3 % 2**64
                self.assertTrue(path.stem.endswith(f"{digest:016x}"), path)
        results = self.results("fuzz", *subjects, "--cases", 100, "--seed", 1, status=1)
        self.assertEqual([(result["status"], result["notes"]) for result in results[:2]], [("pass", [])] * 2)
        return saved
