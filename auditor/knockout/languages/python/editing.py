"""Changes a file's bytes and keeps its indentation valid."""

import codecs
from collections.abc import Sequence
from importlib import resources

from tree_sitter import Node

from auditor.knockout.languages.kit.edits import Edit, insertion
from auditor.knockout.languages.kit.syntax import parts, required
from auditor.knockout.languages.kit.walks import ancestors
from auditor.knockout.languages.python import syntax
from auditor.knockout.languages.shape import OldText

STEP = b"    "


def shipped_text(name: str) -> bytes:
    return resources.files(__package__).joinpath(name).read_bytes()


def indent_at(source: bytes, position: int) -> bytes:
    line = source[source.rfind(b"\n", 0, position) + 1 : position].removeprefix(codecs.BOM_UTF8)
    return line[: len(line) - len(line.lstrip(b" \t"))]


def moved(source: bytes, start: int, end: int, indent: bytes) -> bytes:
    """That text, for a place whose first line is already indented so. The insides of strings stay as they are."""
    old_indent = indent_at(source, start)
    root = syntax.parse(source)
    first, *others = source[start:end].split(b"\n")
    lines = [first]
    line_break = start + len(first)
    for line in others:
        if line.startswith(old_indent) and not _is_in_string(root, line_break):
            lines.append(indent + line.removeprefix(old_indent))
        else:
            lines.append(line)
        line_break += len(line) + 1
    return b"\n".join(lines)


def _is_in_string(root: Node, position: int) -> bool:
    node = root.descendant_for_byte_range(position, position + 1)
    return node is not None and any(holder.type == "string" for holder in [node, *ancestors(node)])


def at_top_of_file(source: bytes, code: bytes) -> Edit:
    """After the docstring and the `__future__` imports, which have to come first."""
    position = len(source)
    for statement in parts(syntax.parse(source)):
        if not syntax.is_docstring(statement) and statement.type != "future_import_statement":
            position = statement.start_byte
            break
    return insertion(position, b"\n" + code + b"\n")


def _are_on_one_line(source: bytes, start: int, end: int) -> bool:
    gap = source[start:end]
    return b"#" not in gap and b"\n" not in gap.replace(b"\r", b"").replace(b"\\\n", b"")


def body_indent(source: bytes, function: Node) -> bytes:
    first = parts(required(function, "body"))[0]
    if _are_on_one_line(source, syntax.colon_end(function), first.start_byte):
        return indent_at(source, function.start_byte) + STEP
    return indent_at(source, first.start_byte)


def at_top_of_body(source: bytes, function: Node, lines: Sequence[bytes]) -> list[Edit]:
    """Puts lines after the docstring. A body on the line of its `def` moves to a line of its own."""
    new_line = b"\n" + body_indent(source, function)
    code = new_line.join(lines)
    first, *others = parts(required(function, "body"))
    edits = []
    if _are_on_one_line(source, syntax.colon_end(function), first.start_byte):
        edits.append(Edit(syntax.colon_end(function), first.start_byte, new_line))
    if not syntax.is_docstring(first):
        edits.append(insertion(first.start_byte, code + new_line))
    elif others and _are_on_one_line(source, first.end_byte, others[0].start_byte):
        edits.append(Edit(first.end_byte, others[0].start_byte, new_line + code + new_line))
    else:
        edits.append(insertion(first.end_byte, new_line + code))
    return edits


def old_body(old: OldText, indent: bytes) -> bytes:
    statements = parts(required(syntax.node_of(old.source, old.definition), "body"))
    return moved(old.source, statements[0].start_byte, statements[-1].end_byte, indent)
