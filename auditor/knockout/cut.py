"""Cuts a change by task, for the page. Each changed thing gets one home: a task, the common part, or the unasked."""

from collections.abc import Collection, Mapping

from auditor.knockout.measured import Caught, CodeGoal, Goal, Measured, Outcome, TestGoal, Unnoticed
from auditor.knockout.model import ChangedTest, ChangeTask, Link, Passage, Piece, Target
from auditor.knockout.owners.goals import Goals
from auditor.knockout.status.excerpts import Span, Spans
from auditor.knockout.status.reading import ChangeReading
from auditor.model.cut import Cut, Excerpt, Notice
from auditor.model.reason import Reason, because
from auditor.render.reasons import LINK_RULES, in_words


def _excerpt(target: Target, span: Span) -> Excerpt:
    if isinstance(target, Passage):
        return Excerpt(target.path, target.name, target.role, span.lines, span.own)
    return Excerpt(
        target.path, target.place.name, "code" if isinstance(target, Piece) else "test", span.lines, span.own
    )


def _notice(goal: Goal, outcome: Outcome) -> tuple[Notice, Reason]:
    if not isinstance(outcome, Caught):
        return "missed" if isinstance(outcome, Unnoticed) else "unchecked", outcome.reason
    if isinstance(goal, TestGoal):
        return "caught", because("fails_when_emptied", test=because("it"), name=outcome.knockout.definition.name)
    return "caught", because("a_test_fails_without_it")


def _is_of_all_new_lines(goal: Goal) -> bool:
    return isinstance(goal, TestGoal) or not any(knockout.lines for knockout in goal.knockouts)


def _is_firm(link: Link) -> bool:
    return link.strength != "guessed" or not link.is_shared


class _Cutter:
    def __init__(self, reading: ChangeReading, measured: Measured) -> None:
        self._reading = reading
        self._ownership = reading.ownership
        self._change = reading.ownership.change
        self._outcomes = measured.outcomes
        self._spans = Spans(self._change)
        self._changed_tests = {test.key: test for test in self._change.tests}
        self._comments = {
            (line.path, line.number) for lines in self._change.added.values() for line in lines if line.is_comment
        }
        with_code = [one for one in self._change.targets if not isinstance(one, Passage) or one.role != "comment"]
        self._beside_code = {(one.path, number) for one in with_code for number in self._spans.of(one).own}
        of_tasks = [goal for goals in reading.goals.values() for goal in goals._replace(fallbacks=()).all]
        self._any_goal = self._by_target([*filter(_is_of_all_new_lines, of_tasks), *reading.unowned_goals])

    def _by_target(self, goals: list[Goal]) -> Mapping[Target | str, Goal]:
        """A file of data is taken out whole, so it goes by its path."""
        by_target: dict[Target | str, Goal] = {}
        for goal in goals:
            if isinstance(goal, TestGoal):
                by_target[goal.test] = goal
            else:
                by_target[goal.piece.path if goal.loaded_by else goal.piece] = goal
        return by_target

    def _with_notice(self, excerpt: Excerpt, goal: Goal | None, taken_out: Collection[int]) -> Excerpt:
        if goal is None or goal not in self._outcomes:
            return excerpt
        tried = {number for number in taken_out if (excerpt.path, number) not in self._comments}
        outcome = self._outcomes[goal]
        notice, reason = _notice(goal, outcome)
        test = outcome.test if isinstance(outcome, Caught) and isinstance(goal, CodeGoal) else ""
        return excerpt._replace(notice=notice, finding=in_words(reason), test=test, tried_lines=tried)

    def _is_worth_showing(self, target: Target) -> bool:
        """A comment is mostly among the lines of some other excerpt already."""
        if not isinstance(target, Passage) or target.role != "comment":
            return True
        return any((line.path, line.number) not in self._beside_code for line in target.added)

    def _of_task(self, task: ChangeTask) -> list[Excerpt]:
        goals = self._reading.goals.get(task, Goals())
        by_target = self._by_target([*goals.code, *goals.tests])
        excerpts = []
        for target, link in self._ownership.of(task).links.items():
            if link.is_shared or not self._is_worth_showing(target):
                continue
            span = self._spans.of_task(task, target, self._ownership)
            goal = by_target.get(target) or by_target.get(target.path)
            taken_out = self._spans.taken_out(task, goal, span.own, self._ownership) if goal else ()
            excerpt = self._with_notice(_excerpt(target, span), goal, taken_out)
            excerpts.append(excerpt._replace(why_here=f"Taken for its work, since {LINK_RULES[link.rule]}."))
        return excerpts + self._catching_tests(task, excerpts)

    def _catching_tests(self, task: ChangeTask, excerpts: list[Excerpt]) -> list[Excerpt]:
        """Those that the change wrote, and that are not among the task's own."""
        keys = dict.fromkeys(excerpt.test.partition("[")[0] for excerpt in excerpts)
        tests = [self._changed_tests[key] for key in keys if key in self._changed_tests]
        others = [test for test in tests if test not in self._ownership.of(task).own_tests]
        return [
            _excerpt(test, self._spans.of(test))._replace(why_here="It caught this task's code.") for test in others
        ]

    def _of_no_one_task(self, target: Target, links: list[Link]) -> Excerpt:
        excerpt = _excerpt(target, self._spans.of(target))._replace(holders=[link.task.key for link in links])
        goal = self._any_goal.get(target) or self._any_goal.get(target.path)
        return self._with_notice(excerpt, goal, excerpt.own_lines)

    def _is_shown_under_tasks(self, target: Target, links: list[Link]) -> bool:
        """Where tasks own only some statements of a function, the rest of its new lines still need a home."""
        owners = [link for link in links if link.task.is_examined and not link.is_shared]
        if not owners or not all(link.statements for link in owners):
            return bool(owners)
        owned = {line for link in owners for line in self._spans.of_task(link.task, target, self._ownership).own}
        return self._spans.of(target).own <= owned

    def cut(self) -> Cut:
        common = []
        unasked = []
        for target in filter(self._is_worth_showing, self._change.targets):
            links = list(filter(_is_firm, self._ownership.links_to(target)))
            if self._is_shown_under_tasks(target, links):
                continue
            if links or isinstance(target, ChangedTest) or self._ownership.fits.is_beside_pieces(target):
                common.append(self._of_no_one_task(target, links))
            elif not self._change.files[target.path].is_in_specs:
                unasked.append(self._of_no_one_task(target, links))
        return Cut({task.key: self._of_task(task) for task in self._reading.signs}, common, unasked)


def cut_by_task(reading: ChangeReading, measured: Measured) -> Cut:
    """Without the files' texts."""
    return _Cutter(reading, measured).cut()
