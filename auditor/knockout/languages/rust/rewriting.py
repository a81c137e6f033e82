"""Writes knock-outs into a file."""

from collections.abc import Iterator, Sequence

from auditor.knockout.languages.kit.edits import Edit, edited, replacing
from auditor.knockout.languages.kit.syntax import field, field_text, required
from auditor.knockout.languages.rust import emptying
from auditor.knockout.languages.rust.items import Item, item_at
from auditor.knockout.languages.rust.old_code import OldCode
from auditor.knockout.languages.shape import Knockout


def _replacing(item: Item, part: str, code: str) -> Edit:
    return replacing(required(item.node, part), code)


def _edits(source: bytes, knockout: Knockout) -> Iterator[Edit]:
    item = item_at(source, knockout.definition.start)
    if knockout.kind == "empty":
        yield _replacing(item, "body", f"{{ {emptying.ending(item).code} }}")
        return
    if knockout.kind == "drop":
        is_statement = knockout.definition.kind == "statement"
        yield Edit(item.start, item.end, "") if is_statement else _replacing(item, "value", emptying.in_place_of(item))
        return
    old = OldCode.of(knockout, source)
    if item.kind == "function_item":  # it keeps its signature, which its callers now expect
        yield _replacing(item, "body", old.block("body"))
        if old.has_renamed_parameters():
            yield _replacing(item, "parameters", field_text(old.item.node, "parameters"))
    elif field(item.node, "value") and field(old.item.node, "value"):
        yield _replacing(item, "value", old.block("value"))
        if required(item.node, "type").type == "array_type":  # its length is a part of its value
            yield _replacing(item, "type", field_text(old.item.node, "type"))
    else:
        yield Edit(item.start, item.end, knockout.old.source[old.item.start : old.item.end].decode())


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    return edited(source, [edit for knockout in knockouts for edit in _edits(source, knockout)])


def can_drop(source: bytes, knockout: Knockout) -> bool:
    item = item_at(source, knockout.definition.start)
    return knockout.definition.kind == "statement" or bool(emptying.in_place_of(item))
