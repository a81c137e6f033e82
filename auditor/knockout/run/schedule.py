"""Chooses the next runs. It starts none.

Each knock-out gets runs of its own, since what one leaves behind could fail the test of another.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import CodeGoal, Goal
from auditor.knockout.run.confirm import needs_its_neighbours
from auditor.knockout.run.record import CaseId, CaseResult, Purpose, RunRequest, Start, files_holding
from auditor.knockout.run.search import FailedTest, Search

_LIKELIEST_TESTS = 4  # on real commits, nearly every catch came from one of the first four
MANY_OTHER_TESTS = 10  # fewer are not worth a run of their own to leave out
_MOST_TRIES_AT_ONCE = 16  # so that little is left unconfirmed when time runs out
_ENOUGH_FAILURES = 8  # in whole files. Only if none of these is a catch do the other tests run.
# Tests that take no longer than a run takes to start may as well be run together.
_QUICK_S: dict[Start, float] = {"fresh": 1.0, "warm": 0.5, "fork": 0.01}
_LEAST_S = 0.002  # what a test costs its runner, though the report says less


def _request(
    purpose: Purpose, knockouts: Sequence[Knockout], results: Collection[CaseResult], is_narrow: bool, start: Start
) -> RunRequest:
    cases = tuple(result.id for result in results)
    return RunRequest(purpose, tuple(knockouts), files_holding(results), cases, is_narrow, start)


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


def _try(knockout: Knockout, wanted: Sequence[tuple[Goal, list[CaseResult]]], search: Search) -> RunRequest:
    """One failure is enough for code. A test that is on trial must be seen to fail itself."""
    every_test: dict[CaseId, CaseResult] = {}
    likeliest: dict[CaseId, CaseResult] = {}
    for goal, results in wanted:
        every_test.update((result.id, result) for result in results)
        first = results[:_LIKELIEST_TESTS] if isinstance(goal, CodeGoal) else results
        likeliest.update((result.id, result) for result in first)
    may_stop = len(wanted) == 1 and isinstance(wanted[0][0], CodeGoal)
    start = search.start_for([knockout])
    saved = search.reach.count_in(files_holding(every_test.values())) - len(likeliest)
    is_worth_narrowing = start == "fork" or saved >= MANY_OTHER_TESTS
    if is_worth_narrowing and all(_may_be_narrowed("try", knockout, result, search) for result in likeliest.values()):
        return _request("try", [knockout], likeliest.values(), True, start)._replace(most_failures=int(may_stop))
    request = _request("try", [knockout], every_test.values(), False, start)
    if may_stop and knockout not in search.record.stopped_early:
        return request._replace(most_failures=_ENOUGH_FAILURES)
    return request


def _tries(goals: Sequence[Goal], search: Search) -> list[RunRequest]:
    wanted: dict[Knockout, list[tuple[Goal, list[CaseResult]]]] = defaultdict(list)
    for goal in goals:
        if found := _next_knockout(goal, search):
            knockout, results = found
            if knockout in wanted or len(wanted) < _MOST_TRIES_AT_ONCE:
                wanted[knockout].append((goal, results))
    return [_try(knockout, its_goals, search) for knockout, its_goals in wanted.items()]


def _control(attempts: Sequence[FailedTest], search: Search) -> RunRequest:
    """One run serves them all, with every piece that one of them met put back."""
    knockouts = {attempt.knockout: None for attempt in attempts}
    for attempt in attempts:
        others = search.other_reverts_met(attempt.knockout, attempt.failed)
        knockouts.update(dict.fromkeys(others))
    failed = {attempt.failed.id: attempt.failed for attempt in attempts}.values()
    return _request("control", list(knockouts), failed, False, search.start_for(knockouts))


def _groups(
    attempts: Sequence[FailedTest], is_narrow: bool, search: Search
) -> Iterator[tuple[Start, list[FailedTest]]]:
    """Those that can share their runs with the code. Each of them then runs the whole group's tests without its own."""
    alike = defaultdict(list)
    for attempt in attempts:
        alike[search.start_for([attempt.knockout]), files_holding([attempt.failed])].append(attempt)
    for (start, _), of_one_file in alike.items():
        group: list[FailedTest] = []
        durations: dict[CaseId, float] = {}
        for attempt in of_one_file:
            failed = attempt.failed
            if is_narrow and failed.id not in durations and sum(durations.values()) > _QUICK_S[start]:
                yield start, group
                group, durations = [], {}
            group.append(attempt)
            durations[failed.id] = max(failed.case.duration_s or 0, _LEAST_S)
        yield start, group


def _confirmations(attempts: Sequence[FailedTest], is_narrow: bool, search: Search) -> Iterator[RunRequest]:
    """With the code, with it again, and without it. The first of those runs serves every group."""

    def with_code(group: Sequence[FailedTest], start: Start) -> RunRequest:
        results = {attempt.failed.id: attempt.failed for attempt in group}.values()
        return _request("confirm", (), results, is_narrow and _tests_beside(results, search) > 0, start)

    if attempts:
        yield with_code(attempts, search.start_for(()))
    for start, group in _groups(attempts, is_narrow, search):
        yield with_code(group, start)
        for knockout in dict.fromkeys(attempt.knockout for attempt in group):
            yield with_code(group, start)._replace(knockouts=(knockout,))


def _to_confirm(goal: Goal, search: Search) -> FailedTest | None:
    for attempt in search.suspects(goal):
        was_asked = search.record.was_asked("confirm", attempt.knockout, attempt.failed.id, False)
        if not was_asked and not search.record.hit_a_cap(attempt.knockout):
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
    return _tries(goals, search)
