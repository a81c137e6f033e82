"""Writes a file anew, for what no switch can do."""

from collections.abc import Iterator, Sequence

from auditor.knockout.languages.rust import emptying, syntax
from auditor.knockout.languages.rust.items import Item, item_at
from auditor.knockout.languages.rust.old_code import OldCode
from auditor.knockout.languages.rust.syntax import Edit
from auditor.knockout.languages.shape import Knockout


def _replacing(item: Item, part: str, text: str) -> Edit:
    node = syntax.field(item.node, part)
    return Edit(node.start_byte, node.end_byte, text)


def _edits(source: bytes, knockout: Knockout) -> Iterator[Edit]:
    item = item_at(source, knockout.definition.start)
    if knockout.kind == "empty":
        yield _replacing(item, "body", f"{{ {emptying.as_body(item)} }}")
        return
    if knockout.kind == "drop":
        yield Edit(item.start, item.end, "")
        return
    old = OldCode.of(knockout, source)
    if item.kind == "function_item":  # it keeps its signature, which its callers now expect
        yield _replacing(item, "body", old.block("body"))
        if old.has_renamed_parameters():
            yield _replacing(item, "parameters", syntax.field_text(old.item.node, "parameters"))
    elif item.node.child_by_field_name("value") and old.item.node.child_by_field_name("value"):
        yield _replacing(item, "value", old.block("value"))
        if syntax.field(item.node, "type").type == "array_type":  # its length is a part of its value
            yield _replacing(item, "type", syntax.field_text(old.item.node, "type"))
    else:
        yield Edit(item.start, item.end, knockout.old.source[old.item.start : old.item.end].decode())


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    return syntax.edited(source, [edit for knockout in knockouts for edit in _edits(source, knockout)])


def can_drop(source: bytes, knockout: Knockout) -> bool:
    return knockout.definition.kind == "statement"
