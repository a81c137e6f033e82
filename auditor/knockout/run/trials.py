"""Takes code out and runs tests, until each question about one set of test files has its answer.

A failure counts once it has been seen twice. Many questions share a run, since each test can have another function
taken out. Whatever that leaves open is then tried alone, with the code out for the whole run.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from auditor.act.test_runners.shape import Selection
from auditor.knockout.languages.shape import Removal
from auditor.knockout.run.on_base import OnBase
from auditor.knockout.run.questions import Answer, CodeQuestion, Question, TestQuestion, putting_base_back
from auditor.knockout.run.reach import MOST_FUNCTIONS_FOR_A_TEST, Reach
from auditor.knockout.run.suite import CaseId, Suite, case_id
from auditor.knockout.run.workbench import Observation, Plan, Workbench
from auditor.knockout.wording.naming import own_name
from auditor.model.run import Case, FailureKind

Pair = tuple[Removal, str]  # what to take out, and for which test

_TIMES_TO_FAIL = 2
_MOST_SHARED_TRIES = 3  # for code that has not been noticed yet
_NO_RESULT = {
    "missing_name": "without it the tests fail only on a missing name",
    "not_loaded": "without it the tests do not load",
    "our_crash": "it has no empty value to give",
    "timeout": "without it the tests time out",
    "refused": "without it the tests fail only on a write or a connection that the confinement refuses",
}


class Trials:
    def __init__(
        self,
        workbench: Workbench,
        suite: Suite,
        run: Callable[[Selection, Plan], Observation],
        reach: Reach,
        on_base: OnBase | None,
        changed_tests: Collection[str],
        kind_of: Callable[[Case], FailureKind],
    ) -> None:
        self._workbench = workbench
        self._suite = suite
        self._run = run
        self._reach = reach
        self._on_base = on_base
        self._changed_tests = changed_tests
        self._kind_of = kind_of
        self._failures: dict[Removal, dict[CaseId, list[Case]]] = defaultdict(dict)
        self._tried: set[Pair] = set()
        self._tried_alone: set[tuple[Removal, bool]] = set()
        self._noticed_by: dict[Question, Case] = {}
        self._flaky: set[CaseId] = set()
        self._faults: dict[Removal, str] = {}

    def _may_answer(self, question: Question, case: Case) -> bool:
        if isinstance(question, TestQuestion):
            return question.test.key in self._suite.keys_of(case)
        assert isinstance(question, CodeQuestion)
        if question.only_tests is not None and self._suite.keys_of(case).isdisjoint(question.only_tests):
            return False
        return not (self._on_base and question.puts_base_back) or self._on_base.may_fail(case)

    def _is_on_behaviour(self, question: Question, removal: Removal, failed: Case) -> bool:
        kind = self._kind_of(failed)
        if kind in _NO_RESULT:
            return False
        if removal.old is not None:
            return True
        tests = [located.test for located in self._suite.tests_of(failed)]
        if kind == "assertion":
            return not tests or any(test.asserts for test in tests)
        # Emptying a function can crash any test that gets to it, even one that looks at nothing.
        asserting = [test for test in tests if test.asserts]
        if isinstance(question, TestQuestion):
            return any(own_name(removal.definition) in test.mentions for test in asserting)
        return bool(asserting)

    def _witnesses(self, question: Question, times: int) -> list[tuple[Removal, Case]]:
        """The tests that have failed at least so often for this question, and never passed. New ones come first."""
        found = []
        for removal in self._reach.removals_for(question):
            for identity, failures in self._failures[removal].items():
                if identity in self._flaky or not self._may_answer(question, failures[0]):
                    continue
                if sum(self._is_on_behaviour(question, removal, failed) for failed in failures) >= times:
                    found.append((removal, failures[0]))
        if self._on_base and question.puts_base_back:
            failing = self._on_base.those_failing([case for _, case in found])
            found = [(removal, case) for removal, case in found if case in failing]
        return sorted(found, key=lambda witness: not self._is_changed(witness[1]))

    def _is_changed(self, case: Case) -> bool:
        return not self._suite.keys_of(case).isdisjoint(self._changed_tests)

    def _learn(self, removal: Removal, case: Case, is_another_text: bool = False) -> None:
        if case.status == "failed" and (case_id(case) in self._reach.usable or not case.is_test):
            self._failures[removal].setdefault(case_id(case), []).append(case)
        elif case.status == "passed" and case_id(case) in self._failures[removal] and not is_another_text:
            self._flaky.add(case_id(case))

    def _close_answered(self, questions: Sequence[Question]) -> list[Question]:
        for question in questions:
            if question.is_open and (witnesses := self._witnesses(question, _TIMES_TO_FAIL)):
                removal, case = witnesses[0]
                question.offer(Answer("noticed", self._suite.name_of(case), removal.definition.name))
                self._noticed_by[question] = case
        return [question for question in questions if question.is_open]

    def _wishes(self, question: Question, tries: int) -> list[Pair]:
        """The runs that would bring a question closer to its answer, the best first."""
        to_confirm = [
            (removal, self._suite.runner.identify.key_of(case)) for removal, case in self._witnesses(question, 1)
        ]
        if to_confirm:
            return to_confirm[:1] if tries <= MOST_FUNCTIONS_FOR_A_TEST else []
        if isinstance(question, CodeQuestion) and tries >= _MOST_SHARED_TRIES:
            return []
        wishes = []
        for removal in filter(self._workbench.switches.has_switch, self._reach.removals_for(question)):
            cases = self._reach.cases_reaching(removal)
            untried = [key for key in cases if (removal, key) not in self._tried]
            wanted = [key for key in untried if self._may_answer(question, cases[key])]
            wishes += [(removal, key) for key in sorted(wanted, key=lambda key: not self._is_changed(cases[key]))]
        return wishes

    def _selection_for(self, plan: Mapping[str, Removal]) -> Selection:
        """A test may need those before it, so its first failure is seen with its whole file. Its second need not be."""
        cases = [case for key in plan for case in self._reach.cases_by_key[key]]
        files = self._suite.files_holding(cases)
        if all((removal, key) in self._tried for key, removal in plan.items()):
            return Selection(files, cases, may_share_process=True)
        return Selection(files)

    def together(self, questions: Sequence[Question]) -> None:
        tries: Counter[Question] = Counter()
        base_texts = {question.removal for question in putting_base_back(questions)}
        while questions := self._close_answered(questions):
            wishes = {question: self._wishes(question, tries[question]) for question in questions}
            plan = _share_out(wishes)
            if not plan:
                return
            for question in questions:
                if any(plan.get(key) == removal for removal, key in wishes[question]):
                    tries[question] += 1
            seen = self._run(self._selection_for(plan), Plan(by_test=plan))
            # A test with nothing taken out can only fail on what another test left behind, in a cache or a fixture.
            failed = [case for case in seen.cases if case.status == "failed" and case_id(case) in self._reach.usable]
            if seen.fault or any(self._suite.runner.identify.key_of(case) not in plan for case in failed):
                return
            self._tried.update((removal, key) for key, removal in plan.items())
            for case in seen.cases:
                if removal := plan.get(self._suite.runner.identify.key_of(case)):
                    self._learn(removal, case)
            if self._on_base:
                keyed = {self._suite.runner.identify.key_of(case): case for case in failed}
                on_base = [(key, case, plan[key]) for key, case in keyed.items() if plan[key] in base_texts]
                self._on_base.learn(on_base, seen, self._reach.known_keys)

    def _run_without(self, removal: Removal, only: Selection, rewrites: bool) -> None:
        plan = Plan(everywhere=[removal])
        if rewrites:
            plan = Plan(
                overrides=self._workbench.rewritten(removal), needs_build=self._reach.is_reached_unseen(removal)
            )
        seen = self._run(only, plan)
        if seen.fault:
            self._faults[removal] = f"without it the check has no result: {seen.fault}"
        for case in seen.cases:
            self._learn(removal, case, is_another_text=rewrites and self._workbench.switches.has_switch(removal))

    def _files_to_try(self, question: Question, removal: Removal) -> Sequence[str]:
        """Any test may have reached code that ran unseen. For old text, only one that fails on the base counts."""
        if self._on_base and question.puts_base_back and self._reach.is_reached_unseen(removal):
            cases = list(filter(self._on_base.may_fail, self._reach.usable.values()))
            if all(map(self._suite.files_of, cases)):
                return self._suite.files_holding(cases)
        return self._reach.files_reaching([removal])

    def _try_alone(self, question: Question, removal: Removal, rewrites: bool) -> None:
        self._run_without(removal, Selection(self._files_to_try(question, removal)), rewrites)
        if self._witnesses(question, _TIMES_TO_FAIL):
            return
        if cases := [case for _, case in self._witnesses(question, 1)][:3]:
            # Where a run may serve other questions too, it is not narrowed to this one's tests.
            named = cases if isinstance(question, CodeQuestion) else ()
            self._run_without(removal, Selection(self._suite.files_holding(cases), named), rewrites)

    def alone(self, questions: Sequence[Question]) -> None:
        waiting = [question for question in putting_base_back(questions) if question.is_open]
        if self._on_base and any(self._reach.is_reached(question.removal) for question in waiting):
            self._on_base.run_once()  # where no test fails there, no other run is needed
        for question in questions:
            for removal in self._reach.removals_for(question):
                could_answer = any(self._may_answer(question, case) for case in self._reach.usable.values())
                if not self._close_answered([question]) or not could_answer:
                    break
                attempt = (removal, question.puts_base_back)
                if attempt in self._tried_alone and not self._witnesses(question, 1):
                    continue
                self._tried_alone.add(attempt)
                has_switch = self._workbench.switches.has_switch(removal)
                self._try_alone(question, removal, rewrites=not has_switch)
                # A switch puts only the old body back, and a default value or a decorator may be what is tested.
                has_new_header = (
                    removal.old and removal.old.definition.header_digest != removal.definition.header_digest
                )
                if has_switch and has_new_header and self._close_answered([question]):
                    self._try_alone(question, removal, rewrites=True)
        for question in self._close_answered(questions):
            self._conclude(question)

    def with_all_put_back(self) -> None:
        """A test that fails now was failing by chance, or on what an earlier run of it left behind."""
        doubted = {case_id(case): case for case in self._noticed_by.values()}
        answers = {question: question.answer for question in self._noticed_by}
        for question in answers:  # none stands until this run has ended
            question.answer = None
        # A test may need those before it in its file, so one that fails alone gets a second run with them.
        for is_narrowed in (True, False):
            if doubted:
                cases = list(doubted.values())
                only = Selection(self._suite.files_holding(cases))
                if is_narrowed:
                    only = only._replace(cases=cases, may_share_process=True)
                seen = self._run(only, Plan())
                passed = {case_id(case) for case in seen.cases if case.status == "passed"}
                doubted = {identity: case for identity, case in doubted.items() if identity not in passed}
        for question, case in self._noticed_by.items():
            flaky = Answer("unknown", why=f"{self._suite.name_of(case)} is flaky: it also fails with the code put back")
            question.answer = flaky if case_id(case) in doubted else answers[question]
        self._noticed_by.clear()
        self._flaky.update(doubted)

    def _conclude(self, question: Question) -> None:
        for removal in self._reach.removals_for(question):
            question.offer(Answer("unnoticed"))
            if isinstance(question, CodeQuestion) and (answer := self._why_no_result(question, removal)):
                question.offer(answer)

    def _names_missed_by(self, failed: Case) -> set[str]:
        words = set(re.findall(r"[\w$]+", failed.failure.strip().partition("\n")[0]))
        return words & self._workbench.switches.names

    def _why_no_result(self, question: CodeQuestion, removal: Removal) -> Answer | None:
        if removal in self._faults:
            return Answer("unknown", why=self._faults[removal])
        if self._on_base and self._on_base.fault and question.puts_base_back:
            return Answer("unknown", why=f"on the base the check has no result: {self._on_base.fault}")
        for identity, failures in self._failures[removal].items():
            failed = failures[0]
            if identity in self._flaky:
                return Answer("unknown", why=f"{self._suite.name_of(failed)} is flaky")
            kind = self._kind_of(failed)
            if kind in _NO_RESULT and (not failed.is_test or self._may_answer(question, failed)):
                why = f"{_NO_RESULT[kind]} ({self._suite.runner.read_failure(failed).error_type})"
                missing_names = self._names_missed_by(failed) if kind == "missing_name" else ()
                return Answer("unknown", why=why, missing_names=missing_names)
            if failed.is_test and kind not in _NO_RESULT and not self._suite.tests_of(failed):  # such as a doctest
                name = self._suite.name_of(failed)
                return Answer("unknown", why=f"without it {name} fails, and that test could not be read to see why")
        return None


def _share_out(wishes: Mapping[Question, Sequence[Pair]]) -> dict[str, Removal]:
    """Gives each test one thing to do without. Questions take turns, and those with the fewest tests go first."""
    plan: dict[str, Removal] = {}
    waiting = [iter(pairs) for pairs in sorted(wishes.values(), key=len)]
    while waiting:
        still_waiting = []
        for pairs in waiting:
            if pair := next((pair for pair in pairs if pair[1] and pair[1] not in plan), None):
                plan[pair[1]] = pair[0]
                still_waiting.append(pairs)
        waiting = still_waiting
    return plan
