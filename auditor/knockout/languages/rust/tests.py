"""Finds a file's tests, and what each one looks at."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from tree_sitter import Node

from auditor.knockout.languages.rust import stubs, syntax
from auditor.knockout.languages.rust.items import Item
from auditor.knockout.languages.shape import Test

Helpers = Mapping[str, Sequence[Node]]  # the functions and macros that a file's tests may use, by name

_SKIP = re.compile(r"#\[(?:ignore\b|cfg\((?:any\(\)|false)\))")
# `unwrap` and `?` are not among these: they only show that a call went through.
_ASSERTION = re.compile(
    r"(?:debug_|prop_)?assert\w*|panic|unreachable|ensure|bail|(?:unwrap|expect)_err|(?:check|verify|expect)_\w+"
)
_MAKES_A_NAMED_TEST = re.compile(r"#\[test\].*?\bfn\s+\$\w+\s*\(", re.DOTALL)
_LONGEST_STRING = 60


def tests_in(items: Sequence[Item]) -> list[Test]:
    helpers = defaultdict(list)
    for item in items:
        is_helper = item.is_test_code and item.kind == "function_item" and not item.is_test
        if is_helper or item.kind == "macro_definition":
            helpers[item.name].append(item.node)
    tests: dict[str, Test] = {}
    for item in items:
        for test in _tests_of(item, helpers):
            tests.setdefault(test.name, test)  # two with one name are for different platforms
    return list(tests.values())


def _tests_of(item: Item, helpers: Helpers) -> Iterator[Test]:
    if item.is_test:
        work = [syntax.field(item.node, "parameters"), syntax.field(item.node, "body")]
        test = _test(item, syntax.field(item.node, "name"), work, helpers)
        yield test._replace(is_stub=stubs.stub_kind(item) is not None)
    elif item.kind == "macro_invocation":
        arguments = item.node.named_children[-1]
        if "#[test]" in syntax.text(arguments) or item.name == "quickcheck":
            for name, work in _functions_among(arguments.children):
                yield _test(item, name, work, helpers)
        elif any(_MAKES_A_NAMED_TEST.search(syntax.text(macro)) for macro in helpers.get(item.name, ())):
            given = syntax.parts(arguments)
            if given and given[0].type == "identifier":
                yield _test(item, given[0], [syntax.field(item.node, "macro"), *given[1:]], helpers)


def _functions_among(tokens: Sequence[Node]) -> Iterator[tuple[Node, list[Node]]]:
    """Each function's name, with its parameters and body. What a macro is given is not parsed any further."""
    name = None
    work: list[Node] = []
    for previous, token in pairwise(tokens):
        if syntax.text(previous) == "fn" and token.type == "identifier":
            name = token
            work = []
        elif name:
            work.append(token)
            if syntax.text(token).startswith("{"):
                yield name, work
                name = None


def _test(item: Item, name: Node, work: Sequence[Node], helpers: Helpers) -> Test:
    settings = [node for node, mark in zip(item.attributes, item.marks, strict=True) if not _SKIP.match(mark)]
    code = _with_helpers(work, helpers)
    marks = [mark for marked in (*item.holders, item) for mark in marked.marks]
    expects_something = any(mark.startswith(("#[should_panic", "#[quickcheck")) or "=>" in mark for mark in marks)
    return Test(
        name="::".join([*item.modules, syntax.text(name)]),
        line=syntax.line_of(name),
        digest=syntax.digest([*settings, *work]),
        mentions=frozenset(syntax.names_in(code) | _short_strings(code)),
        asserts=expects_something or item.name == "quickcheck" or any(map(_has_assertion, code)),
        mark="skip" if any(map(_SKIP.match, marks)) else None,
    )


def _with_helpers(work: Sequence[Node], helpers: Helpers) -> list[Node]:
    code = list(work)
    used: set[str] = set()
    for node in code:  # it grows as helpers are found
        for name in syntax.names_in([node]) - used:
            used.add(name)
            code += helpers.get(name, ())
    return code


def _short_strings(code: Sequence[Node]) -> set[str]:
    strings = (syntax.text(node) for top in code for node in syntax.walk(top) if node.type == "string_content")
    return {string for string in strings if len(string) <= _LONGEST_STRING}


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
