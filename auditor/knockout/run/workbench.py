"""A scratch copy of the work tree, with a guarded switch in each function that we may want to take out.

Beside it there may be an unaltered copy, which shows whether a failure is the project's own.
"""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import NamedTuple

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult
from auditor.act.confining import folders_to_allow, shows_a_refusal
from auditor.act.copying.python_environments import missing_install
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.run_verdict import Allowance, failures, why_it_failed
from auditor.act.test_runners.shape import Selection
from auditor.judge.case_names import is_known_failure
from auditor.knockout.change.files import Files
from auditor.knockout.languages import language_of
from auditor.knockout.languages.shape import Removal
from auditor.knockout.run.copy_runs import CopyRuns, Needs, Overrides, Session, how_it_ended
from auditor.knockout.run.switches import Switchboard
from auditor.model.config import Check
from auditor.model.limits import MIB
from auditor.model.phrases import join_limited
from auditor.model.run import Case
from auditor.read.project import Project

# With code taken out, a loop may fill the memory. Such a run gets this much, or so many times what the whole code took.
_MEMORY_BYTES = 2048 * MIB
_MEMORY_FACTOR = 4
_CAUGHT_A_REFUSAL = "a test may have failed only because the confinement refuses a connection that the code then tries"


class Plan(NamedTuple):
    """What is taken out for one run."""

    everywhere: Sequence[Removal] = ()
    by_test: Mapping[str, Removal] = {}
    overrides: Mapping[str, bytes] = {}
    needs_build: bool = False  # whether built code must show the overrides too

    def describe(self) -> str:
        names = {removal.definition.name for removal in (*self.everywhere, *self.by_test.values())}
        if names:
            return f"without {join_limited(sorted(names), 20)}"
        if self.overrides:
            return f"with other text in {join_limited(sorted(self.overrides), 20)}"
        return "with nothing taken out"


class Observation(NamedTuple):
    cases: Sequence[Case] = ()
    reached: Mapping[Removal, set[str]] = {}  # each with the keys of the tests that passed its switch
    loaded: frozenset[str] = frozenset()  # the instrumented files that were loaded
    duration_s: float = 0
    fault: str | None = None  # why there is no report
    is_our_fault: bool = False  # whether that fault comes from a cap or a refusal, and so shows nothing of the code
    passed: bool = False
    folders_refused: Sequence[str] = ()  # for an unaltered run, what `may_write` could name


