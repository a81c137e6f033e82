"""Says what each piece of a file is and does."""

import hashlib
import re
from collections.abc import Collection
from functools import partial

from tree_sitter import Node

from auditor.knockout.languages.javascript import bodies, components, parsing, paths, syntax
from auditor.knockout.languages.javascript.digests import body_items, digest, names_in
from auditor.knockout.languages.javascript.emptying import emptying_of
from auditor.knockout.languages.javascript.pieces import (
    ScriptPiece,
    decorators_before,
    extended_by,
    ids_of_functions,
    value_of,
    with_export,
)
from auditor.knockout.languages.javascript.tests import find_tests
from auditor.knockout.languages.javascript.top_level import find_pieces
from auditor.knockout.languages.kit.functions import with_body
from auditor.knockout.languages.kit.incidental import only_logs
from auditor.knockout.languages.kit.recovery import with_unread_code
from auditor.knockout.languages.kit.syntax import field, fields, first_part, has_word, kind_of, line_of, parts, text
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.shape import Definition, Outline, Unparsable

_BASE_CLASS = re.compile(r"(Base|Abstract)([A-Z_]\w*)?")
_SCRIPT_PATH = re.compile(r"[\w@~./-]+\.[cm]?[jt]sx?\b")
_IMPORTERS = frozenset({"require", "import", "importActual", "requireActual"})
_TAKES_A_PAGE = re.compile(rb"""\btest\(\s*["'`][^\n]{0,300},\s*async\s*\(\{[^{}]{0,200}\bpage\b""")
_DRIVES_CYPRESS = re.compile(rb"^[ \t]*+cy\.(?:visit|get|contains|mount|request)\(", re.MULTILINE)
_LONGEST_COMMAND = 300
_SMALLEST_BUNDLE = 20_000  # bytes
_MINIFIED_LINE = 500  # bytes, on average


def outline(path: str, source: bytes) -> Outline:
    if _is_minified(source):
        return Outline(hashlib.sha256(source).hexdigest(), [], [], [])
    root, gaps = parsing.read(path, source)
    try:
        pieces = find_pieces(root)
        nested = ids_of_functions(pieces)
        extended = _extended_classes(root)
        definitions = [_definition(piece, nested, extended) for piece in pieces]
        tests = find_tests(root) if paths.role(path) in ("test", "support") else []
    except RecursionError:
        raise Unparsable("is nested too deeply") from None
    whole = digest(parts(root), with_types=True)
    if components.is_component(path):
        whole += components.digest_outside_scripts(source)
        definitions = sorted([*definitions, *components.template_of(path, source)], key=lambda found: found.start)
    imports, named_files = _imports_and_named_files(root)
    if suite := _browser_suite(path, source, imports):
        tests = [test._replace(browser_suite=suite) for test in tests]
    return with_unread_code(Outline(whole, definitions, tests, imports, named_files), source, gaps)


def _browser_suite(path: str, source: bytes, imports: Collection[str]) -> str:
    """Playwright's `test` may come from a file of the project's own, so the `page` that it hands over counts too."""
    if "@playwright/test" in imports or "playwright/test" in imports or _TAKES_A_PAGE.search(source):
        return "Playwright"
    return "Cypress" if ".cy." in path or _DRIVES_CYPRESS.search(source) else ""


def _is_minified(source: bytes) -> bool:
    """A committed bundle holds thousands of functions that no task wrote."""
    return len(source) > _SMALLEST_BUNDLE and len(source) > _MINIFIED_LINE * len(source.splitlines())


def sort_of(function: Node) -> list[str]:
    return [word for word in ("async", "*", "get", "set", "static") if has_word(function, word)]


def _extended_classes(root: Node) -> set[str]:
    return {text(extended_by(node)) for node in find_all(root, *syntax.CLASSES) if extended_by(node)}


def _definition(piece: ScriptPiece, nested: set[int], extended: set[str]) -> Definition:
    node = piece.node
    placed = Definition(piece.kind, piece.name, line_of(node), piece.start, node.end_byte, called_as=piece.called_as)
    function = piece.function
    if function is None:
        contents = _contents(piece)
        return placed._replace(
            digest=digest(contents, nested, with_types=piece.kind in ("header", "declaration")),
            mentions=names_in(contents, nested),
            is_interface=node.type in syntax.SIGNATURES,
            is_class=node.type in syntax.CLASSES,
            constant=text(value_of(node)) if piece.kind == "value" and bodies.is_data(value_of(node)) else "",
            incidental="logging" if only_logs([node], bodies.DIALECT) else None,
        )
    header = [*syntax.parameters_of(function), *piece.header]
    header_digest = digest([*sort_of(function), *header], nested)
    described = placed._replace(
        header_digest=header_digest,
        mentions=names_in([*header, syntax.body_of(function)], nested),
        is_interface=_is_in_base_class(node, extended),
        empty_value=emptying_of(function).phrase,
    )
    body = bodies.body_of(function, piece.called_as[0], _comment_above(node))
    return with_body(described, body, partial(digest, [header_digest, *body_items(function)], nested))


def _contents(piece: ScriptPiece) -> list[Node]:
    """The nodes that say what a definition other than a function does, without its name."""
    node = piece.node
    if piece.kind == "statement":
        return [node]
    if node.type == "expression_statement":
        return parts(first_part(node))[1:]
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


def _imports_and_named_files(root: Node) -> tuple[list[str], list[str]]:
    imported: dict[Node | None, str] = {}
    named: list[str] = []
    for node in walk(root):
        if node.type in ("import_statement", "export_statement", "import_require_clause"):
            imported |= {module: syntax.string_value(module) for module in fields(node, "source")}
        elif node.type == "string_fragment" and len(text(node)) < _LONGEST_COMMAND and node.parent not in imported:
            named += _SCRIPT_PATH.findall(text(node))
        elif node.type == "call_expression":
            strings = [part for part in syntax.arguments_of(node) if part.type in syntax.STRINGS]
            values = [syntax.string_value(string) for string in strings]
            called = syntax.called_name(node) or kind_of(field(node, "function"))
            if strings and called in _IMPORTERS:
                imported[strings[0]] = values[0]
            elif strings and called in ("join", "resolve") and values[-1].endswith(paths.ENDINGS):
                named.append("/".join(values))
    return list(dict.fromkeys(imported.values())), list(dict.fromkeys(named))
