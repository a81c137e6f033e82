"""Before 3.11.5, as on Debian 12, Python keeps the half of a possessive group that matched before the rest failed.

So `\\d+(?:\\.\\d+)*+` takes the dot of "9. Deploy". An atomic group, `(?>\\.\\d+)*+`, is right in every version.
"""

import importlib
import pkgutil
import re
from re import _parser as parser

import auditor

# These do their work as they are loaded.
PROGRAMS = ("__main__", "copy_site", "pytest_forks", "pytest_plugin", "runtime")
POSSESSIVE_END = re.compile(r"\)(?:[*+?]|\{[\d,]+\})\+")
MATCH_WHOLE_OR_NOT_AT_ALL = (parser.LITERAL, parser.NOT_LITERAL, parser.IN, parser.ANY, parser.ATOMIC_GROUP)


def has_a_possessive_group(node):
    if isinstance(node, tuple) and node and node[0] is parser.POSSESSIVE_REPEAT:
        _, _, body = node[1]
        if len(body) != 1 or body[0][0] not in MATCH_WHOLE_OR_NOT_AT_ALL:
            return True
    return isinstance(node, tuple | list | parser.SubPattern) and any(map(has_a_possessive_group, node))


def patterns():
    """Some are kept as text until they are needed, so every constant that holds a possessive group counts."""
    for module in pkgutil.walk_packages(auditor.__path__, "auditor."):
        if not module.name.endswith(PROGRAMS):
            values = vars(importlib.import_module(module.name)).values()
            texts = [value.pattern if isinstance(value, re.Pattern) else value for value in values]
            yield from (text for text in texts if isinstance(text, str) and POSSESSIVE_END.search(text))


def test_such_a_group_is_found():
    assert has_a_possessive_group(parser.parse(r"a|(\d+(?:\.\d+)*+)"))


def test_every_possessive_group_is_atomic():
    found = list(patterns())
    assert len(found) > 10
    assert [text for text in found if has_a_possessive_group(parser.parse(text))] == []
