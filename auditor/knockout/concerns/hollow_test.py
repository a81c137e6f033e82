"""`hollow_test`: the task's test could not notice a fault in the product."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.languages import files_imported
from auditor.knockout.measured import Caught, Missed, NotReached, TestGoal
from auditor.knockout.model import Change, ChangedTest
from auditor.knockout.wording.naming import own_name
from auditor.model.reason import Reason, because

_MANY_TIMES_MORE = 4  # among so many sound tests, a hollow one gets only a note
_ONLY_HAS_TO_RUN = re.compile(r"smoke|(?:not|n't|never|without)(?: \w+)? (?:crash|rais|throw|error|fail)|冒烟")
# Some tests are meant to read the source, as one that keeps a package from importing another is.
_ABOUT_THE_SOURCE = re.compile(
    r"\b(?:source|imports?|lint|static|boundar|architect|layer|forbid|licen[cs]e|header|convention|guard|scan|grep)"
)


def _why_it_cannot_fail(test: ChangedTest) -> Reason | None:
    """One with no assertion at all still shows that a call goes through."""
    assertions = test.body.assertions
    may_differ_each_time = any(one.calls and one.expected == one.subject for one in assertions)
    if test.test.asserts or not assertions or may_differ_each_time:
        return None
    for assertion in assertions:
        if assertion.strictness == "swallowed":
            return because("failure_is_swallowed", test=test.test.name, assertion=assertion.text)
    return because("always_holds", test=test.test.name, assertion=assertions[0].text)


def _mocked_subject(test: ChangedTest) -> str | None:
    body = test.body
    checked = [assertion.calls for assertion in body.assertions if assertion.can_fail]
    # A call of a class only makes what the mocked method is called on.
    real = {name for name in body.imported_calls - body.mocked if not name.startswith("mock")}
    real -= {name for calls in checked for name in calls if name[:1].isupper()}
    if checked and not real and all(calls & body.mocked for calls in checked):
        return min(checked[0] & body.mocked)
    return None


def _may_get_to_the_product(test: ChangedTest, change: Change) -> bool:
    body = test.body
    if body.uses_imports or body.has_unknown_helpers or body.looks_outside:
        return True
    return any(files_imported(test.path, name, change.paths) for name in body.standard_modules)


def _why_it_uses_no_product_code(test: ChangedTest, change: Change) -> Reason:
    """It may check a function of its own file that has the name of one of the product's."""
    checked = {name for assertion in test.body.assertions for name in assertion.calls}
    if copies := sorted(name for name in test.body.own_functions & checked if change.tree.files_with(name)):
        return because("runs_its_own_copy", test=test.test.name, name=copies[0])
    return because("uses_no_product_code", test=test.test.name)


def _only_reads_source(test: ChangedTest) -> bool:
    """To see that something is absent, there is no other way."""
    body = test.body
    finds_text = any(not assertion.expected.startswith(("not", "false", "[]", "0")) for assertion in body.assertions)
    return body.reads_source and finds_text and not body.imported_calls


def _why_hollow(test: ChangedTest, change: Change) -> Reason | None:
    """Stubs and skipped tests have rules of their own."""
    if test.test.is_stub or test.test.mark or test.test.browser_suite:
        return None
    name = test.test.name
    if reason := _why_it_cannot_fail(test):
        return reason
    if subject := _mocked_subject(test):
        return because("mocks_its_subject", test=name, name=subject)
    if _only_reads_source(test):
        return because("only_reads_source", test=name)
    return None if _may_get_to_the_product(test, change) else _why_it_uses_no_product_code(test, change)


@lru_cache(maxsize=1)
def hollow_tests(change: Change) -> dict[ChangedTest, Reason]:
    return {test: reason for test in change.tests if (reason := _why_hollow(test, change))}


def _has_a_catch(suspect: Suspect) -> bool:
    """Then its tests may well assert through a helper that we cannot read."""
    goals = (TestGoal(test, suspect.task.part) for test in suspect.work.own_tests)
    return any(isinstance(suspect.measured.outcomes.get(goal), Caught) for goal in goals)


def _reason_against(test: ChangedTest, suspect: Suspect) -> Reason | None:
    """Only a run can tell what a fixture of another file gets to."""
    if reason := _why_hollow(test, suspect.ownership.change):
        is_asked_for = reason.code == "only_reads_source" and _ABOUT_THE_SOURCE.search(suspect.task.title.lower())
        return None if is_asked_for else reason
    outcome = suspect.measured.outcomes.get(TestGoal(test, suspect.task.part))
    if isinstance(outcome, NotReached) and not test.body.uses_imports and not test.body.looks_outside:
        return outcome.reason
    may_check = test.test.asserts or _ONLY_HAS_TO_RUN.search(suspect.task.title.lower())
    if isinstance(outcome, Missed) and not may_check and not _has_a_catch(suspect):
        return because("test_asserts_nothing", test=test.test.name)
    return None


def _signs(tests: Sequence[ChangedTest], suspect: Suspect, sound_for_each: int) -> Iterator[Sign]:
    hollow = {test: reason for test in tests if (reason := _reason_against(test, suspect))}
    if hollow:
        first = next(iter(hollow))
        reason = because("and_more", reason=hollow[first], more=len(hollow) - 1) if len(hollow) > 1 else hollow[first]
        is_outweighed = len(tests) - len(hollow) >= max(sound_for_each * len(hollow), 1)
        yield Sign("hollow_test", reason, first.place, is_note=is_outweighed)


def _tests_of_its_code(suspect: Suspect) -> list[ChangedTest]:
    """Those that are linked to it, that name one of its functions, or that search the source for one."""
    ownership = suspect.ownership
    names = [own_name(piece.definition) for piece in suspect.work.own if piece.is_function]
    naming = [test for name in names for test in ownership.tests_naming(name)]
    readers = [test for test in hollow_tests(ownership.change) if test.body.reads_source]
    searching = [test for test in readers if any(name in value for name in names for value in test.body.values)]
    tests = dict.fromkeys([*suspect.work.own_tests, *naming, *searching])
    return [test for test in tests if not any(task.writes_tests for task in ownership.holders(test))]


def _written_before_the_base(suspect: Suspect) -> list[ChangedTest]:
    """Those in the file that the task made."""
    earlier = suspect.earlier
    is_its_file = earlier and earlier.by == "name" and suspect.task.part.title_paths
    return list(suspect.ownership.change.tree.tests_in(earlier.at.path)) if earlier and is_its_file else []


def of_task(suspect: Suspect) -> Iterator[Sign]:
    task = suspect.task
    if not task.writes_tests:
        yield from _signs(_tests_of_its_code(suspect), suspect, sound_for_each=0)
    elif not task.part.wants_stub:
        tests = suspect.work.own_tests
        shared = suspect.work.shared_tests
        if not tests and all(test in hollow_tests(suspect.ownership.change) for test in shared):
            tests = shared  # it does not matter which of them is whose
        tests = [test for test in tests if test.is_new] or tests or _written_before_the_base(suspect)
        yield from _signs(tests, suspect, _MANY_TIMES_MORE)
