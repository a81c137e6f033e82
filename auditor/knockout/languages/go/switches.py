"""Puts guarded switches at the top of functions, so that one build serves for every knock-out."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from tree_sitter import Node

from auditor.knockout.languages.go import emptying, imports, syntax
from auditor.knockout.languages.go.paths import is_standard
from auditor.knockout.languages.kit.edits import edited
from auditor.knockout.languages.kit.syntax import fields, required, text
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.shape import Knockout, OldText

_RUNTIME = Path(__file__).with_name("runtime.go.txt")
_RUNTIME_IMPORTS = {
    "_auditorJSON": "encoding/json",
    "_auditorOS": "os",
    "_auditorRuntime": "runtime",
    "_auditorStrconv": "strconv",
    "_auditorStrings": "strings",
    "_auditorSync": "sync",
}
_PREDECLARED = frozenset(
    """_ any append bool byte cap clear close complex copy delete error Error float32 float64 int int8 int16 int32 int64
    len make max min new panic print println rune string uint uint8 uint16 uint32 uint64 uintptr""".split()  # noqa: SIM905
)
_TYPE_NAMES = ("type_identifier", "package_identifier")
_COUNTS_FRAMES = frozenset(["recover", "Caller", "Callers"])  # and an old body runs one frame deeper


def can_switch(source: bytes, knockout: Knockout) -> bool:
    if knockout.kind == "empty":
        return True
    new = syntax.node_of(source, knockout.definition)
    old = syntax.node_of(knockout.old.source, knockout.old.definition)
    if new.type not in syntax.FUNCTIONS or old.type != new.type or not _header_fits(old, new):
        return False
    if syntax.digest(syntax.statements(old)) == syntax.digest(syntax.statements(new)):
        return False  # the change is in the header, which a switch leaves as it is
    if _COUNTS_FRAMES & knockout.old.definition.mentions:
        return False
    return _imports_fit(knockout.old, source) and _names_fit(knockout.old, source, new)


def may_not_build(source: bytes, knockout: Knockout) -> bool:
    """Even a line that is the same in both bodies may use something whose type has changed in another file."""
    if knockout.kind == "revert_body":
        return True
    # A value that is written out names its type, which a parameter may hide.
    return "(" in emptying.ending(syntax.node_of(source, knockout.definition)).code


def _header_fits(old: Node, new: Node) -> bool:
    """The new function may have more parameters, if they hide nothing that the old body uses."""
    for name in ("receiver", "type_parameters", "result"):
        if syntax.digest(fields(old, name)) != syntax.digest(fields(new, name)):
            return False
    old_parameters = set(syntax.parameters(old))
    new_parameters = set(syntax.parameters(new))
    added = {name for name, _ in new_parameters - old_parameters}
    if not old_parameters <= new_parameters or added & syntax.names_in([old]):
        return False
    # The header is repeated inside the function, where a parameter called `url` would hide the type `url.URL`.
    header = fields(new, "receiver", "parameters", "result")
    nodes = [node for part in header for node in walk(part)]
    variables = {text(node) for node in nodes if node.type == "identifier"}
    return not any(text(node) in variables for node in nodes if node.type in _TYPE_NAMES)


def _imports_of(old: OldText) -> dict[str, str]:
    used = imports.qualifiers([syntax.node_of(old.source, old.definition)])
    return {name: path for name, path in imports.paths_by_name(syntax.parse(old.source)).items() if name in used}


def _imports_fit(old: OldText, source: bytes) -> bool:
    """Only a package of the standard library is sure to be there still."""
    present = imports.paths_by_name(syntax.parse(source))
    for name, path in _imports_of(old).items():
        can_be_added = name not in present and is_standard(path) and name not in _shapes(source)
        if present.get(name) != path and not can_be_added:
            return False
    return True


@lru_cache(maxsize=8)
def _shapes(source: bytes) -> Mapping[str, set[str]]:
    """For each name that a file declares, fields and methods too, the digests of what its users depend on."""
    shapes = defaultdict(set)
    for node in syntax.top_level(syntax.parse(source)):
        members = find_all(node, "field_declaration", "method_elem")
        for declared in [node, *members] if node.type in syntax.TYPES else [node]:
            shape = fields(declared, "receiver", "type_parameters", "parameters", "result", "type", "value")
            for name in fields(declared, "name"):
                shapes[text(name)].add(syntax.digest(shape))
    return dict(shapes)


def _names_fit(old: OldText, source: bytes, new: Node) -> bool:
    """Other files cannot be seen from here. So a name from one may stand only on a line that the new body has too."""
    function = syntax.node_of(old.source, old.definition)
    old_shapes = _shapes(old.source)
    new_shapes = _shapes(source)
    old_lines = old.source.split(b"\n")
    kept_lines = {line.strip() for line in source[new.start_byte : new.end_byte].split(b"\n")}
    standard = {name for name, path in _imports_of(old).items() if is_standard(path)}
    known = _PREDECLARED | standard | imports.declared_in(function).keys()
    for node in walk(required(function, "body")):
        if node.type not in syntax.NAMES or _qualifier(node) in standard:
            continue
        name = text(node)
        if name in old_shapes:
            if not old_shapes[name] <= new_shapes.get(name, set()):
                return False
        elif old_lines[node.start_point[0]].strip() not in kept_lines:
            is_member = node.type == "field_identifier" and name != "Error"
            if is_member or name not in known:
                return False
    return True


def _qualifier(name: Node) -> str:
    if name.parent is None or name.parent.type not in ("selector_expression", "qualified_type"):
        return ""
    return text(name.parent.children[0])


def with_switches(
    path: str, source: bytes, file_number: int, knockouts: Mapping[int, Knockout], control: Path
) -> bytes:
    """Each file holds its own copy of the runtime. So that is built exactly when the file is, whatever its tags."""
    root = syntax.parse(source)
    present = imports.paths_by_name(root)
    switches = f"_auditor{file_number}"
    needed = dict(_RUNTIME_IMPORTS)
    guards: dict[Node, bytes] = defaultdict(bytes)
    for number, knockout in knockouts.items():
        function = syntax.node_of(source, knockout.definition)
        if knockout.kind == "revert_body":
            code = _run_old_body(knockout.old)
            needed |= {name: package for name, package in _imports_of(knockout.old).items() if name not in present}
        else:
            code = emptying.ending(function).code.encode()
        if emptying.ERRORS.encode() in code:
            needed[emptying.ERRORS] = "errors"
        guards[function] += b"if %s.isOn(%d) { %s };" % (switches.encode(), number, code)
    edits = [imports.adding(root, needed)]
    for function, code in guards.items():
        edits += emptying.guarding(function, code)
    runtime = _RUNTIME.read_text(encoding="utf-8").replace("SWITCHES", switches).replace("NUMBER", str(file_number))
    runtime = runtime.replace("CONTROL", json.dumps(str(control.absolute()), ensure_ascii=False))
    return edited(source, edits) + b"\n" + runtime.encode()


def _run_old_body(old: OldText) -> bytes:
    """As a closure, so that it has its own labels, and its `:=` means what it did."""
    function = syntax.node_of(old.source, old.definition)
    parameters = syntax.parameters(function)
    declared = ", ".join(f"{name} {type_name}" for name, type_name in parameters)
    given = ", ".join(f"{name}..." if type_name.startswith("...") else name for name, type_name in parameters)
    result_and_body = old.source[required(function, "parameters").end_byte : function.end_byte]
    call = b"func(%s)%s(%s)" % (declared.encode(), result_and_body, given.encode())
    return b"return " + call if fields(function, "result") else call + b"; return"
