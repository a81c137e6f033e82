"""Runs a change's failing tests on its base, in a scratch copy.

That is a whole commit with its own tests, so it runs unconfined. A failure that the confinement caused would excuse one
that the change made.
"""

from collections.abc import Sequence
from contextlib import ExitStack

from auditor.act.check_command import Unstartable
from auditor.act.copying.scratch_copy import ScratchCopy
from auditor.act.runner import Guard, Progress, Runner, ticker
from auditor.act.test_runners.shape import Selection
from auditor.errors import Refused, UsageError
from auditor.judge.case_names import is_known_failure, whole_name
from auditor.model.config import Config
from auditor.model.phrases import count, join_limited
from auditor.model.run import Case, Run
from auditor.read.commit import Commit


class NoAnswer(Exception):
    """The message says why the tests could not be run on the base."""


class BaseRuns:
    def __init__(self, runner: Runner, tip: Commit, fork: str, progress: Progress | None) -> None:
        """`tip` has the base's config, and the tests run at the commit `fork`."""
        self._runner = runner
        self._tip = tip
        self._fork = fork
        self._progress = progress

    def _name_of(self, case: Case) -> str:
        return whole_name(case, self._runner.tree.endings)

    def _failing(self, name: str, cases: Sequence[Case]) -> set[str]:
        project = self._runner.project
        tick = ticker(self._progress, f"running {count(len(cases), 'failing test')} on {self._tip.name}")
        try:
            with ExitStack() as cleanup:
                copy = ScratchCopy(project, cleanup, "no_code", self._fork)
                result = copy.run(project.config.checks[name], None, tick, Selection(cases=cases))
        except (Unstartable, OSError, Refused, UsageError) as error:
            raise NoAnswer(str(error)) from error
        if result.exit_code is None or result.cases is None:
            raise NoAnswer(result.report_fault or "it timed out")
        return {self._name_of(case) for case in result.cases if case.status == "failed"}

    def compared(self, run: Run) -> Run:
        """The run, saying which of its failures the base has too."""
        if run.entry["outcome"] != "failed" or run.entry.get("void") or not run.tests.failed:
            return run
        ref = self._tip.name
        wanted = set(run.tests.failed)
        failed = [case for case in run.cases if case.status == "failed" and self._name_of(case) in wanted]
        try:
            on_base = self._failing(run.entry["check"], failed)
        except NoAnswer as error:
            return run._replace(reason=f"{run.reason}; they could not be run on {ref}: {error}")
        shared = [name for name in run.tests.failed if name in on_base]
        remark = (
            f"none of the unexpected failures fails on {ref}"
            if run.tests.known_failures
            else f"none of them fails on {ref}"
        )
        if shared:
            verb = "fails" if len(shared) == 1 else "fail"
            remark = f"{len(shared):,} {verb} on {ref} too: {join_limited(shared, 10)}"
        return run._replace(reason=f"{run.reason}; {remark}", fail_on_base=shared)

    def guarding(self, guard: Guard) -> Guard:
        """Where a change is judged by its own config, it may list only what fails without it."""
        policy = self._tip.config
        base_checks = policy.checks if isinstance(policy, Config) else {}
        files = self._runner.tree.endings
        ref = self._tip.name

        def objections(name: str, listed: Sequence[Case], cases: Sequence[Case]) -> list[tuple[Case, str]]:
            found = list(guard(name, listed, cases))
            refused = [case for case, _ in found]
            added = [case for case in listed if case not in refused]
            if name in base_checks:
                added = [case for case in added if not is_known_failure(case, base_checks[name], files)]
            if not added:
                return found
            try:
                on_base = self._failing(name, added)
                reason = f"this change lists it, and it does not fail on {ref}"
            except NoAnswer as error:
                on_base = set()
                reason = f"this change lists it, and it could not be run on {ref}: {error}"
            return found + [(case, reason) for case in added if self._name_of(case) not in on_base]

        return objections
