"""Parsing, and small questions about a node."""

import re
from functools import cache

from tree_sitter import Language, Node

from auditor.knockout.languages.kit.parsing import first_error, tree_of
from auditor.knockout.languages.kit.syntax import field, field_text, first_part, kind_of, parts, syntax_error, text
from auditor.knockout.languages.shape import Unparsable

FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTIONS = FUNCTION_VALUES | FUNCTION_DECLARATIONS | {"method_definition"}
CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "class"})
FIELDS = frozenset({"field_definition", "public_field_definition"})
VARIABLES = frozenset({"lexical_declaration", "variable_declaration"})
STRINGS = frozenset({"string", "template_string"})
SIGNATURES = frozenset({"function_signature", "method_signature", "abstract_method_signature"})
TYPE_DECLARATIONS = frozenset({"interface_declaration", "type_alias_declaration", "ambient_declaration"})
TYPES = TYPE_DECLARATIONS | {
    *("type_annotation", "type_arguments", "type_parameters", "type_predicate_annotation", "asserts_annotation"),
    *("implements_clause", "index_signature", *SIGNATURES),
}
# Each of these means, at run time, just the expression inside it.
WRAPPINGS = frozenset(
    {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression", "type_assertion"}
)
VARIABLE_NAMES = frozenset({"identifier", "shorthand_property_identifier"})
NAMES = VARIABLE_NAMES | {"property_identifier", "private_property_identifier", "shorthand_property_identifier_pattern"}

# Types that the grammar cannot read: `typeof import("x")`, `import("x").Name` and `export type *`.
_IMPORTED_TYPE = re.compile(rb"""(?<=typeof )import\(\s*["'][^"'\n]*["']\s*\)|import\(["'][^"'\n]*["']\)(?=\.[A-Z])""")
_TYPE_STAR = re.compile(rb"(?<=export )type(?= \*)")
# Where lines end in no semicolon, the grammar reads the start of `in_stock: number` as the operator `in`.
_STARTS_LIKE_AN_OPERATOR = re.compile(rb"^([ \t]*+)i(?=n(?:stanceof)?[_$\d])", re.MULTILINE)


def is_typescript(path: str) -> bool:
    return path.lower().endswith((".ts", ".tsx", ".mts", ".cts"))


@cache
def _grammar(ending: str) -> Language:
    if not is_typescript(f".{ending}"):
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript

    if ending == "tsx":
        return Language(tree_sitter_typescript.language_tsx())
    return Language(tree_sitter_typescript.language_typescript())


def parse(path: str, source: bytes) -> Node:
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unparsable("is saved as UTF-16, not as UTF-8")
    grammar = _grammar(path.rpartition(".")[2].lower())
    root = tree_of(grammar, source)
    if root.has_error:
        root = tree_of(grammar, _with_members_renamed(_without_grammar_gaps(source), grammar))
    if error := first_error(root, _is_harmless):
        raise syntax_error(error)
    return root


def _without_grammar_gaps(source: bytes) -> bytes:
    """Every byte keeps its place."""
    source = _IMPORTED_TYPE.sub(lambda match: re.sub(rb"[^\w\n]", b"_", match[0]), source)
    source = _TYPE_STAR.sub(b"    ", source)
    return source.replace(b"\0", b"0")


def _with_members_renamed(source: bytes, grammar: Language) -> bytes:
    """Only members of types are renamed, so that the code that runs keeps its text."""
    if not _STARTS_LIKE_AN_OPERATOR.search(source):
        return source
    root = tree_of(grammar, _STARTS_LIKE_AN_OPERATOR.sub(rb"\1_", source))

    def renamed(match: re.Match[bytes]) -> bytes:
        name = root.descendant_for_byte_range(match.end() - 1, match.end())
        is_member = name is not None and kind_of(name.parent) in ("property_signature", "method_signature")
        return match[1] + b"_" if is_member else match[0]

    return _STARTS_LIKE_AN_OPERATOR.sub(renamed, source)


def _is_harmless(node: Node) -> bool:
    """An `&` in markup, or a type. But a type that lacks its last bracket may have swallowed the code after it."""
    if node.is_error:
        return text(node).startswith("&") and kind_of(node.parent) in ("jsx_element", "string")
    if node.type not in TYPES or node.is_missing:
        return False
    return all(text(node).count(opening) == text(node).count(closing) for opening, closing in ("{}", "()", "[]"))


def wrapped_by(wrapping: Node) -> Node:
    return parts(wrapping)[-1 if wrapping.type == "type_assertion" else 0]


def bare(node: Node | None) -> Node | None:
    while node and node.type in WRAPPINGS:
        node = wrapped_by(node)
    return node


def string_value(node: Node | None) -> str:
    """Without quotes. What a template fills in stays as it is written."""
    if kind_of(node) not in STRINGS:
        return text(node)
    return re.sub(r"""\\(["'`\\])""", r"\1", text(node)[1:-1]).replace("\r\n", "\n")


def arguments_of(call: Node | None) -> list[Node]:
    arguments = field(call, "arguments")
    return parts(arguments) if kind_of(arguments) == "arguments" else []


def last_name(node: Node | None) -> str:
    """`c` of `a.b.c`."""
    node = bare(node)
    if kind_of(node) == "member_expression":
        return field_text(node, "property")
    return text(node) if kind_of(node) in NAMES else ""


def called_name(call: Node | None) -> str:
    return last_name(field(call, "function"))


def chain_of(node: Node | None) -> list[tuple[str, list[Node]]]:
    """The links of `a.b(1).c`, each with what it is called with: a, b with 1, and c."""
    links = []
    given: list[Node] = []
    while node := bare(node):
        if node.type == "call_expression":
            table = field(node, "arguments")
            given = [table] if table and table.type == "template_string" else arguments_of(node)
            node = field(node, "function")
        elif node.type == "member_expression":
            links.append((last_name(node), given))
            given = []
            node = field(node, "object")
        else:
            links.append((last_name(node), given))
            break
    return links[::-1]


def body_of(function: Node) -> Node:
    return field(function, "body") or function


def parameters_of(function: Node) -> list[Node]:
    only = field(function, "parameter")
    return [only] if only else parts(field(function, "parameters"))


def bound_names(pattern: Node | None) -> list[str]:
    """The variables that a parameter, or the left side of a declaration, makes."""
    if pattern is None:
        return []
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [text(pattern)]
    if pattern.type in ("object_pattern", "array_pattern", "rest_pattern"):
        return [name for part in parts(pattern) for name in bound_names(part)]
    return bound_names(field(pattern, "pattern") or field(pattern, "left") or field(pattern, "value"))


def parameter_names(function: Node) -> list[str]:
    return [name for parameter in parameters_of(function) for name in bound_names(parameter)]


def is_directive(statement: Node) -> bool:
    return statement.type == "expression_statement" and kind_of(first_part(statement)) == "string"


def is_constructor(function: Node) -> bool:
    return kind_of(function.parent) == "class_body" and field_text(function, "name") == "constructor"


def member_name(member: Node) -> str:
    return string_value(field(member, "name") or field(member, "property") or field(member, "key"))
