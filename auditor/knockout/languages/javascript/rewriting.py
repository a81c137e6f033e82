"""Writes old text into a file, where no switch can play it."""

from collections.abc import Sequence

from tree_sitter import Node

from auditor.knockout.languages.javascript import edits, scopes, syntax
from auditor.knockout.languages.javascript.edits import Edit, Parsed, insertion
from auditor.knockout.languages.javascript.pieces import Piece, with_export
from auditor.knockout.languages.javascript.runtime import blank_maker
from auditor.knockout.languages.javascript.switches import empty_result, guarded
from auditor.knockout.languages.javascript.syntax import field, kind_of, parts
from auditor.knockout.languages.shape import Knockout

_NAME = "__auditor"


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    file = edits.parsed(path, source)
    changes = edits.no_type_check(file)
    helpers = _GoneHelpers(file)
    ending = b""
    for knockout in knockouts:
        piece = file.piece(knockout.definition)
        if knockout.kind == "drop":
            changes.append(_dropped(piece))
        elif knockout.kind == "empty":
            assert piece.function
            changes += guarded(piece.function, b"if (globalThis) return %b;" % empty_result(piece.function, _NAME))
            ending = blank_maker(_NAME)
        elif knockout.kind == "revert_body":
            assert piece.function
            old_file, old_piece = edits.parsed_old(path, knockout.old)
            body = syntax.body_of(piece.function)
            changes.append(
                Edit(body.start_byte, body.end_byte, _block_of(old_file, old_piece.function or old_piece.node))
            )
        else:
            old_file, old_piece = edits.parsed_old(path, knockout.old)
            changes += _old_text(piece, old_file, old_piece)
            helpers.bring(old_file, old_piece.node, piece.node)
    return edits.apply(source, changes + helpers.insertions()) + ending


def can_drop(source: bytes, knockout: Knockout) -> bool:
    return True


def _dropped(piece: Piece) -> Edit:
    node = piece.node
    if piece.kind == "value":  # its name has to stay, or the files that import it would not load
        value = _value_of(node) or node
        return Edit(value.start_byte, value.end_byte, b"undefined")
    return Edit(piece.start, node.end_byte, b";")


def _block_of(file: Parsed, function: Node) -> bytes:
    body = syntax.body_of(function)
    return file.written(body) if body.type == "statement_block" else b"{ return (%b); }" % file.written(body)


def _place_of(piece: Piece) -> str:
    """Text fits only where text of its own sort stood."""
    node = piece.node
    if kind_of(node.parent) in ("class_body", "object"):
        return kind_of(node.parent)
    if node.type == "expression_statement" or node.type == "variable_declarator":
        return node.type
    if syntax.has_word(with_export(node), "default"):
        return "default"
    return "declaration" if node.type.endswith("_declaration") else "expression"


def _old_text(piece: Piece, old_file: Parsed, old: Piece) -> list[Edit]:
    node = piece.node
    if node.type in syntax.CLASSES:  # its members are definitions of their own
        head = old_file.source[old.node.start_byte : syntax.body_of(old.node).start_byte]
        return [Edit(node.start_byte, syntax.body_of(node).start_byte, head)]
    fits = _place_of(piece) == _place_of(old) and piece.called_as[:1] == old.called_as[:1]
    if not fits and piece.function and old.function:
        return _old_function(piece.function, old_file, old.function)
    value = _value_of(node)
    old_value = _value_of(old.node)
    if not fits and value and old_value:
        return [Edit(value.start_byte, value.end_byte, old_file.written(old_value))]
    written = old_file.source[old.start : old.node.end_byte]
    if _place_of(piece) in ("class_body", "declaration", "expression_statement"):
        written = written.removesuffix(b";") + b";"
    start = piece.start
    if kind_of(node.parent) == "export_statement":
        start = node.start_byte
    return [Edit(start, node.end_byte, written)]


def _value_of(node: Node) -> Node | None:
    if node.type in syntax.VARIABLES:
        node = parts(node)[0]
    return field(node, "value") or field(syntax.first_part(node), "right")


