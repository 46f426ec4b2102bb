"""The schema and the reference say what the loader does."""

import json
import re
import runpy
import shutil
import tomllib
import unittest

from harness import BUILD, ROOT, shared_folder
from programs import POOL, DescriptorTest, merged

try:
    import jsonschema
except ImportError:
    jsonschema = None

SCHEMA = json.loads((ROOT / "docs/descriptor.schema.json").read_text())
REFERENCE = "".join((ROOT / f"docs/{page}.md").read_text() for page in ("descriptors", "values", "allocators"))
TABLES = {"top": SCHEMA, **{name: table for name, table in SCHEMA["$defs"].items() if "properties" in table}}
ODD = "qqqqqqqq"
MODELS = {"sequence": "sequence", "table": "table", "arena": "allocator"}


def within(table, keys):
    """The changes to a descriptor that put these keys in one of its tables."""
    places = {
        "top": keys,
        "operation": {"ops": {"alloc": keys}},
        "step": {"ops": {"alloc": {"call": None, "steps": [{"call": "alloc", **keys}]}}},
        "stub": {"stubs": {"free": keys}},
        "symbols": {"symbols": {"file": "a.sym", **keys}},
    }
    if table in MODELS:
        return {"model": MODELS[table], "nodes": None, "free": None, table: keys}
    return places.get(table, {table: keys})


@unittest.skipUnless(jsonschema, "python3-jsonschema is not installed")
class Schema(unittest.TestCase):
    def errors(self, descriptor):
        return [error.message for error in jsonschema.Draft201909Validator(SCHEMA).iter_errors(descriptor)]

    def accepts_all(self, paths):
        self.assertTrue(paths)
        for path in paths:
            self.assertEqual(self.errors(tomllib.loads(path.read_text())), [], path)

    def test_it_is_a_schema(self):
        jsonschema.Draft201909Validator.check_schema(SCHEMA)

    def test_it_accepts_the_bundled_descriptors(self):
        self.accepts_all(list(ROOT.glob("impls/*/*.toml")))

    def test_it_accepts_the_cases(self):
        self.accepts_all(list(shared_folder("LISTCHECK_CASES").glob("*/*.toml")))

    def test_it_accepts_the_descriptors_of_banked_programs(self):
        self.accepts_all(list(shared_folder("LISTCHECK_SUITES").glob("banks/*/*.toml")))

    def test_it_takes_keys_and_words_in_any_letter_case(self):
        text = (ROOT / "docs/descriptor.schema.json").read_text()
        self.assertTrue(runpy.run_path(ROOT / "docs/schema.py")["with_any_case"](text) == text, "run docs/schema.py")
        shouted = {"cpu": None, "CPU": "Z80", "model": "Pool", "skip": "Stray_Write", "nodes": {"count": None, "Count": 4},
                   "free": {"kind": "STACK"}, "ops": {"free": {"call": None, "Call": "free", "abi": "SmallC"}}}
        self.assertEqual(self.errors(merged(POOL, shouted)), [])
        for wrong in ({"cpu": "Z81"}, {"cpu": "z80", "Nodez": {}}, {"cpu": "z80", "nodes": {"count": None}}, {}):
            self.assertNotEqual(self.errors(merged(POOL, wrong)), [])

    def test_it_refuses_an_unknown_key_in_every_table(self):
        sound = {**POOL, "cpu": "z80"}
        self.assertEqual(self.errors(sound), [])
        for table in TABLES:
            self.assertIn(ODD, str(self.errors(merged(sound, within(table, {ODD: 1})))), table)


class Loader(DescriptorTest):
    def setUp(self):
        super().setUp()
        self.pool("6502")

    def listed(self, pattern, changes):
        return set(re.search(pattern, self.refusal("check", self.describe(**changes)))[1].split(", "))

    def test_each_table_has_the_schema_s_keys(self):
        for name, table in TABLES.items():
            self.assertEqual(self.listed(r"the keys are (.*)", within(name, {ODD: 1})), set(table["properties"]), name)

    def test_skip_takes_the_schema_s_properties(self):
        self.assertEqual(self.listed(r"it takes (.*)", {"skip": [ODD]}),
            set(SCHEMA["properties"]["skip"]["anyOf"][0]["anyOf"][0]["enum"]))

    def test_the_reference_names_every_key(self):
        for table in TABLES.values():
            for key in table["properties"]:
                self.assertRegex(REFERENCE, rf"`\[?{key}\b")

    def test_the_reference_s_example_passes(self):
        shutil.copytree(BUILD / "impls/assembled/soa-roots/6502", self.folder, dirs_exist_ok=True)
        example = self.write("sprites.toml", re.search(r"```toml\n(.*?)```", REFERENCE, re.S)[1])
        self.assertEqual(self.result("check", example, "--cases", 3)["peak_live"], 127)
