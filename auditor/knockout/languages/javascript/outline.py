import hashlib
import re
from collections.abc import Iterator

from tree_sitter import Node

from auditor.knockout.languages.javascript import paths, stubs, syntax
from auditor.knockout.languages.javascript.digests import body_items, digest, names_in
from auditor.knockout.languages.javascript.emptying import emptying_of
from auditor.knockout.languages.javascript.pieces import (
    Piece,
    decorators_before,
    find_pieces,
    ids_of_functions,
    with_export,
)
from auditor.knockout.languages.javascript.syntax import field, kind_of, parts, text
from auditor.knockout.languages.javascript.tests import find_tests
from auditor.knockout.languages.shape import Definition, Outline, Unparsable

_BASE_CLASS = re.compile(r"(Base|Abstract)([A-Z_]\w*)?")
_SCRIPT_PATH = re.compile(r"[\w@~./-]+\.[cm]?[jt]sx?\b")
_IMPORTERS = frozenset({"require", "import", "importActual", "requireActual"})
_SMALLEST_BUNDLE = 20_000  # bytes
_MINIFIED_LINE = 500  # bytes, on average


def outline(path: str, source: bytes) -> Outline:
    if _is_minified(source):
        return Outline(hashlib.sha256(source).hexdigest(), [], [], [])
    root = syntax.parse(path, source)
    try:
        pieces = find_pieces(root)
        nested = ids_of_functions(pieces)
        extended = _extended_classes(root)
        definitions = [_definition(piece, nested, extended) for piece in pieces]
        tests = find_tests(root) if paths.role(path) in ("test", "support") else []
    except RecursionError:
        raise Unparsable("is nested too deeply") from None
    return Outline(digest(parts(root), with_types=True), definitions, tests, list(dict.fromkeys(_imports(root))))


def _is_minified(source: bytes) -> bool:
    """A committed bundle holds thousands of functions that no task wrote."""
    return len(source) > _SMALLEST_BUNDLE and len(source) > _MINIFIED_LINE * len(source.splitlines())


def sort_of(function: Node) -> list[str]:
    return [word for word in ("async", "*", "get", "set", "static") if syntax.has_word(function, word)]


def _extended_classes(root: Node) -> set[str]:
    heritages = [text(node) for node in syntax.walk(root) if node.type == "class_heritage"]
    return {name for heritage in heritages for name in re.findall(r"extends\s+(\w+)", heritage)}


def _definition(piece: Piece, nested: set[int], extended: set[str]) -> Definition:
    line = syntax.line_of(piece.node)
    placed = Definition(piece.kind, piece.name, line, piece.start, piece.node.end_byte, "", called_as=piece.called_as)
    function = piece.function
    if function is None:
        contents = _contents(piece)
        return placed._replace(
            digest=digest(contents, nested, with_types=piece.kind == "declaration"),
            mentions=names_in(contents, nested),
            is_interface=piece.node.type in syntax.SIGNATURES,
            is_class=piece.node.type in syntax.CLASSES,
        )
    header = [*syntax.parameters_of(function), *piece.header]
    header_digest = digest([*sort_of(function), *header], nested)
    stub, stub_text = stubs.stub_of(function, _comment_above(piece.node))
    return placed._replace(
        digest=digest([header_digest, *body_items(function)], nested),
        header_digest=header_digest,
        mentions=names_in([*header, syntax.body_of(function)], nested),
        stub=stub,
        stub_text=stub_text,
        is_interface=_is_in_base_class(piece.node, extended),
        empty_value=emptying_of(function).phrase,
    )


def _contents(piece: Piece) -> list[Node]:
    """The nodes that say what a definition other than a function does, without its name."""
    node = piece.node
    if piece.kind == "statement":
        return [node]
    if node.type == "expression_statement":
        return parts(syntax.first_part(node))[1:]
    if node.type in syntax.VARIABLES:
        node = parts(node)[0]
    if piece.kind == "value" and node.type != "variable_declarator" and node.type not in syntax.FIELDS:
        return [node]
    left_out = [field(node, "body")] if node.type in syntax.CLASSES else []
    name = field(node, "name") or field(node, "property")
    if kind_of(name) not in ("object_pattern", "array_pattern"):
        left_out.append(name)
    children = [child for child in node.children if child not in left_out and child.type != "!"]
    return decorators_before(node) + children


def _comment_above(node: Node) -> str:
    below = with_export(node)
    comments = []
    while (above := below.prev_sibling) and above.type in ("comment", "decorator"):
        before = above.prev_sibling
        ends_a_line_of_code = before is not None and before.end_point[0] == above.start_point[0]
        if ends_a_line_of_code or below.start_point[0] - above.end_point[0] > 1:
            break
        if above.type == "comment":
            comments.append(text(above))
        below = above
    return "\n".join(reversed(comments))


def _is_in_base_class(member: Node, extended: set[str]) -> bool:
    body = member.parent
    if body is None or body.type != "class_body" or body.parent is None:
        return False
    name = syntax.member_name(body.parent)
    return body.parent.type == "abstract_class_declaration" or name in extended or bool(_BASE_CLASS.fullmatch(name))


def _imports(root: Node) -> Iterator[str]:
    for node in syntax.walk(root):
        if node.type in ("import_statement", "export_statement", "import_require_clause") and field(node, "source"):
            yield syntax.string_value(field(node, "source"))
        elif node.type == "string_fragment" and node.end_byte - node.start_byte < 300:
            yield from _SCRIPT_PATH.findall(text(node))
        elif node.type == "call_expression":
            strings = [syntax.string_value(part) for part in syntax.arguments_of(node) if part.type in syntax.STRINGS]
            called = syntax.called_name(node) or kind_of(field(node, "function"))
            if called in _IMPORTERS:
                yield from strings[:1]
            elif called in ("join", "resolve") and strings and strings[-1].endswith(paths.ENDINGS):
                yield "/".join(strings)
