"""Holds `known_failures` to tests that are not tagged, sealed or new."""

from collections.abc import Sequence
from functools import cached_property

from auditor.judge.known_failures import is_sealed, is_written_by_change, tagged_cases
from auditor.judge.sealed_tests import Owners
from auditor.model.run import Case
from auditor.model.seal import Seal
from auditor.model.task import Task
from auditor.read.changed_files import ChangedFiles
from auditor.read.config import CONFIG_NAMES
from auditor.read.files import Unreadable
from auditor.read.project import Project
from auditor.read.tree import Tree

# These name tests, and hold none.
_NO_TESTS_IN = (*CONFIG_NAMES, ".md", ".log", ".xml")


class KnownFailureGuard:
    def __init__(
        self,
        project: Project,
        tree: Tree,
        tasks: Sequence[Task],
        seals: Sequence[Seal],
        base: str | None,
    ) -> None:
        """`base` is the commit since which a test is new, if there is one."""
        self._project = project
        self._tree = tree
        self._tasks = tasks
        self._seals = seals
        self._base = base

    @cached_property
    def _change(self) -> ChangedFiles | None:
        return ChangedFiles(self._project, self._base) if self._base else None

    @cached_property
    def _owners(self) -> Owners:
        return Owners(self._tree.files)

    def _is_new(self, check: str, case: Case) -> bool:
        change = self._change
        if change is None:
            return False
        homes = self._owners.of(case)
        folder = self._project.config.checks[check].cwd
        homes = [path for path in homes if path.startswith(f"{folder}/")] or homes
        if homes:
            changed = [path for path in change.paths if path in homes]
            if len(changed) == len(homes) and all(map(change.is_added, changed)):
                return True
        else:  # the report does not say where the test is
            changed = [path for path in change.paths if not path.endswith(_NO_TESTS_IN)]
        before = "\n".join(map(change.text_before, changed))
        after = "\n".join(map(change.text_after, changed))
        return is_written_by_change(case, before, after)

    def objections(self, check: str, listed: Sequence[Case], cases: Sequence[Case]) -> list[tuple[Case, str]]:
        """Those of the `listed` failures that must pass all the same, each with the reason."""
        tagged = tagged_cases(self._tasks, cases)
        objections = []
        for case in listed:
            try:
                if case in tagged:
                    objections.append((case, "a task's tag names it"))
                elif is_sealed(case, check, self._seals):
                    objections.append((case, "it is sealed"))
                elif self._is_new(check, case):
                    objections.append((case, "it is new in this change"))
            except Unreadable as error:
                objections.append((case, f"it may be new, and a changed file {error}"))
        return objections
