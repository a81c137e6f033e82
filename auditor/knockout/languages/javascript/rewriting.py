"""Writes knock-outs into a file, with the imports and helpers that old text needs and that have gone."""

from collections.abc import Sequence

from tree_sitter import Node

from auditor.knockout.languages.javascript import components, edits, parsing, scopes, syntax
from auditor.knockout.languages.javascript.edits import Parsed
from auditor.knockout.languages.javascript.emptying import in_place_of
from auditor.knockout.languages.javascript.pieces import ScriptPiece, decorators_of, extended_by, value_of, with_export
from auditor.knockout.languages.javascript.runtime import blank_maker
from auditor.knockout.languages.javascript.switches import as_code, empty_result, guarded
from auditor.knockout.languages.kit.edits import Edit, edited, insertion, replacing
from auditor.knockout.languages.kit.names import reachable
from auditor.knockout.languages.kit.syntax import field, has_word, kind_of, text
from auditor.knockout.languages.kit.walks import find_all, top_statement
from auditor.knockout.languages.shape import Knockout

HELPER_PREFIX = "__auditor"


def knocked_out(path: str, source: bytes, knockouts: Sequence[Knockout]) -> bytes:
    file = edits.parsed(path, source)
    changes = edits.no_type_check(file)
    helpers = _GoneHelpers(file)
    for knockout in knockouts:
        if knockout.definition.is_template:
            old_source = knockout.replacement.source if knockout.replacement else None
            changes += components.with_template_of(path, source, old_source)
        elif knockout.kind == "drop":
            changes += _dropped(path, file.piece(knockout.definition))
        elif knockout.kind == "empty":
            function = file.function(knockout.definition)
            # The body stays, since TypeScript infers from it the type that other files use.
            changes += guarded(function, f"if (true) return {empty_result(function, HELPER_PREFIX)};".encode())
        else:
            changes += _put_back(file, knockout, helpers)
    changes += helpers.insertions()
    code = edited(source, changes)
    return edits.with_helpers(file, changes, blank_maker(HELPER_PREFIX)) if HELPER_PREFIX.encode() in code else code


def _put_back(file: Parsed, knockout: Knockout, helpers: "_GoneHelpers") -> list[Edit]:
    old_file = edits.parsed(knockout.path, knockout.old.source)
    if knockout.kind == "revert_body":
        body = syntax.body_of(file.function(knockout.definition))
        return [replacing(body, _block_of(old_file, old_file.function(knockout.old.definition)))]
    piece = file.piece(knockout.definition)
    old = old_file.piece(knockout.old.definition)
    if not knockout.definition.is_class:
        helpers.bring(old_file, old.node, piece.node)
        return _old_text(piece, old_file, old)
    decorators = decorators_of(old.node)
    parent = extended_by(old.node)
    for part in filter(None, [*decorators, parent]):
        helpers.bring(old_file, part, piece.node)
    return _with_header(piece.node, [old_file.written(node) for node in decorators], text(parent))


def _dropped(path: str, piece: ScriptPiece) -> list[Edit]:
    if piece.kind == "header":
        return _with_header(piece.node, [], "")
    if piece.kind == "statement":
        return [replacing(piece.node, ";")]
    # A value's name has to stay, or the files that import it would not load. They are checked against its type too.
    value = value_of(piece.node) or piece.node
    empty = as_code(in_place_of(value), HELPER_PREFIX)
    return [replacing(value, f"{empty} as any" if parsing.is_typescript(path) else empty)]


def _with_header(node: Node, decorators: Sequence[bytes], parent: str) -> list[Edit]:
    """The class with these in place of its own."""
    body = syntax.body_of(node)
    if not parent and find_all(body, "super"):  # without a parent, `super()` is a syntax error
        parent = "Object"
    changes = [replacing(part, "") for part in decorators_of(node)]
    changes += [replacing(part, "") for part in node.children if part.type == "class_heritage"]
    changes += [insertion(with_export(node).start_byte, decorator + b" ") for decorator in decorators]
    return [*changes, insertion(body.start_byte, f"extends {parent} " if parent else "")]


def _block_of(file: Parsed, function: Node) -> bytes:
    body = syntax.body_of(function)
    return file.written(body) if body.type == "statement_block" else b"{ return (%b); }" % file.written(body)


def _place_of(piece: ScriptPiece) -> str:
    """Text fits only where text of its own sort stood."""
    node = piece.node
    if kind_of(node.parent) in ("class_body", "object"):
        return kind_of(node.parent)
    if node.type == "expression_statement" or node.type == "variable_declarator":
        return node.type
    if has_word(with_export(node), "default"):
        return "default"
    return "declaration" if node.type.endswith("_declaration") else "expression"


def _old_text(piece: ScriptPiece, old_file: Parsed, old: ScriptPiece) -> list[Edit]:
    node = piece.node
    fits = _place_of(piece) == _place_of(old) and piece.called_as[:1] == old.called_as[:1]
    if not fits and piece.function and old.function:
        return _old_function(piece.function, old_file, old.function)
    value = value_of(node)
    old_value = value_of(old.node)
    if not fits and value and old_value:
        return [replacing(value, old_file.written(old_value))]
    code = old_file.source[old.start : old.node.end_byte]
    if _place_of(piece) in ("class_body", "declaration", "expression_statement"):
        code = code.removesuffix(b";") + b";"
    start = piece.start
    if kind_of(node.parent) == "export_statement":
        start = node.start_byte
    return [Edit(start, node.end_byte, code)]


def _old_function(function: Node, old_file: Parsed, old: Node) -> list[Edit]:
    """The old parameters and body, under today's name and in today's form."""
    parameters = b", ".join(old_file.written(parameter) for parameter in syntax.parameters_of(old))
    body = _block_of(old_file, old)
    if has_word(old, "async") and not has_word(function, "async"):
        body = b"{ return (async () => %b)(); }" % body
    arrow = b"=> " if function.type == "arrow_function" else b""
    start = (field(function, "parameters") or field(function, "parameter") or function).start_byte
    return [Edit(start, function.end_byte, b"(%b) %b%b" % (parameters, arrow, body))]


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
        is_called_later = bool(find_all(old, *syntax.FUNCTIONS))
        return edits.code_end(self._file, new) if is_called_later else top_statement(new).start_byte

    def _place_for(self, node: Node, old_declared: dict[str, Node]) -> int:
        """As early as it can be: after the last of today's declarations that it may use."""
        start = edits.code_start(self._file)
        if node.type in syntax.FUNCTION_DECLARATIONS:
            return start
        gone = old_declared.keys() - self._declared.keys()
        needed = reachable([node], lambda code: [old_declared[name] for name in scopes.variables_in(code) & gone])
        used = [self._declared[name] for code in needed for name in scopes.variables_in(code) & self._declared.keys()]
        ends = [top_statement(today).end_byte for today in used if today.type not in syntax.FUNCTION_DECLARATIONS]
        return max([start, *ends])


def _declaration(name: str, node: Node, old_file: Parsed) -> bytes:
    """Declares this one name, since others of the same statement may still be there."""
    code = old_file.written(node)
    statement = top_statement(node)
    module = field(statement, "source")
    if statement.type == "import_statement" and module:
        clause = b"{ %b }" % code if node.type == "import_specifier" else code
        return b"import %b from %b" % (clause, old_file.source[module.start_byte : statement.end_byte])
    if statement.type == "import_statement":
        return old_file.written(statement)
    if node.type != "variable_declarator":
        return code
    if kind_of(field(node, "name")) == "identifier":
        return b"let " + code
    return b"let %b = (() => { const %b; return %b; })()" % (name.encode(), code, name.encode())
