"""The lines of each thing that a task can own, and which of them a run took out."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from auditor.knockout.change.lines import last_line_of_block, lines_of
from auditor.knockout.languages.shape import Statement
from auditor.knockout.measured import CodeGoal, Goal
from auditor.knockout.model import Change, ChangedTest, ChangeTask, Piece, Target
from auditor.knockout.owners.goals import own_statements
from auditor.knockout.owners.ownership import Ownership


class Span(NamedTuple):
    lines: range
    own: frozenset[int]


class Spans:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._line_ends = cache(self._find_line_ends)
        self._new_lines = cache(lambda path: {line.number for line in change.added.get(path, ())})
        self._lines = cache(lambda path: lines_of(change.sources[path]))

    def _find_line_ends(self, path: str) -> list[int]:
        return [found.start() for found in re.finditer(b"\n", self._change.sources[path])]

    def _between(self, path: str, start: int, end: int) -> range:
        """The lines that these bytes are on."""
        line_ends = self._line_ends(path)
        return range(bisect_left(line_ends, start) + 1, bisect_left(line_ends, end - 1) + 2)

    def _of_piece(self, piece: Piece) -> Span:
        lines = self._between(piece.path, piece.definition.start, piece.definition.end)
        if piece.is_older:
            return Span(lines, frozenset(lines))
        own = frozenset(line.number for line in piece.added)
        return Span(range(min([lines.start, *own]), lines.stop), own)  # with the comment above it

    def _of_test(self, test: ChangedTest) -> Span:
        lines = self._lines(test.path)
        first = test.test.line
        while first > 1 and lines[first - 2].lstrip().startswith(("@", "#[")):
            first -= 1
        whole = range(first, last_line_of_block(lines, test.test.line - 1) + 2)
        return Span(whole, frozenset(self._new_lines(test.path).intersection(whole)))

    def of(self, target: Target) -> Span:
        if isinstance(target, Piece):
            return self._of_piece(target)
        if isinstance(target, ChangedTest):
            return self._of_test(target)
        own = frozenset(line.number for line in target.added)
        return Span(range(min([target.line, *own]), target.last_line + 1), own)

    def _of_statements(self, path: str, statements: Iterable[Statement]) -> frozenset[int]:
        """Without the statements inside them, which are listed too if they are the task's."""
        return frozenset(line for one in statements for line in self._between(path, one.start, one.head_end))

    def of_task(self, task: ChangeTask, target: Target, ownership: Ownership) -> Span:
        """In a function that several tasks edit, only its own statements are a task's."""
        whole = self.of(target)
        if not isinstance(target, Piece) or not any(link.statements for link in ownership.links_to(target)):
            return whole
        return Span(whole.lines, self._of_statements(target.path, own_statements(task, target, ownership)))

    def taken_out(self, task: ChangeTask, goal: Goal, own: frozenset[int], ownership: Ownership) -> frozenset[int]:
        if not isinstance(goal, CodeGoal) or not goal.knockouts or not (starts := goal.knockouts[0].lines):
            return own
        statements = own_statements(task, goal.piece, ownership)
        taken = [one for one in statements if one.line in starts]
        inside = [one for one in statements if any(outer is one or outer.holds(one) for outer in taken)]
        return self._of_statements(goal.path, inside)
