"""What code does, apart from how it is written."""

from collections.abc import Collection, Iterable

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.kit.digests import Spelling, hashed, tokens_of
from auditor.knockout.languages.kit.syntax import field, kind_of, parts, text
from auditor.knockout.languages.kit.walks import descend

_LAYOUT = frozenset({"comment", "html_comment", "empty_statement", ";", ",", "(", ")", "{", "}", "const", "let"})
_MODIFIERS = frozenset({"accessibility_modifier", "override_modifier", "readonly", "abstract", "declare", "export"})
# The tree's shape already says all that these do.
_SEE_THROUGH = frozenset({"parenthesized_expression", "required_parameter", "arguments"})
_ONLY_TYPES = syntax.TYPES | _MODIFIERS


def digest(
    items: Iterable[Node | str], nested: Collection[int] = (), left_out: Collection[Node] = (), with_types: bool = False
) -> str:
    """`nested` holds the ids of functions inside the items. Statements in `left_out` count as never written."""

    def spell(node: Node) -> Spelling:
        if node.type in _LAYOUT or node.id in nested or (node.type in _ONLY_TYPES and not with_types):
            return []
        if node.type == "statement_block":
            statements = [statement for statement in parts(node) if statement not in left_out]
            if len(statements) == 1:
                return statements
        return _spelling(node, with_types)

    return hashed(tokens_of(items, spell, left_out))


def body_items(function: Node) -> list[Node | str]:
    """`() => 1` does the same as `() => { return 1 }`."""
    body = syntax.body_of(function)
    if body.type == "statement_block":
        return [*parts(body)]
    return ["return_statement", "return", body, "end"]


def _spelling(node: Node, with_types: bool) -> list[Node | str]:
    kind = node.type
    if kind == "string" and node.is_named:
        return ["string", syntax.string_value(node)]
    if kind == "jsx_text":
        return [*text(node).split()]
    if not node.child_count:
        return [text(node).replace("\r\n", "\n").rstrip("\r")]
    if kind in syntax.WRAPPINGS and not with_types:
        return [syntax.wrapped_by(node)]
    if kind in ("required_parameter", "optional_parameter") and not with_types:
        return [child for child in node.children if child.type != "?"]
    if kind in _SEE_THROUGH:
        return [*node.children]
    if kind == "jsx_expression" and (not parts(node) or text(node) in ('{" "}', "{' '}")):
        return []
    return [kind, *_contents(node), "end"]


def _contents(node: Node) -> list[Node | str]:
    if node.type == "arrow_function":
        return _arrow_contents(node)
    if node.type in ("array", "array_pattern"):
        return _with_holes(node)
    if node.type == "for_statement":
        return [";" if child.type in (";", "empty_statement") else child for child in node.children]
    if node.type == "pair" and kind_of(field(node, "key")) == "string":
        return [syntax.member_name(node), *node.children[1:]]
    return [*node.children]


def _arrow_contents(arrow: Node) -> list[Node | str]:
    contents: list[Node | str] = []
    for child in arrow.children:
        if child.type == "formal_parameters":
            contents.extend(child.children)
        elif child != field(arrow, "body"):
            contents.append(child)
    return contents + body_items(arrow)


def _with_holes(array: Node) -> list[Node | str]:
    """`[, b]` is not `[b]`."""
    contents: list[Node | str] = []
    previous = ""
    for child in array.children:
        if child.type == "," and previous in ("[", ","):
            contents.append("hole")
        if child.type != "comment":
            previous = child.type
        contents.append(child)
    return contents


def names_in(nodes: Iterable[Node], left_out: Collection[int] = ()) -> frozenset[str]:
    def that_run(children: Iterable[Node]) -> list[Node]:
        return [node for node in children if node.id not in left_out and node.type not in syntax.TYPES]

    every_node = descend(that_run(nodes), lambda node: that_run(node.named_children))
    return frozenset(text(node) for node in every_node if node.type in syntax.NAMES)
