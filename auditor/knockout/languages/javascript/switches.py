"""Puts guards at the top of functions, so that one copy of a file can play each knock-out in turn."""

from collections.abc import Mapping
from pathlib import Path

from tree_sitter import Node

from auditor.knockout.languages.javascript import edits, parsing, scopes, syntax
from auditor.knockout.languages.javascript.digests import body_items, digest
from auditor.knockout.languages.javascript.edits import Parsed
from auditor.knockout.languages.javascript.emptying import BLANK, emptying_of, returned_by
from auditor.knockout.languages.javascript.outline import sort_of
from auditor.knockout.languages.javascript.pieces import ids_of_functions
from auditor.knockout.languages.javascript.runtime import runtime, switch_name
from auditor.knockout.languages.kit.edits import Edit, insertion
from auditor.knockout.languages.kit.syntax import field, has_word, kind_of, parts
from auditor.knockout.languages.kit.walks import find_all, walk
from auditor.knockout.languages.shape import Knockout


def can_switch(source: bytes, knockout: Knockout) -> bool:
    if knockout.kind == "empty":
        return True
    file = edits.parsed(knockout.path, source)
    old_file = edits.parsed(knockout.path, knockout.old.source)
    new = file.function(knockout.definition)
    old = old_file.function(knockout.old.definition)
    if sort_of(old) != sort_of(new):
        return False
    if not set(syntax.parameter_names(old)) <= set(syntax.parameter_names(new)):
        return False
    if _body_digest(old_file, old) == _body_digest(file, new):
        return False
    if digest(_opening(old)) != digest(_opening(new)) or _is_generator_with_super(old):
        return False
    return not scopes.needs_what_has_gone(old, new)


def _body_digest(file: Parsed, function: Node) -> str:
    return digest(body_items(function), ids_of_functions(file.pieces.values()))


def _opening(function: Node) -> list[Node]:
    """The statements that must run before a guard: directives, and all up to a constructor's `super()`."""
    body = syntax.body_of(function)
    statements = parts(body) if body.type == "statement_block" else []
    if syntax.is_constructor(function):
        for index, statement in enumerate(statements):
            callees = [field(node, "function") for node in walk(statement, syntax.CLASSES)]
            if any(kind_of(callee) == "super" for callee in callees):
                return statements[: index + 1]
    opening = []
    for statement in statements:
        if not syntax.is_directive(statement):
            break
        opening.append(statement)
    return opening


def _is_generator_with_super(function: Node) -> bool:
    """An old generator runs as a function of its own, where `super` means nothing."""
    return has_word(function, "*") and bool(find_all(function, "super"))


def _guard_place(function: Node) -> int:
    opening = _opening(function)
    return opening[-1].end_byte if opening else syntax.body_of(function).start_byte + 1


def with_switches(
    path: str, source: bytes, file_number: int, knockouts: Mapping[int, Knockout], control: Path
) -> bytes:
    file = edits.parsed(path, source)
    switch = switch_name(file_number)
    guards: dict[Node, list[bytes]] = {}
    for number, knockout in knockouts.items():
        function = file.function(knockout.definition)
        if knockout.kind == "revert_body":
            old_file = edits.parsed(path, knockout.old.source)
            result = _old_result(old_file, old_file.function(knockout.old.definition))
        else:
            result = empty_result(function, switch).encode()
        # A function that is sent elsewhere as text, to a worker or a browser, has no switch there.
        condition = f'typeof {switch} === "function" && {switch}({number})'.encode()
        guards.setdefault(function, []).append(b"if (%b) return %b;" % (condition, _cast(path, function, result)))
    changes = edits.no_type_check(file)
    # Inner functions first: where two end at one place, the inner one must be closed first.
    for function in sorted(guards, key=lambda node: -node.start_byte):
        changes += guarded(function, b" ".join(guards[function])) + _in_own_block(function)
    return edits.with_helpers(file, changes, runtime(switch, control), f"\n;{switch}({file_number}, true);\n".encode())


def guarded(function: Node, guards: bytes) -> list[Edit]:
    body = syntax.body_of(function)
    if body.type != "statement_block":
        return [insertion(body.start_byte, b"{ %b return (" % guards), insertion(body.end_byte, b"); }")]
    separator = b"; " if _opening(function) else b" "
    return [insertion(_guard_place(function), separator + guards)]


def _in_own_block(function: Node) -> list[Edit]:
    """So that the body's variables do not hide outer ones from an old body."""
    body = syntax.body_of(function)
    if body.type != "statement_block" or (_opening(function) and syntax.is_constructor(function)):
        return []
    return [insertion(_guard_place(function), " {"), insertion(body.end_byte - 1, "}")]


def empty_result(function: Node, switch: str) -> str:
    emptying = emptying_of(function)
    value = as_code(emptying.value, switch)
    return f"globalThis.Promise.resolve({value})" if emptying.is_promised else value


def as_code(value: str, switch: str) -> str:
    """The file may have a `Map` of its own."""
    return value.replace(BLANK, f"{switch}_blank()").replace("new ", "new globalThis.")


def _old_result(file: Parsed, function: Node) -> bytes:
    """An expression that runs the old body. Its own function keeps its `return`s out of the inferred type."""
    node = syntax.body_of(function)
    body = file.written(node)
    if node.type == "statement_block":
        body = b"{" + file.source[_guard_place(function) : node.end_byte]
    prefix = b"async " if has_word(function, "async") else b""
    if has_word(function, "*"):
        return b"yield* (%bfunction* () %b).apply(this, arguments)" % (prefix, body)
    return b"(%b() => %b)()" % (prefix, body)


def _is_void(function: Node) -> bool:
    if returned_by(function):
        return False
    body = syntax.body_of(function)
    has_return = bool(find_all(body, "return_statement", stop_at=syntax.FUNCTIONS))
    always_throws = not has_return and has_word(body, "throw_statement")
    return not (always_throws and function.type in syntax.FUNCTION_VALUES)


def _cast(path: str, function: Node, result: bytes) -> bytes:
    """Leaves the type that TypeScript infers for the function as it was."""
    kind = b"void" if _is_void(function) else b"never"
    if kind == b"void" and result == b"undefined":
        return b""
    if not parsing.is_typescript(path):
        return b"/** @type {%b} */ (%b)" % (kind, result)
    if result.startswith(b"yield* "):
        result = b"yield* (%b as never[])" % result.removeprefix(b"yield* ")
    return b"(%b) as %b" % (result, kind)
