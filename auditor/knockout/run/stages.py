"""The order in which a check's tests are tried: the changed ones, then tagged and related files, and last the rest."""

from collections.abc import Callable, Collection, Iterator, Sequence

from auditor.act.test_runners.shape import Selection
from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.measured import CodeGoal, Goal, TestGoal
from auditor.knockout.model import Change, Piece
from auditor.knockout.run.checks import UsableCheck
from auditor.knockout.run.loaders import Loaders
from auditor.knockout.run.schedule import MANY_OTHER_TESTS
from auditor.knockout.wording.naming import own_name

_RELATED_FILES = (3, 30)  # how many are tried at first, and then


def _pieces(goals: Sequence[Goal]) -> list[Piece]:
    return [goal.piece for goal in goals if isinstance(goal, CodeGoal)]


class Stages:
    def __init__(self, usable: UsableCheck, change: Change, test_tags: Collection[str], loaders: Loaders) -> None:
        self._usable = usable
        self._suite = usable.suite
        self._change = change
        self._test_tags = test_tags
        self._loaders = loaders
        self._has_red = usable.real_run is not None and "red" in usable.real_run.entry
        self.first_files = self._first_files()

    def _first_files(self) -> list[str]:
        files = {file.path for file in self._change.work if not file.only_comments}
        if self._usable.real_run and self._has_red:  # tests that were written first may be older than the base
            results = map(self._suite.result_of, self._usable.real_run.cases)
            files.update(path for result in results if result.failure for path in result.files)
        changed = sorted(files & self._suite.test_files)
        return [] if self._suite.are_all_helpers(changed) else changed

    def likeliest_tests(self, goals: Sequence[Goal]) -> list[LocatedTest]:
        """The changed tests, and those that name the code. They usually notice, and one file can be most of a suite.

        There are none if a run of just these would save little.
        """
        tests = self._suite.tests_in(self.first_files)
        names = {own_name(piece.definition) for piece in _pieces(goals)}
        keys = {goal.test.key for goal in goals if isinstance(goal, TestGoal)}
        keys.update(test.key for test in self._change.tests)
        likeliest = [located for located in tests if located.key in keys or names & located.test.mentions]
        return [] if self._has_red or len(tests) - len(likeliest) < MANY_OTHER_TESTS else likeliest

    def _related(self, pieces: Sequence[Piece], done: set[str]) -> list[str]:
        related = [path for path in self._suite.related_to(pieces) if path not in done]
        cannot_load = self._loaders.tests_that_cannot_load(piece.path for piece in pieces) if related else ()
        return [path for path in related if path not in cannot_load]

    def _the_rest(self, done: set[str], goals: Sequence[Goal]) -> Selection | None:
        """The tests that have not run, and could load the code. None if there are none."""
        paths = {piece.path for piece in _pieces(goals)}
        left_out = done | self._loaders.tests_that_cannot_load(paths)
        has_known_tests = not left_out or not left_out >= self._suite.test_files
        if has_known_tests or self._suite.may_run_doctests(self._usable.check):
            return Selection(left_out=sorted(left_out))
        return Selection(left_out=sorted(left_out)) if self._loaders.unknown_tests_may_load(paths) else None

    def each(self, open_goals: Callable[[], Sequence[Goal]]) -> Iterator[Selection]:
        """`open_goals` gives those that no earlier stage has settled."""
        done = set(self.first_files)
        if done:
            yield Selection(self.first_files)
        if self._test_tags and _pieces(open_goals()):
            tagged = self._suite.files_with_tests_named(self._test_tags)
            if tagged := [path for path in tagged if path not in done]:
                done.update(tagged)
                yield Selection(tagged)
        for most in _RELATED_FILES:
            related = self._related(_pieces(open_goals()), done)[:most]
            if related and not self._suite.are_all_helpers(related):
                done.update(related)
                yield Selection(related)
        if _pieces(open_goals()) and (rest := self._the_rest(done, open_goals())):
            yield rest
