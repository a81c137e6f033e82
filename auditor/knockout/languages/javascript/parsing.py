"""Makes the tree of a script or a component, and works round what the grammars lack."""

import re
from functools import cache

from tree_sitter import Language, Node

from auditor.knockout.languages.javascript import components
from auditor.knockout.languages.javascript.syntax import TYPES
from auditor.knockout.languages.kit.parsing import first_error, tree_of
from auditor.knockout.languages.kit.recovery import Recovered, blanked, recovered
from auditor.knockout.languages.kit.syntax import kind_of, text
from auditor.knockout.languages.shape import Unparsable

# Types that the grammar cannot read: `typeof import("x")`, `import("x").Name` and `export type *`.
_IMPORTED_TYPE = re.compile(rb"""(?<=typeof )import\(\s*["'][^"'\n]*["']\s*\)|import\(["'][^"'\n]*["']\)(?=\.[A-Z])""")
_TYPE_STAR = re.compile(rb"(?<=export )type(?= \*)")
# Where lines end in no semicolon, the grammar reads the start of `in_stock: number` as the operator `in`.
_STARTS_LIKE_AN_OPERATOR = re.compile(rb"^([ \t]*+)i(?=n(?:stanceof)?[_$\d])", re.MULTILINE)
_LEFT_OUT = re.compile(
    rb"(?<=[\w)])<(?!/)(?=[^`]{0,2000}?[\[{])(?:=>|[^<>`]|<[^<>`]{0,500}>){1,2000}+>(?=`)"  # css<{ on: boolean }>`…`
    rb"""|(?<=["']) (?:with|assert) *\{[^{}]{0,200}\}"""  # export * from "./a.json" with { type: "json" }
    rb"|^[ \t]*+<[A-Z][^<>\n]{0,200}>(?=\()",  # a generic call signature, below a member with no semicolon
    re.MULTILINE,
)
_RESERVED_ATTRIBUTE = re.compile(rb"""(?<=\s)(?:in|class|for|default|delete|new|switch|case|with|if)(?==[{"'])""")


def is_typescript(path: str) -> bool:
    return path.lower().endswith((".ts", ".tsx", ".mts", ".cts"))


@cache
def _grammar(dialect: str) -> Language:
    if not is_typescript(f".{dialect}"):
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript

    if dialect == "tsx":
        return Language(tree_sitter_typescript.language_tsx())
    return Language(tree_sitter_typescript.language_typescript())


def read(path: str, source: bytes) -> Recovered:
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Unparsable("is saved as UTF-16, not as UTF-8")
    dialect = path.rpartition(".")[2].lower()
    if components.is_component(path):
        dialect = components.dialect_of(source)
        source = components.only_scripts(source)
    grammar = _grammar(dialect)
    root = tree_of(grammar, source)
    if not root.has_error:
        return Recovered(root)
    if b"@flow" in source and not is_typescript(path):  # Flow's types are much like TypeScript's
        grammar = _grammar("tsx")
    return recovered(grammar, _with_members_renamed(_without_grammar_gaps(source), grammar), _is_sound, _mended)


def _is_sound(root: Node) -> bool:
    return first_error(root, _is_harmless) is None


def _mended(code: bytes) -> bytes:
    code = _LEFT_OUT.sub(lambda found: blanked(found[0]), code)
    return _RESERVED_ATTRIBUTE.sub(lambda found: found[0].title(), code)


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
