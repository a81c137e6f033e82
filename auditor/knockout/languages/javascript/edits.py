"""What both ways of taking code out need: finding a definition again, and the top of its file."""

from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.javascript import components, parsing, syntax
from auditor.knockout.languages.javascript.pieces import ScriptPiece
from auditor.knockout.languages.javascript.top_level import find_pieces
from auditor.knockout.languages.kit.edits import Edit, edited, insertion, replacing, written
from auditor.knockout.languages.kit.syntax import parts
from auditor.knockout.languages.shape import Definition, Unparsable


class Parsed(NamedTuple):
    path: str
    source: bytes
    root: Node
    pieces: dict[tuple[int, int, str], ScriptPiece]

    def piece(self, definition: Definition) -> ScriptPiece:
        place = (definition.start, definition.end, definition.kind)
        if place not in self.pieces:
            raise Unparsable(f"does not hold {definition.name} on line {definition.line}")
        return self.pieces[place]

    def function(self, definition: Definition) -> Node:
        function = self.piece(definition).function
        assert function, f"{definition.name} is no function"
        return function

    def written(self, node: Node) -> bytes:
        return written(self.source, node)


@lru_cache(maxsize=8)
def parsed(path: str, source: bytes) -> Parsed:
    root = parsing.read(path, source).root
    pieces = {(piece.start, piece.node.end_byte, str(piece.kind)): piece for piece in find_pieces(root)}
    return Parsed(path, source, root, pieces)


def _first_line_start(file: Parsed) -> int:
    """After a byte order mark and a shebang."""
    start = 3 if file.source.startswith(b"\xef\xbb\xbf") else 0
    if file.source.startswith(b"#!", start):
        return file.source.find(b"\n") + 1 or len(file.source)
    return start


def no_type_check(file: Parsed) -> list[Edit]:
    if components.is_component(file.path):
        scripts = [script for script in components.scripts_in(file.source) if script.start < script.end]
        return [insertion(script.start, b"\n// @ts-nocheck\n") for script in scripts]
    start = _first_line_start(file)
    lacks_line_end = start > 3 and not file.source[:start].endswith(b"\n")
    edits = [insertion(start, b"\n// @ts-nocheck\n" if lacks_line_end else b"// @ts-nocheck\n")]
    for node in file.root.children:  # a later `@ts-check` would win
        if node.type == "comment" and b"@ts-check" in file.written(node):
            edits.append(replacing(node, file.written(node).replace(b"@ts-check", b"")))
    return edits


def code_start(file: Parsed) -> int:
    """Where a first statement can go: after the opening comments and directives."""
    for node in parts(file.root):
        if node.type != "hash_bang_line" and not syntax.is_directive(node):
            return node.start_byte
    return len(file.source)


def code_end(file: Parsed, node: Node) -> int:
    """Where a last statement can go, in the script that holds this node."""
    scripts = components.scripts_in(file.source) if components.is_component(file.path) else []
    return next((script.end for script in scripts if node.start_byte < script.end), len(file.source))


def with_helpers(file: Parsed, changes: list[Edit], helpers: bytes, at_load: bytes = b"") -> bytes:
    """The edited file, with hoisted functions that all of its code can call, and a statement to run as it loads."""
    if components.is_component(file.path):
        added = components.with_module_code(file.path, file.source, at_load + helpers)
        return edited(file.source, [*changes, *added])
    return edited(file.source, [*changes, insertion(code_start(file), at_load)]) + helpers
