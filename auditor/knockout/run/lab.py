"""Sets a scratch copy up, and puts each question to the checks that could answer it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress

from auditor.act.test_runners import TEST_RUNNERS, runner_of
from auditor.act.test_runners.shape import Selection, TestRunner
from auditor.errors import Refused, UsageError
from auditor.judge.coverage import depends_on
from auditor.knockout.change.difference import LocatedTest
from auditor.knockout.change.files import Files, Listing
from auditor.knockout.languages import LANGUAGES, language_of
from auditor.knockout.languages.shape import Language, Removal
from auditor.knockout.model import Change, ChangedTest
from auditor.knockout.run.checks import Assignment, assign, path_of, suites_of
from auditor.knockout.run.copy_runs import OutOfTime, Session
from auditor.knockout.run.experiment import Experiment
from auditor.knockout.run.on_base import Base, markers_of
from auditor.knockout.run.questions import Answer, CodeQuestion, LabReport, Question, TestQuestion, putting_base_back
from auditor.knockout.run.suite import Suite
from auditor.knockout.run.workbench import Workbench
from auditor.model.config import Check
from auditor.model.run import Case, Run
from auditor.read.files import Unreadable
from auditor.read.project import Project
from auditor.system.confinement.probe import NoConfinement


def _questions_of(assignments: Sequence[Assignment]) -> list[Question]:
    return list(dict.fromkeys(question for assignment in assignments for question in assignment.questions))


def _names_its_tests(check: Check, test_runner: TestRunner) -> bool:
    return check.reports_tests or test_runner.read_output is not None


def _passes(workbench: Workbench, check: Check) -> bool:
    only = Selection() if check.known_failures else None  # a Selection goes on past a failure
    with suppress(NoConfinement):
        if check.confine and workbench.run_unaltered(check, only).passed:
            return True
    unconfined = check._replace(confine=False)
    return any(workbench.run_unaltered(unconfined, only).passed for _ in range(1 + check.retries))


class Lab:
    def __init__(
        self,
        project: Project,
        files: Files,
        base: Listing,
        change: Change,
        runs: Mapping[str, Run] | None,
        test_tags: Collection[str],
    ) -> None:
        self._project = project
        self._files = files
        self._base = base
        self._change = change
        self._runs = runs
        self._test_tags = test_tags
        self._seen: dict[str, list[Case]] = defaultdict(list)  # by check
        self._finished: set[Question] = set()
        self._suites = {runner.language: Suite(files, runner) for runner in TEST_RUNNERS}
        self._report = LabReport(passed_checks={name: run.passed for name, run in (runs or {}).items()})

    def _check_names(self) -> list[str]:
        """Hidden checks are never used: even which test noticed would tell an agent what to aim at."""
        config = self._project.config
        names = [*config.require, *(self._runs or ())] or list(config.checks)
        return [name for name in dict.fromkeys(names) if name in config.checks and not config.is_hidden(name)]

    def _checks_for(self, language: Language) -> list[str]:
        names = []
        for name in self._check_names():
            check = self._project.config.checks[name]
            test_runner = runner_of(check, self._project.root / check.cwd)
            if test_runner and test_runner.language == language.name and _names_its_tests(check, test_runner):
                names.append(name)
        return names

    def _suites_by_check(self, language: Language) -> dict[str, Suite]:
        return suites_of(self._project.config, self._checks_for(language), self._files, language)

    def _note_unusable_checks(self, questions: Sequence[Question]) -> None:
        for name in self._check_names():
            check = self._project.config.checks[name]
            is_needed_for = depends_on(check, self._project.config)
            if not any(is_needed_for(path_of(question)) for question in questions):
                continue
            test_runner = runner_of(check, self._project.root / check.cwd)
            if test_runner and not _names_its_tests(check, test_runner):
                cure = "have it write a JUnit report to {junit}; jest needs the jest-junit package for that"
                self._report.notes.append(f'check "{name}" writes no report, so it proves nothing: {cure}')
            elif not test_runner and (check.reports_tests or check.cwd or "test" in name):
                cure = (
                    "have its `run` start go test or cargo test, or pytest, vitest, jest or node --test with a report"
                )
                self._report.notes.append(f'check "{name}" cannot be narrowed to some tests: {cure}')
        self._report.notes[:] = dict.fromkeys(self._report.notes)

    def _removals(self, suite: Suite, questions: Sequence[Question]) -> list[Removal]:
        removals = []
        for question in questions:
            if isinstance(question, CodeQuestion):
                removals.append(question.removal)
                if question.removal.definition.kind == "function":  # this switch shows which tests get there
                    removals.append(question.removal._replace(old=None))
        if len(self._change.units) > 1 and putting_base_back(questions):
            markers = markers_of(self._change.units) or []
            removals += [marker for marker in markers if marker.path.endswith(suite.language.endings)]
        test_files = {question.test.path for question in questions if isinstance(question, TestQuestion)}
        sources = suite.sources_used_by(test_files) if test_files else []
        changed_sources = [unit.path for unit in self._change.units if unit.path.endswith(suite.language.endings)]
        for path in dict.fromkeys([*changed_sources, *sources] if test_files else ()):
            outline = self._files.outline_or_none(self._files.now, path)
            definitions = outline.definitions if outline else ()
            removals += [Removal(path, definition) for definition in definitions if definition.kind == "function"]
        return removals

    def _base_side(self, workbench: Workbench) -> Base | None:
        if len(self._change.units) <= 1:
            return None
        paths = [file.path for file in self._change.work if file.kind == "source" and file.path in self._base]
        sources = {path: self._base_source(path) for path in paths if not self._change.files[path].fault}
        markers = markers_of(self._change.units)
        if markers is not None and not all(map(workbench.switches.has_switch, markers)):
            markers = None
        return Base(sources, markers, any(file.kind == "support" for file in self._change.work))

    def _base_source(self, path: str) -> bytes:
        """The tests that are in a source file stay as they are now."""
        source = self._files.content(self._base, path)
        language = language_of(path)
        if language and language.with_tests_of and path in self._files.now:
            return language.with_tests_of(source, self._files.content(self._files.now, path))
        return source

    def _first_files(self, suite: Suite, name: str) -> set[str]:
        changed = {file.path for file in self._change.work if not file.only_comments}
        run = (self._runs or {}).get(name)
        written_first = [case for case in run.cases if case.status == "failed"] if run and "red" in run.entry else []
        return (changed | set(suite.files_holding(written_first))) & suite.test_files

    def _tests_in(self, paths: Collection[str]) -> list[LocatedTest]:
        tests = []
        for path in sorted(paths):
            outline = self._files.outline_or_none(self._files.now, path)
            tests += [LocatedTest(path, test) for test in (outline.tests if outline else ())]
        return tests

    def _experiment(self, workbench: Workbench, assignment: Assignment) -> None:
        name, check, suite, questions = assignment
        changed_tests = {test.key for test in self._change.tests}
        run = (self._runs or {}).get(name)
        experiment = Experiment(workbench, suite, name, check, run, changed_tests, self._base_side(workbench))
        first_files = self._first_files(suite, name)
        try:
            experiment.ask(questions, first_files, self._tests_in(first_files), self._test_tags)
        except NoConfinement as error:
            for question in questions:
                question.offer(Answer("unknown", why=str(error), is_left_to_gate=True))
        finally:
            self._report.red += experiment.red.values()
        self._seen[name] += experiment.ran

    def _work(self, by_language: Mapping[str, Sequence[Assignment]], runs_checks: bool, session: Session) -> None:
        removals = []
        for language_name, assignments in by_language.items():
            removals += self._removals(self._suites[language_name], _questions_of(assignments))
        with ExitStack() as cleanup:
            workbench = Workbench(self._project, self._files, removals, session, cleanup)
            for assignments in by_language.values():
                for assignment in assignments:
                    self._experiment(workbench, assignment)
                self._finished.update(_questions_of(assignments))
            for name in self._check_names() if runs_checks else ():
                self._report.passed_checks[name] = _passes(workbench, self._project.config.checks[name])

    def answer(self, questions: Sequence[Question], needs_checks: bool, session: Session) -> LabReport:
        """`needs_checks` is for a task that only asks to run a check."""
        by_language = {}
        for language in LANGUAGES:
            asked = [question for question in questions if path_of(question).endswith(language.endings)]
            assignments = assign(self._project.config, self._suites_by_check(language), asked)
            assigned = set(_questions_of(assignments))
            if assigned:
                by_language[language.name] = assignments
            if left_over := [question for question in asked if question not in assigned]:
                self._note_unusable_checks(left_over)
                whose = "no check of this file" if assignments else "no check"
                self._give_up(left_over, f"{whose} reports {language.name} tests one by one")
                self._finished.update(left_over)
        runs_checks = needs_checks and self._runs is None
        try:
            if by_language or runs_checks:
                self._work(by_language, runs_checks, session)
        except OutOfTime:
            self._report.timed_out = True
            self._give_up(questions, "time ran out; `prove_timeout_s` sets the limit")
        except (OSError, Refused, UsageError, Unreadable) as error:
            self._give_up(questions, f"the scratch copy could not be made or used: {error}")
        self._report.not_run = [test for language in LANGUAGES for test in self._new_tests_not_run(language)]
        return self._report

    def _new_tests_not_run(self, language: Language) -> list[ChangedTest]:
        """Nothing is said of a package whose report was not read."""
        new = [test for test in self._change.tests if test.old is None and test.path.endswith(language.endings)]
        files = {test.path for test in new}
        ran: set[str] = set()
        reported_on: set[str] = set()
        for name, suite in self._suites_by_check(language).items():
            cases = list(self._seen[name])
            if self._runs and name in self._runs:
                cases += self._runs[name].cases
            if cases:
                reported_on |= files & suite.test_files
            for case in cases:
                if files.intersection(suite.files_of(case)):
                    ran |= suite.keys_of(case)
        return [test for test in new if test.path in reported_on and test.key not in ran and test.test.mark is None]

    def _give_up(self, questions: Collection[Question], why: str) -> None:
        for question in questions:
            if question not in self._finished:
                question.offer(Answer("unknown", why=why))