def _old_function(function: Node, old_file: Parsed, old: Node) -> list[Edit]:
    """The old parameters and body, under today's name and in today's form."""
    parameters = b", ".join(old_file.written(parameter) for parameter in syntax.parameters_of(old))
    body = _block_of(old_file, old)
    if syntax.has_word(old, "async") and not syntax.has_word(function, "async"):
        body = b"{ return (async () => %b)(); }" % body
    arrow = b"=> " if function.type == "arrow_function" else b""
    start = (field(function, "parameters") or field(function, "parameter") or function).start_byte
    return [Edit(start, function.end_byte, b"(%b) %b%b" % (parameters, arrow, body))]


def _top_statement(node: Node) -> Node:
    return [node, *syntax.ancestors(node)][-2]


class _GoneHelpers:
    """The imports, top-level helpers and class members that old text needs and today's file lacks."""

    def __init__(self, file: Parsed) -> None:
        self._file = file
        self._declared = scopes.declared_in(file.root)
        self._brought: dict[tuple[int, str], tuple[int, Edit]] = {}  # each with its place in the old file

    def insertions(self) -> list[Edit]:
        return [edit for _, edit in sorted(self._brought.values())]

    def bring(self, old_file: Parsed, old: Node, new: Node) -> None:
        old_declared = scopes.declared_in(old_file.root)
        old_class = scopes.class_body_around(old)
        new_class = scopes.class_body_around(new)
        old_members = scopes.members_of(old_class)
        gone_members = old_members.keys() - scopes.members_of(new_class).keys()
        gone = old_declared.keys() - self._declared.keys()
        waiting = [old]
        while waiting:
            code = waiting.pop()
            for name in scopes.variables_in(code) & gone:
                node = old_declared[name]
                gone.remove(name)
                waiting.append(node)
                place = min(self._place_for(node, old_declared), self._latest_place(old, new))
                edit = insertion(place, b"\n;%b;\n" % _declaration(name, node, old_file))
                self._brought.setdefault((0, name), (node.start_byte, edit))
            for name in scopes.members_used_in(code, old_class) & gone_members:
                node = old_members[name]
                gone_members.remove(name)
                waiting.append(node)
                if new_class:
                    edit = insertion(new_class.start_byte + 1, b"\n%b;\n" % old_file.written(node))
                    self._brought.setdefault((new_class.id, name), (node.start_byte, edit))

    def _latest_place(self, old: Node, new: Node) -> int:
        """A value needs its helpers at once. A function needs them only when it is called."""
        is_called_later = any(node.type in syntax.FUNCTIONS for node in syntax.walk(old))
        return len(self._file.source) if is_called_later else _top_statement(new).start_byte

    def _place_for(self, node: Node, old_declared: dict[str, Node]) -> int:
        """As early as it can be: after the last of today's declarations that it may use."""
        place = edits.code_start(self._file)
        seen: set[str] = set()
        waiting = [node]
        while waiting:
            for name in scopes.variables_in(waiting.pop()) - seen:
                seen.add(name)
                today = self._declared.get(name)
                if today is None and name in old_declared:
                    waiting.append(old_declared[name])
                elif today and today.type not in syntax.FUNCTION_DECLARATIONS:
                    place = max(place, _top_statement(today).end_byte)
        return edits.code_start(self._file) if node.type in syntax.FUNCTION_DECLARATIONS else place


def _declaration(name: str, node: Node, old_file: Parsed) -> bytes:
    """Declares this one name, since others of the same statement may still be there."""
    written = old_file.written(node)
    statement = _top_statement(node)
    module = field(statement, "source")
    if statement.type == "import_statement" and module:
        clause = b"{ %b }" % written if node.type == "import_specifier" else written
        return b"import %b from %b" % (clause, old_file.source[module.start_byte : statement.end_byte])
    if statement.type == "import_statement":
        return old_file.written(statement)
    if node.type != "variable_declarator":
        return written
    if kind_of(field(node, "name")) == "identifier":
        return b"let " + written
    return b"let %b = (() => { const %b; return %b; })()" % (name.encode(), written, name.encode())
