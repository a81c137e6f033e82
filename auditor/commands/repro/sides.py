"""Runs the check on each side of a fix, confined, in a copy of its own."""

from collections.abc import Sequence
from contextlib import ExitStack

from auditor.act.check_command import Unstartable
from auditor.act.check_process import ProcessResult
from auditor.act.confining import Confiner, folders_to_allow, shows_a_refusal
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.run_verdict import failures
from auditor.act.runner import Progress, ticker
from auditor.act.ways_out import WaySearch
from auditor.commands.repro.judge import Side
from auditor.model.config import Check
from auditor.read.project import Project
from auditor.system import git
from auditor.system.confinement.probe import NoConfinement


class Sides:
    def __init__(self, project: Project, check_name: str, overlay: Sequence[str], progress: Progress | None) -> None:
        below_top = project.root.relative_to(git.top_level(project.root) or project.root)
        self._overlay = [(below_top / path).as_posix() for path in overlay]
        self._project = project
        self._check_name = check_name
        self._check = project.config.checks[check_name]
        self._progress = progress
        self._confiner = Confiner()
        self._has_passed = False
        self.tail = ""  # of the latest side's output

    def _copy_of(self, commit: str | None, cleanup: ExitStack) -> ScratchCopy:
        return ScratchCopy(self._project, cleanup, "no_code", commit, self._overlay)

    def _start(self, copy: ScratchCopy, check: Check, side: str) -> ProcessResult:
        tick = ticker(self._progress, f"running {self._check_name}, {side}")
        return copy.run(check, self._confiner.mechanism_for(check), tick)

    def run(self, side: str, commit: str | None) -> Side:
        check = self._check
        self.tail = ""
        with ExitStack() as cleanup:
            copy = self._copy_of(commit, cleanup)
            try:
                result = self._start(copy, check, side)
            except Unstartable as error:
                return Side(f"could not start: {error}")
            except NoConfinement as error:
                return Side(f"did not run: {error}")
            failure_text = "\n".join(case.failure for case in failures(result)) or result.output.text
            was_refused = shows_a_refusal(failure_text, check, copy) or bool(result.refused_servers)
        self.tail = result.output.tail
        self._has_passed = self._has_passed or result.why_no_pass() is None
        if result.exit_code is None:
            return Side(
                f"was ended: {result.memory_fault}" if result.memory_fault else f"timed out after {check.timeout_s:g} s"
            )
        why_no_pass = result.why_no_pass()
        return Side(
            None, result.exit_code, why_no_pass, result.cases, check.reports_tests, result.output.text, was_refused
        )

    def why_confinement_is_at_fault(self, fixed_commit: str | None) -> str | None:
        """Where no side has passed, and the fixed one passes once it is allowed more."""
        is_mixed = fixed_commit is not None and bool(self._overlay)  # then it may not run unconfined
        if self._has_passed or not self._check.confine or is_mixed:
            return None
        with ExitStack() as cleanup:
            copy = self._copy_of(fixed_commit, cleanup)

            def run(check: Check) -> ProcessResult:
                return self._start(copy, check, "after")

            def folders_refused(result: ProcessResult) -> list[str]:
                return folders_to_allow(result, self._check, copy, self._project.root)

            def passes(result: ProcessResult) -> bool:
                return result.why_no_pass() is None

            try:
                if passes(run(self._check)) or not passes(run(self._check._replace(confine=False))):
                    return None
                [way] = WaySearch(self._check, run, folders_refused).ways_out({"a pass": passes}).values()
            except Unstartable:
                return None
        return f"a test {way.advice(self._check_name, self._check)}" if way.is_needed else None
