"""Puts questions to one check: first to the changed tests, then to tagged and related files, and last to all."""

import re
from collections.abc import Collection, Iterator, Sequence

from auditor.act.test_runners.shape import Selection
from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.run.held_back import ONLY_IN_THE_COPY, HeldBack
from auditor.knockout.run.on_base import Base, BaseRun, OnBase
from auditor.knockout.run.questions import Answer, CodeQuestion, Question, RedTest, TestQuestion, putting_base_back
from auditor.knockout.run.reach import Reach
from auditor.knockout.run.suite import CaseId, Suite, case_id, test_key
from auditor.knockout.run.trials import Trials
from auditor.knockout.run.workbench import Observation, Plan, Workbench
from auditor.knockout.wording.naming import own_name
from auditor.model.config import Check
from auditor.model.run import Case, FailureKind, Run

_SURROUNDINGS = re.compile(
    r"No module named|Cannot find (?:module|package)|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EACCES|ENOENT|failed on setup"
    r"|Connection ?(?:Refused)?Error|ConnectError|OperationalError|FileNotFoundError|PermissionError"
    r"|DeadlineExceeded|FailedHealthCheck"
)
# With code taken out, a loop may never end. Such a run gets this much longer than the run with all the code took.
_PATIENCE_FACTOR = 4
_PATIENCE_S = 15
_MANY_OTHER_TESTS = 10
_RELATED_FILES = (3, 30)  # how many are tried at first, and then


