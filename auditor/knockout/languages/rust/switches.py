"""Puts a guarded switch at the top of a function, so that one build serves for every run."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from auditor.knockout.languages.kit.edits import Edit, edited, insertion, replacing
from auditor.knockout.languages.kit.syntax import COMMENTS, field, required
from auditor.knockout.languages.kit.walks import walk
from auditor.knockout.languages.rust import emptying, syntax
from auditor.knockout.languages.rust.items import Item, item_at, items_in
from auditor.knockout.languages.rust.old_code import OldCode
from auditor.knockout.languages.shape import Knockout

_RUNTIME = Path(__file__).with_name("runtime.rs")
_CANNOT_CALL_THE_RUNTIME = re.compile(r"#\[(?:unsafe\()?(?:naked|panic_handler)\b")
_RUNS_IN_THE_COMPILER = re.compile(rb"\bproc_macro|\bsyn::|\bquote!")


@lru_cache(maxsize=64)
def _names_in_constants(source: bytes) -> set[str]:
    """What the file evaluates as it compiles."""
    constants = []
    for node in walk(syntax.parse(source)):
        if node.type in ("const_item", "static_item", "const_block", "enum_variant"):
            constants.append(node)
        elif node.type in ("array_type", "array_expression") and (length := field(node, "length")):
            constants.append(length)
    functions = [item.node for item in items_in(source) if item.kind == "function_item"]
    constants += [required(function, "body") for function in functions if syntax.has_modifier(function, "const")]
    return syntax.names_in(constants)


def can_switch(source: bytes, knockout: Knockout) -> bool:
    function = item_at(source, knockout.definition.start)
    if syntax.last_name(function.trait) == "GlobalAlloc" or any(map(_CANNOT_CALL_THE_RUNTIME.match, function.marks)):
        return False
    if syntax.has_modifier(function.node, "const") and function.name in _names_in_constants(source):
        return False
    if knockout.kind == "empty":
        return not emptying.needs_another_body(function)
    return OldCode.of(knockout, source).fits_beside_new_body()


def may_not_build(source: bytes, knockout: Knockout) -> bool:
    """Another file may have changed what an old body uses, or may need a function to stay `const`."""
    function = item_at(source, knockout.definition.start)
    return (
        knockout.kind == "revert_body"
        or emptying.is_written_out(function)
        or syntax.has_modifier(function.node, "const")
    )


def _top_of_body(function: Item) -> int:
    body = required(function.node, "body")
    top = body.start_byte + 1
    for child in body.children:
        if child.type == "inner_attribute_item" or (child.type in COMMENTS and field(child, "inner")):
            top = child.end_byte
    return top


def _without_const(function: Item) -> Iterator[Edit]:
    for child in function.node.children:
        if child.type == "function_modifiers":
            yield from (replacing(word, "") for word in child.children if word.type == "const")


def _switch(source: bytes, knockout: Knockout, module: str, slot: int) -> Edit:
    function = item_at(source, knockout.definition.start)
    runtime = "::".join(["super"] * len(function.modules) + [module])
    if knockout.kind == "revert_body":
        ending = f"return {OldCode.of(knockout, source).block('body')};"
    else:
        ending = emptying.at_run_time(function, runtime, slot)
    top = _top_of_body(function)
    return insertion(top, f" #[allow(warnings)] let () = if {runtime}::is_on({slot}) {{ {ending} }};")


def _string(value: str) -> str:
    return '"' + "".join(f"\\u{{{ord(letter):x}}}" if letter in '"\\\r' else letter for letter in value) + '"'


def with_switches(
    path: str, source: bytes, file_number: int, knockouts: Mapping[int, Knockout], control: Path
) -> bytes:
    if not knockouts:
        return source
    module = f"__auditor_{file_number}"
    edits = [_switch(source, knockout, module, slot) for slot, knockout in enumerate(knockouts.values())]
    for start in {knockout.definition.start for knockout in knockouts.values()}:
        edits += _without_const(item_at(source, start))
    lines = [
        f"#[allow(warnings)] mod {module} {{",
        f"const CONTROL: &'static str = {_string(str(control))};",
        f"const SLOTS: usize = {len(knockouts)};",
        f"static NUMBERS: [usize; SLOTS] = {list(knockouts)};",
        _RUNTIME.read_text(encoding="utf-8"),
    ]
    if _RUNS_IN_THE_COMPILER.search(source):  # a macro's switch only acts in a build, so each plan must cause one
        lines.append(f"const PLAN: &'static [u8] = include_bytes!({_string(str(control / 'plan.json'))});")
    return edited(source, edits) + "\n".join(["", *lines, "}\n"]).encode()
