"""Each calling convention against what its compiler makes of every mix of argument and result sizes."""
# Not under sanitizers

import itertools

from programs import DescriptorTest, link_6502, tool

SIZES = (8, 16, 32)
NAMES = "pqn"
PRELUDE = """
typedef unsigned char u8; typedef unsigned u16; typedef unsigned long u32; typedef void u0;
u8 taken; u32 answer, got_p, got_q, got_n;
void init(void) { taken = 0; }
"""


def long_at(label):
    return f"(word[{label}] | word[{label} + 2] << 16)"


class Conventions(DescriptorTest):
    def mixes(self, most):
        return [(arguments, result) for count in range(most + 1) for arguments in itertools.product(SIZES, repeat=count)
                for result in (0, *SIZES)]

    def source(self, before, after, mixes):
        """Each function keeps its arguments, and gives what `answer` holds."""
        text = PRELUDE
        for number, (arguments, result) in enumerate(mixes):
            parameters = ", ".join(f"u{size} {name}" for size, name in zip(arguments, NAMES)) or "void"
            body = "".join(f"*(u{size} *)&got_{name} = {name}; " for size, name in zip(arguments, NAMES))
            text += f"u{result} {before} f{number}({parameters}) {after} {{ {body}{'return answer;' * (result > 0)} }}\n"
        return text

    def operations(self, mixes, abi):
        operations = {}
        for number, (arguments, result) in enumerate(mixes):
            pairs = list(zip(arguments, NAMES))
            checks = [f"({long_at('_got_' + name)} & {2**size - 1}) == {name}_" for size, name in pairs]
            operations[f"f{number}"] = {
                "does": "nothing", "call": f"_f{number}", **({"abi": abi} if abi else {}),
                "vars": {"wanted": "0..$FFFFFFFF", **{f"{name}_": f"0..{2**size - 1}" for size, name in pairs}},
                "set": {"word[_answer]": "wanted ^ $A55A", "word[_answer + 2]": "wanted >> 16 ^ $3CC3"},
                "args": [f"u{size} {name}_" for size, name in pairs], "returns": f"u{result}" if result else "void",
                "ensures": checks + [f"returned == ({long_at('_answer')} & {2**result - 1})"] * (result > 0),
            }
        return operations

    def describe_pool(self, cpu, abi, **files):
        self.descriptor = {
            "cpu": cpu, "abi": abi, "model": "pool", **files, "nodes": {"first": 0, "count": 1, "used": "byte[_taken]"},
            "ops": {"init": {"call": "_init"}, "free": {"call": "_init"},
                    "alloc": {"set": {"byte[_taken]": 1}, "requires": "live == 0"}},
        }

    def compile_with_sdcc(self, cpu, text):
        self.write("a.c", text)
        tool(self.folder, "sdcc", f"-m{cpu}", "--no-std-crt0", "--max-allocs-per-node", "50", "a.c")
        self.describe_pool(cpu, "sdcccall1", image="a.ihx", symbols="a.noi")

    def agrees(self, mixes, abi, unlike):
        counts = self.passes(ops=self.operations(mixes, abi))["ops_by_name"]
        self.assertEqual([name for name, count in counts.items() if count == 0], [])
        self.failure("check", self.describe(ops=self.operations(mixes, unlike)), "--seed", 1, "--jobs", 1)

    def test_sdcc_s_conventions(self):
        for cpu, abi, keywords, unlike, most in (
                ("z80", "z88dk-callee", "__sdcccall(0) __z88dk_callee", "sdcccall0", 3),
                ("z80", "z88dk-fastcall", "__z88dk_fastcall", "sdcccall1", 1),
                ("z80", "smallc", "__smallc", "sdcccall0", 3),
                ("z80", "smallc-callee", "__smallc __z88dk_callee", "smallc", 2),
                ("sm83", "z88dk-callee", "__sdcccall(0) __z88dk_callee", "sdcccall0", 2),
                ("sm83", "smallc", "__smallc", "sdcccall0", 2),
                ("sm83", "smallc-callee", "__smallc __z88dk_callee", "smallc", 2),
                ("sm83", "gbdk-banked", "__banked", "sdcccall1", 3)):
            with self.subTest(cpu=cpu, abi=abi):
                self.compile_with_sdcc(cpu, self.source("", keywords, self.mixes(most)))
                self.agrees(self.mixes(most), abi, unlike)

    def test_the_symbols_show_that_a_function_is_banked(self):
        for cpu in ("z80", "sm83"):
            self.compile_with_sdcc(cpu, self.source("", "__banked", self.mixes(2)))
            self.agrees(self.mixes(2), None, "sdcccall1")

    def test_cc65_s_cdecl_needs_no_abi_at_the_top(self):
        self.write("a.c", self.source("__cdecl__", "", self.mixes(3)))
        tool(self.folder, "cc65", "-O", "-o", "a.s", "a.c")
        link_6502(self.folder, "none.lib")
        self.describe_pool("6502", None, image={"file": "a.bin", "at": 0x8000}, symbols="a.sym")
        self.agrees(self.mixes(3), "cc65-cdecl", "cc65")

    def test_a_stub_pops_what_the_compiler_s_caller_expects(self):
        mixes = [(arguments, result) for arguments, result in self.mixes(3) if len(arguments) == 3 and result in (8, 32)]
        for abi, keywords in (("sdcccall1", ""), ("z88dk-callee", "__sdcccall(0) __z88dk_callee"), ("smallc", "__smallc"),
                              ("smallc-callee", "__smallc __z88dk_callee")):
            calls = "".join(f"f{number}(1, 2, 3); " for number in range(len(mixes)))
            self.compile_with_sdcc("z80", self.source("", keywords, mixes) + f"void all(void) {{ {calls} answer = 0; }}")
            stubs = {f"_f{number}": {"abi": abi, "args": [f"u{size}" for size in arguments], "returns": f"u{result}"}
                     for number, (arguments, result) in enumerate(mixes)}
            ops = {"all": {"does": "nothing", "call": "_all"}}
            self.passes(stubs=stubs, ops=ops)
            if abi == "sdcccall1":
                self.fails("stack", 1, "returns = ", ops=ops,
                           stubs={name: {"args": stub["args"]} for name, stub in stubs.items()})

    def test_a_convention_is_refused_where_it_cannot_apply(self):
        for cpu, abi, cause in (("sm83", "z88dk-fastcall", "not for the sm83"), ("z80", "cc65-cdecl", "not for the z80"),
                                ("z80", "z88dk-fastcall", "one argument")):
            self.pool(cpu)
            self.assertIn(cause, self.refusal("check", self.describe(ops={"alloc": {"abi": abi, "args": ["u8 0", "u8 0"]}})))
