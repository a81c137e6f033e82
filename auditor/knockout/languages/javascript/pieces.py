"""Finds a file's definitions in its tree, and names them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.javascript import syntax
from auditor.knockout.languages.javascript.syntax import arguments_of, bare
from auditor.knockout.languages.kit.names import unique
from auditor.knockout.languages.kit.syntax import field, field_text, fields, first_part, has_word, kind_of, parts, text
from auditor.knockout.languages.kit.walks import ancestors, descend

_VERBS = frozenset({"get", "post", "put", "patch", "delete", "head", "options", "all"})
# Calls that give back the function that they are given. `items.map(…)` does not.
_WRAPPER = re.compile(
    r"memo|memoize|forwardRef|useCallback|useEvent|observer|debounce|throttle|once|cache|curry|catchAsync|wrap"
    r"|computed|(with|wrap)[A-Z]\w*|\w*(Handler|Middleware)"
)
_EXPORTS = re.compile(r"(module\.)?exports\b\.?")
_VUE_DECLARATIONS = ("defineProps", "defineEmits", "defineSlots", "defineOptions")  # the compiler takes them out
_NAMESPACES = ("internal_module", "module")
_ERRORS = ("Error", "Exception")  # to extend one only declares a type


class ScriptPiece(NamedTuple):
    kind: Literal["function", "value", "statement", "header", "declaration"]
    name: str
    node: Node  # all of it, but for an `export`, and for the decorators of a TypeScript method
    function: Node | None = None
    called_as: tuple[str, ...] = ()
    header: Sequence[Node] = ()  # what else shapes a function: decorators, a wrapper, a route's middleware
    is_handler: bool = False

    @property
    def start(self) -> int:
        return min(node.start_byte for node in [self.node, *decorators_before(self.node)])


def decorators_before(node: Node) -> list[Node]:
    decorators = []
    previous = node.prev_named_sibling
    while previous and previous.type in ("decorator", "comment"):
        if previous.type == "decorator":
            decorators.append(previous)
        previous = previous.prev_named_sibling
    return decorators[::-1]


def decorators_of(node: Node) -> list[Node]:
    return decorators_before(node) + fields(node, "decorator")


def value_of(node: Node) -> Node | None:
    """What a variable, a field, an assignment or a default export is given."""
    if node.type == "expression_statement":
        return field(first_part(node), "right")
    if node.type in syntax.VARIABLES:
        return field(first_part(node), "value")
    return node if node == field(node.parent, "value") else field(node, "value")


def with_export(node: Node) -> Node:
    return node.parent if node.parent and node.parent.type == "export_statement" else node


def ids_of_functions(pieces: Iterable[ScriptPiece]) -> set[int]:
    """The nodes that are no part of what holds them: functions, and the statements that register handlers."""
    ids = set()
    for piece in pieces:
        if piece.function:
            ids.add(piece.node.id)
        if piece.is_handler:
            outer = (node for node in ancestors(piece.node) if node.type not in ("arguments", "call_expression"))
            statement = next(outer)
            if statement.type == "expression_statement":
                ids.add(statement.id)
    return ids


def find_pieces(root: Node) -> list[ScriptPiece]:
    functions = list(_functions(root))
    taken = ids_of_functions(functions)
    others = [piece for piece in _top_pieces(root, "", taken) if piece.node.id not in taken]
    # Functions are named first, so that one keeps its name when a type gets the same.
    names = unique([piece.name for piece in functions + others], mark=" #")
    pieces = [piece._replace(name=name) for piece, name in zip(functions + others, names, strict=True)]
    return sorted(pieces, key=lambda piece: (piece.node.start_byte, -piece.node.end_byte))


def _within(owner: str, name: str) -> str:
    return f"{owner}.{name}" if owner else name


class _Visit(NamedTuple):
    node: Node
    owner: str
    function: ScriptPiece | None


def _functions(root: Node) -> Iterator[ScriptPiece]:
    return (visit.function for visit in descend([_Visit(root, "", None)], _visits_below) if visit.function)


def _visits_below(visit: _Visit) -> list[_Visit]:
    node, owner, function = visit
    if function and not function.is_handler:
        owner = function.name
    elif label := _label(node):
        owner = _within(owner, label)
    visits = []
    for child in node.named_children:
        if child.type not in syntax.TYPES:
            its_owner = function.name if function and function.is_handler and child.type == "arguments" else owner
            visits.append(_Visit(child, its_owner, _function_piece(child, its_owner)))
    return visits


def _label(node: Node) -> str:
    """The name that a class, a namespace or an object gives to the functions in it."""
    if node.type == "class" and kind_of(node.parent) == "variable_declarator":
        return ""
    if node.type in syntax.CLASSES or node.type in _NAMESPACES or node.type in syntax.FIELDS or node.type == "pair":
        return syntax.member_name(node)
    if node.type == "variable_declarator" and kind_of(field(node, "name")) == "identifier":
        return syntax.member_name(node)
    return ""


def _function_piece(node: Node, owner: str) -> ScriptPiece | None:
    kind = node.type
    if kind in syntax.FUNCTION_DECLARATIONS or kind == "method_definition":
        return _named(syntax.member_name(node), owner, node, node)
    if kind == "pair" or kind in syntax.FIELDS:
        return _named(syntax.member_name(node), owner, node, field(node, "value"))
    if kind == "variable_declarator" and kind_of(field(node, "name")) == "identifier":
        return _named(syntax.member_name(node), owner, _whole_declaration(node), field(node, "value"))
    if kind == "expression_statement" and kind_of(first_part(node)) == "assignment_expression":
        assignment = first_part(node)
        return _named(_assigned_name(assignment), owner, node, field(assignment, "right"))
    if kind == "export_statement":
        return _named("", owner, field(node, "value") or node, field(node, "value"))
    if kind == "call_expression":
        return _handler(node)
    return None


def _whole_declaration(declarator: Node) -> Node:
    declaration = declarator.parent
    return declaration if declaration and len(parts(declaration)) == 1 else declarator


def _assigned_name(assignment: Node | None) -> str:
    target = "".join(field_text(assignment, "left").split())
    exports = _EXPORTS.match(target)
    if exports:
        return target[exports.end() :]
    return target.removeprefix("this.").replace(".prototype.", ".")


def _unwrap(value: Node | None, is_handler: bool = False) -> tuple[Node | None, list[Node]]:
    """The function in a value, and the calls and arguments that wrap it."""
    wrapping: list[Node] = []
    value = bare(value)
    while value and value.type == "call_expression" and arguments_of(value):
        if not is_handler and not _WRAPPER.fullmatch(syntax.called_name(value)):
            break
        inner, *others = arguments_of(value)
        wrapping += [value.children[0], *others]
        value = bare(inner)
    if kind_of(value) in syntax.FUNCTIONS:
        return value, wrapping
    return None, []


def _named(name: str, owner: str, node: Node, value: Node | None) -> ScriptPiece | None:
    function, wrapping = _unwrap(value)
    if function is None:
        return None
    name = _within(owner, name or field_text(function, "name") or "default")
    holder, _, last = name.rpartition(".")
    called_as = [last]
    if holder and (kind_of(node.parent) in ("class_body", "object") or node.type == "expression_statement"):
        called_as.append(holder.rpartition(".")[2])
    if has_word(function, "set"):
        name += " (set)"
    return ScriptPiece("function", name, node, function, tuple(called_as), decorators_of(node) + wrapping)


def _handler(call: Node) -> ScriptPiece | None:
    method = syntax.called_name(call)
    if method not in _VERBS and method not in ("action", "command"):
        return None
    arguments = arguments_of(call)
    function, wrapping = _unwrap(arguments[-1] if arguments else None, is_handler=True)
    if function is None:
        return None
    chain = syntax.chain_of(call)
    if method in _VERBS:
        place = _first_string(arguments) or _last_link(chain, "route")[0]
        if not place.startswith(("/", "*")):
            return None
        name = f"{method.upper()} {place}"
        settings = [argument for argument in arguments[:-1] if argument.type not in syntax.STRINGS]
    else:
        usage, given = _last_link(chain, "command")
        place = re.split(r"\s*[<\[]", usage)[0] or chain[0][0]
        name = f"command {place}"
        settings = [argument for argument in given if argument != arguments[-1]]
    node = _registration(call, chain) or arguments[-1]
    called_as = (name, place) if method in _VERBS else (place,)
    return ScriptPiece("function", name, node, function, called_as, settings + wrapping, is_handler=True)


def _first_string(arguments: Sequence[Node]) -> str:
    if arguments and arguments[0].type in syntax.STRINGS:
        return syntax.string_value(arguments[0])
    return ""


def _last_link(chain: Sequence[tuple[str, list[Node]]], method: str) -> tuple[str, list[Node]]:
    """The string that this method was last called with, and all other arguments from there on."""
    start = max((index for index, link in enumerate(chain) if link[0] == method), default=0)
    given = [argument for _, arguments in chain[start:] for argument in arguments]
    if chain[start][0] != method:
        return "", given
    return _first_string(given), given[1:]


def _registration(call: Node, chain: Sequence[tuple[str, list[Node]]]) -> Node | None:
    """The statement that registers this handler and no other."""
    for name, arguments in chain[:-1]:
        is_registering = name in _VERBS or name in ("action", "command")
        if is_registering and arguments and _unwrap(arguments[-1], is_handler=True)[0]:
            return None
    return call.parent if kind_of(call.parent) == "expression_statement" else None


def _top_pieces(block: Node | None, owner: str, taken: set[int]) -> Iterator[ScriptPiece]:
    for statement in parts(block):
        node = field(statement, "declaration") or statement
        if node.type == "expression_statement" and kind_of(first_part(node)) in _NAMESPACES:
            node = parts(node)[0]
        if node.type == "export_statement":
            yield from _default_export(field(node, "value"), taken)
        elif node.type in _NAMESPACES:
            yield from _top_pieces(field(node, "body"), _within(owner, syntax.member_name(node)), taken)
        elif node.type in syntax.CLASSES:
            yield from _class_pieces(node, owner)
        elif node.type in syntax.VARIABLES:
            yield from _variables(node, owner)
        elif node.type in syntax.TYPES or node.type == "enum_declaration":
            yield _declaration(node, owner)
        elif node.type not in ("import_statement", "import_alias", "hash_bang_line"):
            yield from _statement(node, owner, taken)


def _default_export(value: Node | None, taken: set[int]) -> Iterator[ScriptPiece]:
    if value and value.type == "class":
        yield from _class_pieces(value, "")
    elif value and not _only_passes_on(value, taken):
        yield ScriptPiece("value", "default", value, called_as=("default",))


def _declaration(node: Node, owner: str) -> ScriptPiece:
    name = syntax.member_name(node) or _opening_words(node)
    suffix = " (signature)" if node.type in syntax.SIGNATURES else ""
    return ScriptPiece("declaration", _within(owner, name) + suffix, node, called_as=(name,))


def _header_runs(node: Node) -> bool:
    parent = extended_by(node)
    return bool(decorators_of(node)) or (parent is not None and not syntax.last_name(parent).endswith(_ERRORS))


def extended_by(class_node: Node) -> Node | None:
    heritage = next((child for child in class_node.children if child.type == "class_heritage"), None)
    clause = first_part(heritage)
    if kind_of(clause) == "implements_clause":
        return None
    return first_part(clause) if kind_of(clause) == "extends_clause" else clause


def _class_pieces(node: Node, owner: str) -> Iterator[ScriptPiece]:
    class_name = syntax.member_name(node) or "default"
    owner = _within(owner, class_name)
    yield ScriptPiece("header" if _header_runs(node) else "declaration", owner, node, called_as=(class_name,))
    for member in parts(field(node, "body")):
        name = syntax.member_name(member)
        if member.type == "class_static_block":
            yield ScriptPiece("statement", _within(owner, "static"), member)
        elif field(member, "value"):
            yield ScriptPiece("value", _within(owner, name), member, called_as=(name, class_name))
        elif member.type != "decorator":
            yield _declaration(member, owner)


def _variables(declaration: Node, owner: str) -> Iterator[ScriptPiece]:
    for declarator in parts(declaration):
        names = tuple(syntax.bound_names(field(declarator, "name")))
        value = field(declarator, "value")
        name = _within(owner, ", ".join(names))
        if value is None:
            yield ScriptPiece("declaration", name, _whole_declaration(declarator), called_as=names)
        elif not _is_import(value):
            yield ScriptPiece("value", name, _whole_declaration(declarator), called_as=names)


def _statement(node: Node, owner: str, taken: set[int]) -> Iterator[ScriptPiece]:
    expression = first_part(node) if node.type == "expression_statement" else None
    if syntax.is_directive(node) or _is_import(expression):
        return
    if syntax.called_name(expression) in _VUE_DECLARATIONS:
        yield ScriptPiece("declaration", _within(owner, syntax.called_name(expression)), node)
        return
    if kind_of(expression) != "assignment_expression":
        yield ScriptPiece("statement", _within(owner, _opening_words(node)), node)
        return
    is_export = _EXPORTS.match(text(expression))
    if not (is_export and _only_passes_on(field(expression, "right"), taken)):
        name = _assigned_name(expression) or "default"
        yield ScriptPiece("value", _within(owner, name), node, called_as=(name.rpartition(".")[2],))


def _opening_words(node: Node) -> str:
    """Enough to tell a statement from its neighbours, and little enough to outlast a change to it."""
    call = first_part(node)
    if node.type == "expression_statement" and kind_of(call) == "call_expression":
        chain = syntax.chain_of(call)
        given = [argument for _, arguments in chain for argument in arguments]
        subject = _first_string(given)
        if given and not subject:
            subject = syntax.chain_of(given[0])[0][0]
        return f"{'.'.join(name for name, _ in chain[:2])}({subject[:40]})"
    return " ".join(re.findall(r"\w+", text(node)[:200])[:3])


def _is_import(value: Node | None) -> bool:
    value = bare(value)
    while kind_of(value) in ("member_expression", "await_expression"):
        value = bare(first_part(value))
    return kind_of(value) == "call_expression" and field_text(value, "function") in ("require", "import")


def _only_passes_on(value: Node | None, taken: set[int]) -> bool:
    """Whether an exported value is only names, imports and functions, which are definitions of their own."""
    value = bare(value)
    if kind_of(value) == "object":
        return all(member.id in taken or _only_passes_on(member, taken) for member in parts(value))
    if value and value.type in ("pair", "spread_element"):
        return _only_passes_on(parts(value)[-1], taken)
    return kind_of(value) in syntax.VARIABLE_NAMES or _is_import(value)
