"""Chooses the next runs. It starts none.

Each knock-out gets runs of its own, since what one leaves behind could fail the test of another.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import CodeGoal, Goal
from auditor.knockout.run.confirm import needs_its_neighbours
from auditor.knockout.run.record import CaseId, CaseResult, Purpose, RunRequest, files_holding
from auditor.knockout.run.search import FailedTest, Search

_LIKELIEST_TESTS = 4  # on real commits, nearly every catch came from one of the first four
MANY_OTHER_TESTS = 10  # fewer are not worth a run of their own to leave out
_MOST_TRIES_AT_ONCE = 16  # so that little is left unconfirmed when time runs out
_QUICK_S = 1.0  # tests that take no longer than a runner takes to start may as well be run together


def _request(
    purpose: Purpose, knockouts: Sequence[Knockout], results: Collection[CaseResult], is_narrow: bool
) -> RunRequest:
    return RunRequest(purpose, tuple(knockouts), files_holding(results), frozenset(r.id for r in results), is_narrow)


def _tests_beside(results: Collection[CaseResult], search: Search) -> int:
    return search.reach.count_in(files_holding(results)) - len(results)


def _may_be_narrowed(purpose: Purpose, knockout: Knockout, result: CaseResult, search: Search) -> bool:
    if search.record.was_asked(purpose, knockout, result.id, True):
        return False
    return not needs_its_neighbours(knockout, search.record.trials[result.id])


def _next_knockout(goal: Goal, search: Search) -> tuple[Knockout, list[CaseResult]] | None:
    """With the tests that have yet to be tried without it."""
    for knockout in search.knockouts_for(goal):
        results = search.tests_to_try(goal, knockout)
        results = [result for result in results if not search.record.was_asked("try", knockout, result.id, False)]
        # Code can be noticed by a later test in the same file, so only whole files show that it is missed.
        if not isinstance(goal, CodeGoal):
            results = [result for result in results if search.standing(goal, knockout, result) == "untried"]
        if results and knockout not in search.record.faults:
            return knockout, results
    return None


def _tries(goals: Sequence[Goal], search: Search) -> Iterator[RunRequest]:
    every_test: dict[Knockout, dict[CaseId, CaseResult]] = defaultdict(dict)
    likeliest: dict[Knockout, dict[CaseId, CaseResult]] = defaultdict(dict)
    for goal in goals:
        if found := _next_knockout(goal, search):
            knockout, results = found
            if knockout in every_test or len(every_test) < _MOST_TRIES_AT_ONCE:
                every_test[knockout].update((result.id, result) for result in results)
                first = results[:_LIKELIEST_TESTS] if isinstance(goal, CodeGoal) else results
                likeliest[knockout].update((result.id, result) for result in first)
    for knockout, results_by_id in every_test.items():
        few = likeliest[knockout].values()
        saved = search.reach.count_in(files_holding(results_by_id.values())) - len(few)
        if saved >= MANY_OTHER_TESTS and all(_may_be_narrowed("try", knockout, result, search) for result in few):
            yield _request("try", [knockout], few, is_narrow=True)
        else:
            yield _request("try", [knockout], results_by_id.values(), is_narrow=False)


def _control(attempts: Sequence[FailedTest], search: Search) -> RunRequest:
    """One run serves them all, with every piece that one of them met put back."""
    knockouts = {attempt.knockout: None for attempt in attempts}
    for attempt in attempts:
        others = search.other_reverts_met(attempt.knockout, attempt.failed)
        knockouts.update(dict.fromkeys(others))
    return _request("control", list(knockouts), {a.failed.id: a.failed for a in attempts}.values(), is_narrow=False)


def _groups(attempts: Sequence[FailedTest], is_narrow: bool) -> Iterator[list[FailedTest]]:
    """Those that can share their runs with the code. Each of them then runs the whole group's tests without its own."""
    by_files = defaultdict(list)
    for attempt in attempts:
        by_files[files_holding([attempt.failed])].append(attempt)
    for of_one_file in by_files.values():
        group: list[FailedTest] = []
        durations: dict[CaseId, float] = {}
        for attempt in of_one_file:
            failed = attempt.failed
            if is_narrow and failed.id not in durations and sum(durations.values()) > _QUICK_S:
                yield group
                group, durations = [], {}
            group.append(attempt)
            durations[failed.id] = failed.case.duration_s or 0
        yield group


def _confirmations(attempts: Sequence[FailedTest], is_narrow: bool, search: Search) -> Iterator[RunRequest]:
    """With the code, with it again, and without it. The first of those runs serves every group."""

    def with_code(group: Sequence[FailedTest]) -> RunRequest:
        results = {attempt.failed.id: attempt.failed for attempt in group}.values()
        return _request("confirm", (), results, is_narrow and _tests_beside(results, search) > 0)

    if attempts:
        yield with_code(attempts)
    for group in _groups(attempts, is_narrow):
        yield with_code(group)
        for knockout in dict.fromkeys(attempt.knockout for attempt in group):
            yield with_code(group)._replace(knockouts=(knockout,))


def _to_confirm(goal: Goal, search: Search) -> FailedTest | None:
    for attempt in search.suspects(goal):
        if not search.record.was_asked("confirm", attempt.knockout, attempt.failed.id, False):
            return attempt
    return None


def next_runs(goals: Sequence[Goal], search: Search) -> list[RunRequest]:
    """For the goals that have no catch yet. None means that these tests can show no more."""
    suspects = [attempt for goal in goals for attempt in search.suspects(goal)]
    if uncontrolled := [attempt for attempt in suspects if attempt.on_base == "not_run"]:
        return [_control(uncontrolled, search)]
    narrow: list[FailedTest] = []
    whole: list[FailedTest] = []
    for goal in goals:
        if attempt := _to_confirm(goal, search):
            (narrow if _may_be_narrowed("confirm", attempt.knockout, attempt.failed, search) else whole).append(attempt)
    if narrow or whole:
        return [*_confirmations(narrow, True, search), *_confirmations(whole, False, search)]
    return list(_tries(goals, search))
