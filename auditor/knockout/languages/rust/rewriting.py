"""Writes a file anew, for what no switch can do."""

from collections.abc import Iterator, Sequence

from auditor.knockout.languages.rust import emptying, syntax
from auditor.knockout.languages.rust.items import Item, item_at
from auditor.knockout.languages.rust.old_code import OldCode
from auditor.knockout.languages.rust.syntax import Edit
from auditor.knockout.languages.shape import Removal


def _replacing(item: Item, part: str, text: str) -> Edit:
    node = syntax.field(item.node, part)
    return Edit(node.start_byte, node.end_byte, text)


def _edits(source: bytes, removal: Removal) -> Iterator[Edit]:
    item = item_at(source, removal.definition.start)
    if removal.old is None:
        if item.kind == "function_item":
            yield _replacing(item, "body", f"{{ {emptying.as_body(item)} }}")
        else:
            yield Edit(item.start, item.end, "")
        return
    old = OldCode.of(removal, source)
    if item.kind == "function_item":  # it keeps its signature, which its callers now expect
        yield _replacing(item, "body", old.block("body"))
        if old.has_renamed_parameters():
            yield _replacing(item, "parameters", syntax.field_text(old.item.node, "parameters"))
    elif item.node.child_by_field_name("value") and old.item.node.child_by_field_name("value"):
        yield _replacing(item, "value", old.block("value"))
        if syntax.field(item.node, "type").type == "array_type":  # its length is a part of its value
            yield _replacing(item, "type", syntax.field_text(old.item.node, "type"))
    else:
        yield Edit(item.start, item.end, removal.old.source[old.item.start : old.item.end].decode())


def rewrite(path: str, source: bytes, removals: Sequence[Removal]) -> bytes:
    return syntax.edited(source, [edit for removal in removals for edit in _edits(source, removal)])
