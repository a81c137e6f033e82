"""A scratch copy of the work tree, with a guarded switch in each function that we may want to take out."""

import os
import posixpath
import re
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from auditor.act.check_process import ProcessResult, Unstartable, run_check
from auditor.act.copies import Copies, write_in_copy
from auditor.act.run_verdict import Allowance, failures, why_it_failed
from auditor.act.runner import Progress
from auditor.act.test_runners import runner_of
from auditor.act.test_runners.shape import Selection, with_first_in_variable
from auditor.judge.case_names import is_known_failure
from auditor.judge.coverage import depends_on
from auditor.knockout.builds import builds_needed, python_roots
from auditor.knockout.files import Files
from auditor.knockout.languages import language_of
from auditor.knockout.languages.shape import Removal
from auditor.knockout.switchboard import Switchboard
from auditor.model.config import Check
from auditor.model.phrases import shorten
from auditor.model.run import Case
from auditor.read.hidden import hidden_folders
from auditor.read.project import Project

Overrides = Mapping[str, bytes]  # files that have other content for one run

_CONTROL_FOLDER = ".auditor-prove"
_RUSTC_ERROR = re.compile(r"^error(?:\[E\d+\])?: .*(?=\n +--> )", re.MULTILINE)


class OutOfTime(Exception):
    pass


class Plan(NamedTuple):
    """What is taken out for one run."""

    everywhere: Sequence[Removal] = ()
    by_test: Mapping[str, Removal] = {}
    overrides: Mapping[str, bytes] = {}
    needs_build: bool = False  # whether built code must show the overrides too


class Observation(NamedTuple):
    cases: Sequence[Case] = ()
    reached: Mapping[Removal, set[str]] = {}  # each with the keys of the tests that passed its switch
    loaded: frozenset[str] = frozenset()  # the instrumented files that were loaded
    duration_s: float = 0
    fault: str | None = None  # why there is no report
    passed: bool = False


def _last_words(result: ProcessResult) -> str:
    if from_rustc := _RUSTC_ERROR.search(result.output.text):  # cargo's last words only count the errors
        return shorten(from_rustc[0], 160)
    lines = [line.strip() for line in result.output.tail.splitlines() if line.strip()]
    errors = [line for line in lines if line.startswith("error")]
    errors = errors or [line for line in lines if "error" in line.lower() or "not found" in line.lower()]
    return shorten((errors or lines or ["it printed nothing"])[-1], 160)