class Workbench:
    def __init__(
        self, project: Project, files: Files, removals: Sequence[Removal], session: Session, cleanup: ExitStack
    ) -> None:
        self._project = project
        self._files = files
        self._session = session
        self._cleanup = cleanup
        self._copy = ScratchCopy(project, cleanup, "no_builds")
        self.switches = Switchboard(self._copy.lasting, self.source, self._copy.write)
        self.switches.instrument(removals)
        self._needs = Needs(project.config, files, list(self.switches.instrumented))
        self._altered = CopyRuns(self._copy, self._needs, session)
        self._unaltered: dict[bool, CopyRuns] = {}  # by whether it is built anew
        self._peak_memory = 0  # with nothing taken out
        self._always_refused: set[str] = set()  # the servers that tests try with nothing taken out
        self.build_fault: str | None = None

    def source(self, path: str) -> bytes:
        return self._files.content(self._files.now, path)

    @cached_property
    def _path_endings(self) -> set[str]:
        """Each file's path, with and without its leading folders."""
        steps_of_files = [path.split("/") for path in self._files.now]
        return {"/".join(steps[start:]) for steps in steps_of_files for start in range(len(steps))}

    def is_known_failure(self, case: Case, check: Check) -> bool:
        return bool(check.known_failures) and is_known_failure(case, check, self._path_endings)

    def was_refused(self, case: Case, check: Check) -> bool:
        """Whether it failed in the altered copy on something that the confinement forbids."""
        return shows_a_refusal(case.failure, check, self._copy)

    def _has_a_hidden_refusal(self, result: ProcessResult, check: Check) -> bool:
        """Whether altered code tried a new server, and tests failed, but none of them says that it was refused."""
        failed = failures(result)
        if not failed or result.refused_servers <= self._always_refused:
            return False
        return not any(self.was_refused(case, check) for case in failed)

    def missing_install(self, check: Check) -> str | None:
        return missing_install(check, self._project.root / check.cwd)

    def rewritten(self, removal: Removal) -> Overrides:
        language = language_of(removal.path)
        assert language
        return {removal.path: language.rewrite(removal.path, self.source(removal.path), [removal])}

    def _restore(self, path: str) -> None:
        if path in self.switches.instrumented:
            self._copy.write(path, self.switches.instrumented[path])
        else:
            self._copy.write(path, self.source(path) if path in self._files.now else None)

    def _prepare(self, plan: Plan, check: Check) -> str | None:
        self.switches.turn_on((), {})  # a build may run the code
        fault = None
        if not plan.needs_build:
            # Most tests need no build, so they are still tried. Those that do will not load the copy's code.
            self.build_fault = self._altered.build({}, check) or self.build_fault
        for path, data in plan.overrides.items():
            self._copy.write(path, data)
        if plan.needs_build:
            fault = self._altered.build(plan.overrides, check)
        self.switches.turn_on(plan.everywhere, plan.by_test)
        return None if self.build_fault else fault

    def _observed(self, result: ProcessResult, check: Check) -> Observation:
        if result.exit_code is None:
            cap = result.memory_fault or f"it timed out after {check.timeout_s:.0f} s"
            return Observation(fault=cap, is_our_fault=True)
        if result.report_fault:
            return Observation(fault=f"{result.report_fault}; {how_it_ended(result)}")
        known = [case for case in failures(result) if self.is_known_failure(case, check)]
        passed = why_it_failed(result, Allowance(known), ()) is None
        return Observation(result.cases or (), duration_s=result.duration_s, passed=passed)

    def run(self, check: Check, only: Selection | None, plan: Plan) -> Observation:
        """The files in `only` are spelt from the project's root. Raises OutOfTime and NoConfinement."""
        is_whole = plan == Plan()
        most_memory = None if is_whole else max(_MEMORY_BYTES, _MEMORY_FACTOR * self._peak_memory)
        try:
            if fault := self._prepare(plan, check):
                return Observation(fault=fault)
            result = self._altered.start(check, only, plan.describe(), most_memory)
        except Unstartable as error:
            return Observation(fault=f"it could not start: {error}")
        finally:
            for path in plan.overrides:
                self._restore(path)
        if is_whole:
            self._peak_memory = max(self._peak_memory, result.peak_memory)
            self._always_refused |= result.refused_servers
        if self._has_a_hidden_refusal(result, check):
            return Observation(fault=_CAUGHT_A_REFUSAL, is_our_fault=True)
        seen = self._observed(result, check)
        if seen.fault:
            return seen
        reached, loaded = self.switches.read_reach()
        return seen._replace(reached=reached, loaded=loaded)

    def _unaltered_for(self, check: Check) -> CopyRuns:
        """It shares no build with the altered copy. One that we do not build has the user's own build output."""
        is_built = bool(self._needs.builds(check))
        if is_built not in self._unaltered:
            copy = ScratchCopy(self._project, self._cleanup, "no_builds" if is_built else "all")
            self._unaltered[is_built] = CopyRuns(copy, self._needs, self._session)
        return self._unaltered[is_built]

    def run_unaltered(self, check: Check, only: Selection | None) -> Observation:
        """The project's own code, in a copy that no altered code has run in. Raises OutOfTime and NoConfinement."""
        runs = self._unaltered_for(check)
        try:
            runs.build({}, check)
            result = runs.start(check, only, "in an unaltered copy")
        except Unstartable as error:
            return Observation(fault=f"it could not start: {error}")
        folders = folders_to_allow(result, check, runs.copy, self._project.root)
        return self._observed(result, check)._replace(folders_refused=folders)
