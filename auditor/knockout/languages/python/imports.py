"""What a file imports, and which other files its strings name."""

import re

from tree_sitter import Node

from auditor.knockout.languages.kit.syntax import field_text, fields, name_of, text
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.python import syntax

_DOTTED_NAME = re.compile(r"([A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+|\w+(?=:))(?::[A-Za-z_]\w*)?")
_MODULE_OPTION = re.compile(r"(?:^|\s)-m\s+([\w.]+)")
_SCRIPT = re.compile(r"(?<![\w./-])[\w./-]+\.py\b")
_LONGEST_COMMAND = 300


def imports_in(root: Node) -> list[str]:
    """`from a import b` gives `a.b`. A module that is run as a program is given as `-m name`."""
    found: list[str] = []
    for node in walk(root, stop_at=("string",)):
        if node.type in ("import_statement", "import_from_statement"):
            found += _modules_of(node)
        elif node.type == "string":
            found += _run_as_module(node)
        elif node.type == "call":
            found += _loaded_by(node)
    return list(dict.fromkeys(found))


def files_named_in(root: Node) -> list[str]:
    """Such as `scripts/run.py`, `app.main:app`, or the `app.db.connect` of a mock."""
    found: list[str] = []
    for value in map(_short_value, find_all(root, "string", stop_at=("string",))):
        dotted = _DOTTED_NAME.fullmatch(value)
        found += [dotted[1]] if dotted else _SCRIPT.findall(value)
    return list(dict.fromkeys(found))


def _short_value(string: Node) -> str:
    value = syntax.string_value(string)
    return value if len(value) <= _LONGEST_COMMAND else ""


def _modules_of(statement: Node) -> list[str]:
    names = [name_of(clause) or text(clause) for clause in fields(statement, "name")]
    module = field_text(statement, "module_name")
    if not module:
        return names
    separator = "" if module.endswith(".") else "."
    return [module, *(module + separator + name for name in names)]


def _run_as_module(string: Node) -> list[str]:
    value = _short_value(string)
    if value == "-m" and string.next_named_sibling is not None:
        return ["-m " + syntax.string_value(string.next_named_sibling)]
    return [f"-m {module}" for module in _MODULE_OPTION.findall(value)]


def _loaded_by(call: Node) -> list[str]:
    loader = syntax.last_name(call)
    if loader not in ("import_module", "__import__", "importorskip", "run_module"):
        return []
    prefix = "-m " if loader == "run_module" else ""
    return [prefix + syntax.string_value(name) for name in syntax.arguments(call)[:1] if name.type == "string"]
