# Not under sanitizers: it only runs compilers.
"""A wrong adapter gets a compile error in words."""

import re
import subprocess

from harness import ROOT, ProgramTest

SHAPE = "static constexpr listcheck::Shape shape{.capacity = 8, .first = 1};"
ADD = "int push_front(int, int);"


def adding(statement, members=ADD):
    """An adapter that calls itself SELF. `call` and `effect` take anything, and return nothing."""
    return f"""{SHAPE} {members} static void listcheck_operations(listcheck::Operations<SELF>& ops) {{
        using namespace listcheck;
        [[maybe_unused]] const auto call = [](SELF&, auto...) {{}};
        [[maybe_unused]] const auto effect = [](Lists&, auto...) {{}};
        {statement}; }}"""


def without_nodes(model, statement):
    shape = {"sequence": "SequenceShape shape{.capacity = 8}", "table": "TableShape shape{.capacity = 8}",
             "allocator": "ArenaShape shape{}"}[model]
    return adding(statement, members="").replace(SHAPE, f"static constexpr listcheck::{shape};")


MISTAKES = [
    (ADD, "an adapter needs 'static constexpr listcheck::Shape shape"),
    (SHAPE, "an adapter needs an operation that allocates"),
    (SHAPE + ADD + "void remove(int);", "the adapter's remove must be callable as remove(list, node)"),
    (SHAPE + "int push_front(int);", "the adapter's push_front must be callable as push_front(list, value)"),
    (SHAPE + ADD + "void clear(auto, auto);", "the adapter's clear must be callable as clear(list)"),
    (SHAPE + ADD + "int size(); int size() const;", "the adapter's size must be callable as size(list)"),
    (SHAPE + ADD + "std::vector<int> reserved();", "reserved() must give a std::array"),
    (SHAPE + ADD + "void invariant();", "must give true or false"),
    (SHAPE + ADD + "int next(int);", "next(node) needs head(list)"),
    (SHAPE + ADD + "int head(int); char* next(int);", "either integers or pointers"),
    (SHAPE + "float push_front(int, int);", "returns a handle, a std::optional of one, bool or nothing"),
    (SHAPE + "bool alloc(); void free(int);", "nothing shows which node an allocation took"),
    (SHAPE.replace(", .first = 1", "") + ADD, "shape.null is also a node"),
    (SHAPE.replace("8", "70000") + ADD, "shape.capacity must be from 1 to 65,535"),
    (SHAPE + ADD + "void listcheck_operations(listcheck::Operations<SELF>&) {}",
     "write 'static void listcheck_operations("),
    (adding('ops.add("x", "reverse", call)'), "write ops.add(name, listcheck::does::..., call)"),
    (adding('ops.add("x", takes(a_list), call)'), "write ops.add(name, listcheck::does::..., call)"),
    (adding('ops.add("x", does::reverse, call, effect)'), "write ops.add(name, listcheck::does::..., call)"),
    (adding('ops.add("x", a_list, a_value, call, effect)'), "write ops.add(name, listcheck::does::..., call)"),
    (adding('ops.add("x", does::alloc, call)'), "this meaning is another model's"),
    (adding('ops.add("x", does::reverse, [](SELF&) {})'), "the meaning's variables in the order of the table"),
    (adding('ops.add("x", does::reverse, [](SELF&, int) { return 1; })'), "this meaning has no such answer"),
    (adding('ops.add("x", does::reverse, takes(a_node), call)'), "a meaning of listcheck's can take more numbers"),
    (adding('ops.add("x", takes(3), call, effect)'), "takes() is given a_list"),
    (adding('ops.add("x", takes(a_key), call, effect)'), "only a map has keys"),
    (adding('ops.add("x", takes(a_list), call, effect)', "int alloc();"), "only an adapter with lists can take a_list"),
    (adding('ops.add("x", takes(a_new_node), call, effect)', "int insert(int, int);"), "an effect cannot add to a map"),
    (adding('ops.add("x", takes(a_list), [](int) {}, effect)'),
     "the call must take the adapter, and then what takes()"),
    (adding('ops.add("x", takes(a_node), call, [](Lists&, int) {})'), "the effect must take listcheck::Lists&"),
    (adding('ops.add("x", takes(), call, [](Lists&) { return 1; })'), "the call and the effect must return the same"),
    (adding('ops.add("x", takes(), [](SELF&) { return 1; }, effect)'), "the call and the effect must return the same"),
    (adding('ops.add("x", does::nothing, call).when([](Lists&) { return true; })'),
     "when() is given a function of const"),
    (adding('ops.add("x", does::nothing, call).ensures_failed(call)'), "ensures_failed() is given a function"),
    (adding("ops.payload([](SELF&, int node) { return node; })"), "payload() is given a function"),
    (adding('ops.add("x", takes(), call, [](Lists& model) { model.state<std::string>(); })'),
     "state must be plain data"),
    (adding("ops.size([](SELF&) { return 0; })"), "need a SequenceShape, a TableShape or an ArenaShape"),
    *((without_nodes(model, statement), words) for model, statement, words in [
        ("sequence", 'ops.add("x", does::alloc, call)', "of another model than the adapter's shape says"),
        ("sequence", 'ops.add("x", does::insert_at, [](SELF&, int) {})', "A block is a void*"),
        ("sequence", 'ops.add("x", does::clear, [](SELF&) { return 1; })', "or where it gives a value or a position"),
        ("sequence", 'ops.add("x", takes(a_node), call, [](Values&, auto) {})', "has no lists and no nodes to take"),
        ("sequence", 'ops.add("x", takes(a_key), call, [](Values&, int) {})', "only a table has keys"),
        ("sequence", 'ops.add("x", takes(), call, effect)', "the effect must take listcheck::Values&"),
        ("sequence", 'ops.add("x", does::clear, call).when([](Values&) { return true; })',
         "function of const listcheck::Values&"),
        ("sequence", "ops.size(call)", "size() is given a function of the adapter"),
        ("sequence", "ops.item([](SELF&) { return 0; })", "item() is given a function of the adapter and a position"),
        ("sequence", "ops.entries(call)", "entries() and keys() are for a table"),
        ("sequence", "ops.payload(call)", "payload() is for an adapter with nodes"),
        ("table", "ops.item([](SELF&, int) { return 0; })", "item() is for a sequence"),
        ("table", "ops.entries([](SELF&) {})", "given a function of the adapter and 'auto visit'"),
        ("table", 'ops.add("x", does::nothing, takes(a_position), call)', "only a sequence has positions"),
        ("table", "ops.arena([](SELF&) { return std::span<char>(); })", "arena() is for an allocator"),
        ("allocator", "ops.arena([](SELF&) { return 0; })", "that returns a std::span"),
        ("allocator", "ops.size([](SELF&) { return 0; })", "size() is for a sequence or a table"),
        ("allocator", 'ops.add("x", does::alloc, [](SELF&, int) { return 1; })', "return the block's address"),
        ("allocator", 'ops.add("x", takes(), call, [](Values&) {})', "an allocator's operations have the meanings"),
        ("allocator", 'ops.add("x", does::nothing, takes(a_value), call)', "an allocator has no values"),
        ("allocator", 'ops.add("x", does::clear, call).when(call)', "go in the adapter's admits()"),
    ]),
]


