"""A test's helpers, fixtures and tables are a part of it."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from tree_sitter import Node

from auditor.knockout.languages.kit.names import reachable

Scope = Mapping[str, Sequence[Node]]  # what a test can use of its file, by name


class Checks(NamedTuple):
    """About one piece of test code, without its helpers."""

    asserts: bool
    called: Collection[str]  # the names through which a helper's assertion could fail it


class Helpers:
    """Reads each piece of a file once, however many tests use it."""

    def __init__(self, words_in: Callable[[Node], Collection[str]], checks_in: Callable[[Node], Checks]) -> None:
        self._words_in = cache(words_in)
        self._checks_in = cache(checks_in)

    def with_helpers(self, code: Iterable[Node], scope: Scope) -> list[Node]:
        return reachable(code, lambda node: _meant_by(self._words_in(node), scope))

    def mentions(self, code: Iterable[Node], scope: Scope) -> frozenset[str]:
        return frozenset().union(*map(self._words_in, self.with_helpers(code, scope)))

    def asserts(self, code: Iterable[Node], scope: Scope) -> bool:
        called = reachable(code, lambda node: _meant_by(self._checks_in(node).called, scope))
        return any(self._checks_in(node).asserts for node in called)


def scope_of(named: Iterable[tuple[str, Node]]) -> Scope:
    scope: dict[str, list[Node]] = {}
    for name, node in named:
        scope.setdefault(name, []).append(node)
    return scope


def _meant_by(names: Collection[str], scope: Scope) -> list[Node]:
    return [node for name in scope.keys() & names for node in scope[name]]