class Experiment:
    def __init__(
        self,
        workbench: Workbench,
        suite: Suite,
        name: str,
        check: Check,
        real_run: Run | None,
        changed_tests: Collection[str],
        base: Base | None,
    ) -> None:
        """`base` is None where the change is one piece of code, so that taking it out gives the base."""
        self._workbench = workbench
        self._suite = suite
        self._name = name
        self._check = check
        self._real_run = real_run
        self._changed_tests = changed_tests
        self._base = base
        self._held_back = HeldBack(workbench, suite, name, check, real_run)
        self.ran: list[Case] = []
        self._loaded: set[str] = set()
        self.red: dict[CaseId, RedTest] = {}
        self._no_proof: dict[tuple[str, str], str] = {}  # the functions that an unreliable test gets to, and why

    def _stages(
        self, first_files: Collection[str], test_tags: Collection[str], questions: Sequence[Question]
    ) -> Iterator[Sequence[str]]:
        """An empty list of files stands for the whole suite."""
        done = set(first_files)
        if done:
            yield sorted(done)
        if test_tags and _open_about_code(questions):
            tagged = [path for path in self._suite.files_with_tests_named(test_tags) if path not in done]
            if tagged:
                done.update(tagged)
                yield tagged
        for most in _RELATED_FILES:
            removals = [question.removal for question in _open_about_code(questions)]
            related = [path for path in self._suite.related_to(removals) if path not in done][:most]
            if related:
                done.update(related)
                yield related
        # Rust's doctests run only with the whole suite.
        is_all_done = done and done >= self._suite.test_files and not self._suite.language.has_tests_in_sources
        if _open_about_code(questions) and not is_all_done:
            yield []

    def _likeliest(self, tests: Sequence[LocatedTest], questions: Sequence[Question]) -> list[LocatedTest]:
        """The changed tests, and those that name the code. None, unless that leaves many of their files' tests out."""
        names = {own_name(question.removal.definition) for question in _open_about_code(questions)}
        keys = {question.test.key for question in questions if isinstance(question, TestQuestion)}
        keys.update(self._changed_tests)
        likeliest = [test for test in tests if test_key(test) in keys or names & test.test.mentions]
        return likeliest if len(tests) - len(likeliest) >= _MANY_OTHER_TESTS else []

    def _try_likeliest_tests(self, questions: Sequence[Question], first_tests: Sequence[LocatedTest]) -> None:
        """They usually notice, and a large test file can be most of a suite."""
        tests = self._likeliest(first_tests, questions)
        if not tests or (self._real_run and "red" in self._real_run.entry):
            return
        only = Selection(sorted({test.path for test in tests}), tests=[test.test.name for test in tests])
        baseline = self._baseline(only)
        # A test that needs those before it fails here. Then this run shows nothing, and the whole files are run.
        if baseline.passed and self._all_ran(tests, baseline.cases):
            self._try_stage(questions, only, baseline)

    def _all_ran(self, tests: Sequence[LocatedTest], cases: Sequence[Case]) -> bool:
        ran = {key for case in cases for key in self._suite.keys_of(case)}
        return all(test_key(test) in ran for test in tests if test.test.mark is None)

    def _baseline(self, only: Selection) -> Observation:
        baseline = self._workbench.run(self._check, only, Plan())
        may_not_have_built = baseline.fault or any(not case.is_test for case in baseline.cases)
        if may_not_have_built and self._workbench.switches.drop_unsure_switches(self._suite.language):
            return self._workbench.run(self._check, only, Plan())
        return baseline

    def _try_stage(self, questions: Sequence[Question], only: Selection, baseline: Observation) -> None:
        self.ran += baseline.cases
        self._loaded |= baseline.loaded
        self._note_red(baseline)
        self._note_unreliable(baseline)
        self._try([question for question in questions if question.is_open], only, baseline)

    def _explained_baseline(self, only: Selection) -> Observation:
        """Its fault, if it has one, is a whole reason for a row."""
        baseline = self._baseline(only)
        if not baseline.fault:
            return baseline
        if why := self._held_back.why_no_result(only, baseline.fault):
            return Observation(fault=why)
        baseline = self._baseline(only)  # the unconfined run may have fetched a dependency that was missing
        if not baseline.fault:
            return baseline
        return Observation(fault=f'check "{self._name}" has no result with our switches in the code: {baseline.fault}')

    def ask(
        self,
        questions: Sequence[Question],
        first_files: Collection[str],
        first_tests: Sequence[LocatedTest],
        test_tags: Collection[str],
    ) -> None:
        """`first_tests` are those that the `first_files` hold. `test_tags` are the tasks' `(test: ...)` tags."""
        self._try_likeliest_tests(questions, first_tests)
        for files in self._stages(first_files, test_tags, questions):
            waiting = [question for question in questions if question.is_open]
            if self.ran:  # a task's tests were all in the first run
                waiting = list(_open_about_code(questions))
                if not waiting:
                    break
            baseline = self._explained_baseline(Selection(files))
            if baseline.fault:
                for question in waiting:
                    question.offer(Answer("unknown", why=baseline.fault))
                return
            self._try_stage(waiting, Selection(files), baseline)
        for question in questions:
            self._conclude(question)

    def _usable(self, baseline: Observation) -> list[Case]:
        cases = [*self.ran, *(self._real_run.cases if self._real_run else ())]
        ever_failed = {case_id(case) for case in cases if case.status == "failed" or "failed" in case.attempts}
        passed = [case for case in baseline.cases if case.status == "passed"]
        return [case for case in passed if case_id(case) not in ever_failed and not self._is_known_failure(case)]

    def _is_known_failure(self, case: Case) -> bool:
        return self._workbench.is_known_failure(case, self._check)

    def _note_unreliable(self, baseline: Observation) -> None:
        """Code that such a test gets to is not shown to be untested, whatever the other tests make of it."""
        usable = {case_id(case) for case in self._usable(baseline)}
        for case in baseline.cases:
            if case.status == "skipped" or case_id(case) in usable or case_id(case) in self.red:
                continue
            key = self._suite.runner.identify.key_of(case)
            why = self._why_unreliable(case)
            for removal, keys in baseline.reached.items():
                if key and key in keys:
                    self._no_proof[removal.path, removal.definition.name] = why

    def _why_unreliable(self, case: Case) -> str:
        if self._is_known_failure(case):
            return f"{self._suite.name_of(case)} is among the `known_failures`, so it is no proof"
        return f"{self._suite.name_of(case)} {ONLY_IN_THE_COPY}"

    def _kind_of(self, failed: Case) -> FailureKind:
        if self._workbench.was_refused(failed, self._check):
            return "refused"
        return self._suite.runner.read_failure(failed).kind

    def _try(self, questions: Sequence[Question], stage: Selection, baseline: Observation) -> None:
        patience_s = min(self._check.timeout_s, _PATIENCE_S + _PATIENCE_FACTOR * baseline.duration_s)

        def run(only: Selection, plan: Plan) -> Observation:
            only = only._replace(tests=stage.tests)  # no run goes beyond the tests of the baseline
            return self._workbench.run(self._check._replace(timeout_s=patience_s), only, plan)

        usable = self._usable(baseline)
        reach = Reach(self._suite, stage.files, baseline, usable)

        def run_on_base() -> BaseRun:
            assert self._base
            removals = [question.removal for question in putting_base_back(questions) if question.is_open]
            reverted = list(filter(reach.is_reached, removals))
            plan = Plan(overrides=self._base.sources, needs_build=any(map(reach.is_reached_unseen, reverted)))
            seen = run(Selection(reach.files_reaching(reverted)), plan)
            return BaseRun(fault=seen.fault) if seen.is_our_fault else BaseRun(self._failing(usable, seen))

        on_base = OnBase(self._base.markers, run_on_base) if self._base else None
        trials = Trials(self._workbench, self._suite, run, reach, on_base, self._changed_tests, self._kind_of)
        for try_out in (trials.together, trials.alone):
            try:
                try_out(questions)
            finally:
                trials.with_all_put_back()

    def _failing(self, cases: Sequence[Case], on_base: Observation) -> set[CaseId]:
        """A new test whose file does not load on the base may well fail there. An old one with old data did not."""
        assert self._base
        statuses = {case_id(case): case.status for case in on_base.cases}
        failing = set()
        for case in cases:
            status = statuses.get(case_id(case))
            keys = self._suite.keys_of(case)
            may_be_new = not keys or not keys.isdisjoint(self._changed_tests)  # a doctest has no key
            if status == "failed" or (status is None and (may_be_new or self._base.has_new_test_data)):
                failing.add(case_id(case))
        return failing

    def _note_red(self, baseline: Observation) -> None:
        failed = [case for case in baseline.cases if case.status == "failed" and case_id(case) not in self.red]
        failed = [case for case in failed if not self._is_known_failure(case)]
        written_first = self._real_run.entry.get("red", ()) if self._real_run else ()
        for case in self._held_back.really_failing(failed):
            key = self._suite.runner.identify.key_of(case)
            reached = [removal for removal, keys in baseline.reached.items() if key and key in keys]
            kind = self._suite.runner.read_failure(case).kind
            is_sound = kind == "assertion" or (kind != "timeout" and not _SURROUNDINGS.search(case.failure))
            self.red[case_id(case)] = RedTest(
                name=self._suite.name_of(case),
                keys=self._suite.keys_of(case),
                mentions={name for located in self._suite.tests_of(case) for name in located.test.mentions},
                reached={(removal.path, removal.definition.name) for removal in reached},
                error_type=self._suite.runner.read_failure(case).error_type,
                is_its_own_fault=self._real_run is not None or is_sound,
                is_written_first=bool(written_first) and (case.bare_name in written_first or not case.is_test),
            )

    def _conclude(self, question: Question) -> None:
        if isinstance(question, TestQuestion):
            question.offer(self._about_test(question))
        elif isinstance(question, CodeQuestion) and question.is_open:
            question.offer(self._about_code(question))

    def _not_loaded(self, path: str) -> Answer:
        cause = self._workbench.build_fault or "an installed copy, a build or a mock may stand in for it"
        return Answer("unknown", why=f"the tests did not load {path} from the scratch copy: {cause}")

    def _error_type(self, failed: Case) -> str:
        return self._suite.runner.read_failure(failed).error_type

    def _is_skipped_on_purpose(self, case: Case) -> bool:
        if case.status != "skipped":
            return False
        return case.expected_to_fail or any(located.test.mark == "skip" for located in self._suite.tests_of(case))

    def _not_passing(self, cases: Sequence[Case]) -> list[Case]:
        """Those for which the copy or the confinement may be to blame."""
        found = {}
        for case in cases:
            if case.status == "passed" or self._is_skipped_on_purpose(case):
                continue
            if case_id(case) not in self.red and not self._is_known_failure(case):
                found[case_id(case)] = case
        return list(found.values())

    def _mentions(self, case: Case, name: str) -> bool:
        return any(name.rpartition(".")[2] in located.test.mentions for located in self._suite.tests_of(case))

    def _those_that_may_reach(self, path: str, name: str) -> list[Case]:
        """A test that stopped early has not shown what it would get to. Those that name the code come first."""
        cases = [case for case in self._not_passing(self.ran) if self._suite.may_reach(case, path)]
        return sorted(cases, key=lambda case: not self._mentions(case, name))

    def _broken_by_switches(self, cases: Sequence[Case]) -> Answer | None:
        """The tests that did not load might have noticed, so nothing is shown to be untested."""
        for case in cases:
            if not case.is_test and case.status == "failed" and case_id(case) not in self.red:
                return Answer("unknown", why=f"some tests do not load in the scratch copy ({self._error_type(case)})")
        return None

    def _about_test(self, question: TestQuestion) -> Answer:
        test = question.test
        for red in self.red.values():
            if test.key in red.keys:
                question.answer = None  # one case that notices does not make up for another that fails
                return Answer("failing" if red.is_its_own_fault else "unknown", why=f"it fails with {red.error_type}")
        cases = [case for case in self.ran if test.key in self._suite.keys_of(case)]
        statuses = {case.status for case in cases}
        if held_back := self._held_back.first_held_back(self._not_passing(cases)):
            return Answer("unknown", why=f"it {held_back[1]}")
        if broken := self._broken_by_switches(cases):
            return broken
        if any(map(self._is_known_failure, cases)):
            return Answer("unknown", why="it is among the `known_failures`")
        if "failed" in statuses:
            return Answer("unknown", why=f"it {ONLY_IN_THE_COPY}")
        if "passed" not in statuses:
            return Answer("not_run", why="it is skipped here" if statuses else "no check runs it")
        sources = self._suite.sources_used_by([test.path])
        if sources and self._loaded.isdisjoint(sources):
            return self._not_loaded(sources[0])
        return Answer("unreached")

    def _about_code(self, question: CodeQuestion) -> Answer:
        path = question.removal.path
        name = question.removal.definition.name
        for red in self.red.values():
            if (path, name) in red.reached or name.rpartition(".")[2] in red.mentions:
                return Answer("unknown", why=f"{red.name} fails with nothing taken out ({red.error_type})")
        if held_back := self._held_back.first_held_back(self._those_that_may_reach(path, name)):
            case, advice = held_back
            return Answer("unknown", why=f"{self._suite.name_of(case)} {advice}")
        if broken := self._broken_by_switches(self.ran):
            return broken
        has_a_result = any(red.is_its_own_fault for red in self.red.values())
        if self.ran and not has_a_result and not any(case.status == "passed" for case in self.ran):
            cause = next((self._error_type(case) for case in self.ran if case.status == "failed"), "all are skipped")
            return Answer("unknown", why=f"no test passes in the scratch copy ({cause})")
        unusable = [case for case in self.ran if case.status == "failed" and case_id(case) not in self.red]
        for case in unusable:
            if self._mentions(case, name):
                return Answer("unknown", why=self._why_unreliable(case))
        if (path, name) in self._no_proof:
            return Answer("unknown", why=self._no_proof[path, name])
        if path not in self._loaded and self._should_have_loaded(path):
            return self._not_loaded(path)
        return Answer("unreached")

    def _should_have_loaded(self, path: str) -> bool:
        files = self._suite.files_holding(case for case in self.ran if case.status != "skipped")
        if any(path in self._suite.imported_by(file) for file in files):
            return True
        return not self._loaded and path in self._suite.sources_used_by(files)


def _open_about_code(questions: Sequence[Question]) -> list[CodeQuestion]:
    return [question for question in questions if isinstance(question, CodeQuestion) and question.is_open]