class Adapter(ProgramTest):
    def test_each_mistake_is_explained(self):
        adapters = [f'struct A{n} {{ {body} }};\nLISTCHECK_SUBJECT(A{n}, "{n}");' for n, (body, _) in enumerate(MISTAKES)]
        adapters = [adapter.replace("SELF", f"A{n}") for n, adapter in enumerate(adapters)]
        source = self.write("wrong.cpp", "#include <listcheck/listcheck.hpp>\n" + "\n".join(adapters))
        for compiler in (["clang++", "-ferror-limit=0"], ["g++"]):
            command = [*compiler, "-std=c++20", "-fsyntax-only", f"-I{ROOT}/include", source]
            errors = subprocess.run(command, capture_output=True, text=True).stderr
            messages = "\n".join(line for line in errors.replace("\\'", "'").splitlines() if "error:" in line)
            for _, words in MISTAKES:
                with self.subTest(compiler=compiler[0], words=words):
                    expected = sum(words == other for _, other in MISTAKES)
                    self.assertGreaterEqual(messages.count(words), expected, messages[:3000])

    def test_a_large_subject_gives_an_optimising_gcc_nothing_to_warn_of(self):
        command = ["g++", "-std=c++20", "-O2", "-Wall", "-Wextra", "-Wno-missing-field-initializers", f"-I{ROOT}",
                   f"-I{ROOT}/include", "-S", "-o", "-", ROOT / "impls/hash/native.cpp"]
        self.assertEqual(subprocess.run(command, capture_output=True, text=True).stderr, "")

    def test_operations_of_ones_own_give_gcc_nothing_to_warn_of(self):
        command = ["g++", "-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Wno-missing-field-initializers",
                   f"-I{ROOT}/include",
                   "-fsyntax-only", *(ROOT / "tests/operations" / name for name in ("effects.cpp", "pools.cpp"))]
        self.assertEqual(subprocess.run(command, capture_output=True, text=True).stderr, "")

    def test_no_enumeration_in_the_headers_is_so_narrow_that_gcc_and_clang_pass_it_differently(self):
        headers = "".join(header.read_text() for header in (ROOT / "include").rglob("*.hpp"))
        self.assertEqual(set(re.findall(r"enum class \w+ : (\S+)", headers)), {"std::uint32_t"})

    def test_the_debug_mode_of_the_standard_library_is_refused(self):
        source = self.write("debug.cpp", "#include <listcheck/listcheck.hpp>\n")
        command = ["g++", "-std=c++20", "-E", "-D_GLIBCXX_DEBUG", f"-I{ROOT}/include", source]
        self.assertIn("use _GLIBCXX_ASSERTIONS", subprocess.run(command, capture_output=True, text=True).stderr)
