"""Finds a file's tests, and what each one looks at."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from auditor.knockout.languages.kit.helpers import Checks, Helpers, Scope, scope_of
from auditor.knockout.languages.kit.names import short_strings
from auditor.knockout.languages.kit.stubs import stub_kind
from auditor.knockout.languages.kit.syntax import line_of, parts, required, text
from auditor.knockout.languages.rust import bodies, syntax
from auditor.knockout.languages.rust.items import Item
from auditor.knockout.languages.shape import Test

_SKIP = re.compile(r"#\[(?:ignore\b|cfg\((?:any\(\)|false)\))")
# `unwrap` and `?` are not among these: they only show that a call went through.
_ASSERTION = re.compile(
    r"(?:debug_|prop_)?assert\w*|panic|unreachable|ensure|bail|(?:unwrap|expect)_err|(?:check|verify|expect)_\w+"
)
_MAKES_A_NAMED_TEST = re.compile(r"#\[test\].*?\bfn\s+\$\w+\s*\(", re.DOTALL)


def tests_in(items: Sequence[Item]) -> list[Test]:
    scope = scope_of((item.name, item.node) for item in items if _is_helper(item))
    helpers = Helpers(_words_in, _checks_in)
    tests: dict[str, Test] = {}
    for item in items:
        for test in _tests_of(item, scope, helpers):
            tests.setdefault(test.name, test)  # two with one name are for different platforms
    return list(tests.values())


def _tests_of(item: Item, scope: Scope, helpers: Helpers) -> Iterator[Test]:
    if item.is_test:
        work = [required(item.node, "parameters"), required(item.node, "body")]
        test = _test(item, required(item.node, "name"), work, scope, helpers)
        yield test._replace(is_stub=stub_kind(bodies.body_of(item)) is not None)
    elif item.kind == "macro_invocation":
        arguments = item.node.named_children[-1]
        if "#[test]" in text(arguments) or item.name == "quickcheck":
            for name, work in _functions_among(arguments.children):
                yield _test(item, name, work, scope, helpers)
        elif any(_MAKES_A_NAMED_TEST.search(text(macro)) for macro in scope.get(item.name, ())):
            given = parts(arguments)
            if given and given[0].type == "identifier":
                yield _test(item, given[0], [required(item.node, "macro"), *given[1:]], scope, helpers)


def _functions_among(tokens: Sequence[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Each function's name, with its parameters and body. What a macro is given is not parsed any further."""
    name = None
    work: list[Node] = []
    for previous, token in pairwise(tokens):
        if text(previous) == "fn" and token.type == "identifier":
            name = token
            work = []
        elif name:
            work.append(token)
            if text(token).startswith("{"):
                yield name, work
                name = None


def _test(item: Item, name: Node, work: Sequence[Node], scope: Scope, helpers: Helpers) -> Test:
    settings = [node for node, mark in zip(item.attributes, item.marks, strict=True) if not _SKIP.match(mark)]
    marks = [mark for marked in (*item.holders, item) for mark in marked.marks]
    expects_something = any(mark.startswith(("#[should_panic", "#[quickcheck")) or "=>" in mark for mark in marks)
    return Test(
        name="::".join([*item.modules, text(name)]),
        line=line_of(name),
        digest=syntax.digest([*settings, *work]),
        mentions=helpers.mentions(work, scope),
        asserts=expects_something or item.name == "quickcheck" or helpers.asserts(work, scope),
        mark="skip" if any(map(_SKIP.match, marks)) else None,
    )


def _is_helper(item: Item) -> bool:
    return item.kind == "macro_definition" or (item.is_test_code and item.kind == "function_item" and not item.is_test)


def _words_in(node: Node) -> set[str]:
    return syntax.names_in([node]) | short_strings(bodies.DIALECT.strings_in(node))


def _checks_in(node: Node) -> Checks:
    return Checks(_has_assertion(node), called=syntax.names_in([node]))


def _has_assertion(top: Node) -> bool:
    """It goes by tokens, since those are all that there is inside a macro."""
    tokens = syntax.tokens([top])
    for position, (name, following) in enumerate(pairwise(tokens)):
        is_definition = position > 0 and tokens[position - 1] == "fn"
        if following not in ("!", "(") or is_definition or not _ASSERTION.fullmatch(name):
            continue
        if following == "(" or not _always_holds(name, _arguments(tokens, position + 2)):
            return True
    return False


def _arguments(tokens: Sequence[str], opening: int) -> list[list[str]]:
    arguments: list[list[str]] = [[]]
    depth = 0
    for position in range(opening + 1, len(tokens)):
        token = tokens[position]
        if token in ("(", "[", "{"):
            depth += 1
        elif token in (")", "]", "}"):
            depth -= 1
        if depth < 0:
            break
        if token == "," and depth == 0:
            arguments.append([])
        else:
            arguments[-1].append(token)
    return arguments


def _always_holds(macro: str, arguments: Sequence[Sequence[str]]) -> bool:
    first = arguments[0]
    if macro == "assert":
        return list(first) == ["true"] or list(first[-2:]) == ["||", "true"]
    # Two calls that are written alike may still give different things.
    return macro == "assert_eq" and len(arguments) > 1 and first == arguments[1] and "(" not in first
