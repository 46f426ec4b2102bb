"""Makes descriptor.schema.json take keys and fixed words in any letter case, as the loader does.

JSON Schema cannot ignore case, so each list of words needs a pattern beside it. Write a new key or "enum" plainly, and
run this.
"""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

SCHEMA = Path(__file__).with_name("descriptor.schema.json")
WORDS = r'"enum": (\[[^\]]*\])'
ALL_LOWER_CASE = '"if": {"$ref": "#/$defs/in_lower_case"}, "then": '


def pattern_of(words: Iterable[object], dash: str) -> str:
    def spelled(letter: str) -> str:
        return f"[{letter.upper()}{letter}]" if letter.isalpha() else dash if letter in "-_" else letter

    return json.dumps("^(" + "|".join(dict.fromkeys("".join(map(spelled, str(word))) for word in words)) + ")$")


def closed_tables(node: object) -> Iterator[dict]:
    if isinstance(node, dict) and node.get("additionalProperties") is False:
        yield node
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from closed_tables(child)


def with_any_case(text: str) -> str:
    text = re.sub(r'"anyOf": \[\{' + WORDS + r'\}, \{"type": "string", "pattern": "[^"]*"\}\]', r'"enum": \1', text)
    text = re.sub(r'\n *"patternProperties": .*', "", text)
    text = re.sub(re.escape(ALL_LOWER_CASE) + r'\{("required": \[[^\]]*\])\}', r"\1", text)

    tables = closed_tables(json.loads(text))
    text = re.sub(r'( *)"additionalProperties": false,', lambda found: (
        f'{found[0]}\n{found[1]}"patternProperties": {{{pattern_of(next(tables)["properties"], "_")}: true}},'), text)
    text = re.sub(WORDS, lambda found: (
        f'"anyOf": [{{{found[0]}}}, {{"type": "string", "pattern": {pattern_of(json.loads(found[1]), "[-_]")}}}]'), text)
    return re.sub(r'"required": \[[^\]]*\]', lambda found: f"{ALL_LOWER_CASE}{{{found[0]}}}", text)


if __name__ == "__main__":
    SCHEMA.write_text(with_any_case(SCHEMA.read_text()))