class Workbench:
    def __init__(self, project: Project, files: Files, scratch: Path, deadline: float, progress: Progress | None):
        self._project = project
        self._files = files
        self._deadline = deadline
        self._progress = progress
        self._started_at = time.monotonic()
        self._scratch = scratch
        self._copies = Copies(files.top, scratch)
        self._top = self._copies.make("copy", None, (), with_generated=True)
        self.root = self._top / project.root.relative_to(files.top)
        self._control = self.root / _CONTROL_FOLDER
        self._control.mkdir(parents=True)
        (scratch / "tmp").mkdir()
        self.switches = Switchboard(self._control, self.source, self._write)
        self._builds: dict[str, list[str]] = {}  # the packages to build, by the definition of a check
        self._built_with: dict[str, Overrides] = {}  # by package
        self._python_roots: dict[str, list[str]] = {}  # by the definition of a check
        self.build_fault: str | None = None

    def source(self, path: str) -> bytes:
        return self._files.content(self._files.now, path)

    @property
    def untouched(self) -> Overrides:
        """The files as the user has them."""
        return {path: self.source(path) for path in self.switches.instrumented}

    @cached_property
    def _path_endings(self) -> set[str]:
        """Each file's path, with and without its leading folders."""
        steps_of_files = [path.split("/") for path in self._files.now]
        return {"/".join(steps[start:]) for steps in steps_of_files for start in range(len(steps))}

    def is_known_failure(self, case: Case, check: Check) -> bool:
        return bool(check.known_failures) and is_known_failure(case, check, self._path_endings)

    def _changed_for(self, check: Check) -> list[str]:
        return list(filter(depends_on(check, self._project.config), self.switches.instrumented))

    def _roots_for(self, check: Check) -> list[str]:
        """Its own come last, and so first on the path: two packages may both have a module called `app`."""
        if check.definition not in self._python_roots:
            roots = python_roots(self._files.now, self._changed_for(check))
            roots.sort(key=lambda root: f"{root}/".startswith(f"{check.cwd}/"))
            self._python_roots[check.definition] = [str(self.root / root) for root in roots]
        return self._python_roots[check.definition]

    def _builds_for(self, check: Check) -> list[str]:
        if check.definition not in self._builds:
            self._builds[check.definition] = builds_needed(self._files, self._changed_for(check), check.cwd)
        return self._builds[check.definition]

    def rewritten(self, removal: Removal) -> Overrides:
        language = language_of(removal.path)
        assert language
        return {removal.path: language.rewrite(removal.path, self.source(removal.path), [removal])}

    def _write(self, path: str, data: bytes | None) -> None:
        write_in_copy(self._top, os.path.relpath(self.root / path, self._top), data)

    def _restore(self, path: str) -> None:
        if path in self.switches.instrumented:
            self._write(path, self.switches.instrumented[path])
        else:
            self._write(path, self.source(path) if path in self._files.now else None)

    def _start(self, check: Check, only: Selection | None, activity: str) -> ProcessResult:
        time_left_s = self._deadline - time.monotonic()
        if time_left_s <= 0:
            raise OutOfTime
        roots = self._roots_for(check)
        check = self._copies.aimed_at(self._top, check)._replace(timeout_s=min(check.timeout_s, time_left_s))
        for root in roots:  # or a plain install would be tested, and not the copy
            check = with_first_in_variable(check, "PYTHONPATH", root, os.pathsep)
        test_runner = runner_of(check, self.root / check.cwd)
        if test_runner and test_runner.in_copy:
            check = test_runner.in_copy(check, self._control)
        if not check.sandbox:  # jest keeps its cache there
            check = check._replace(env={"TMPDIR": str(self._scratch / "tmp"), **check.env})

        def tick() -> None:
            if self._progress:
                self._progress(activity, time.monotonic() - self._started_at)

        if only:
            files = [posixpath.relpath(path, check.cwd or ".") for path in only.files]
            only = only._replace(files=files, needs_cases=True)
        result = run_check(check, self.root, list(hidden_folders(self._project).values()), tick, only)
        if result.exit_code is None and time.monotonic() >= self._deadline:
            raise OutOfTime
        return result

    def _build(self, overrides: Overrides, check: Check) -> str | None:
        """Gives the reason, if the build fails."""
        for package in self._builds_for(check):
            if self._built_with.get(package) == overrides:
                continue
            self._built_with[package] = overrides
            build = Check(["npm", "run", "build"], sandbox=check.sandbox, cwd=package)
            result = self._start(build, None, "building a scratch copy")
            if result.exit_code != 0:
                return f"the build failed: {_last_words(result)}"
        return None

    def _prepare(self, plan: Plan, check: Check) -> str | None:
        self.switches.turn_on((), {})  # a build may run the code
        fault = None
        if not plan.needs_build:
            # Most tests need no build, so they are still tried. Those that do will not load the copy's code.
            self.build_fault = self._build({}, check) or self.build_fault
        for path, data in plan.overrides.items():
            self._write(path, data)
        if plan.needs_build:
            fault = self._build(plan.overrides, check)
        self.switches.turn_on(plan.everywhere, plan.by_test)
        return None if self.build_fault else fault

    def run(self, check: Check, only: Selection | None, plan: Plan) -> Observation:
        """The files in `only` are spelt from the project's root. Raises OutOfTime."""
        try:
            if fault := self._prepare(plan, check):
                return Observation(fault=fault)
            result = self._start(check, only, "proving in a scratch copy")
        except Unstartable as error:
            return Observation(fault=f"it could not start: {error}")
        finally:
            for path in plan.overrides:
                self._restore(path)
        if result.exit_code is None:
            return Observation(fault=f"it timed out after {check.timeout_s:.0f} s")
        if result.report_fault:
            return Observation(fault=f"{result.report_fault}: {_last_words(result)}")
        reached, loaded = self.switches.read_reach()
        known = [case for case in failures(result) if self.is_known_failure(case, check)]
        passed = why_it_failed(result, Allowance(known), ()) is None
        return Observation(result.cases or (), reached, loaded, result.duration_s, None, passed)
