"""Finds the spec and the task that a command names, reading only the specs that it has to."""

import os
import posixpath
from functools import cached_property
from pathlib import Path

from auditor.errors import UsageError
from auditor.judge.binding import TaskIndex
from auditor.judge.status import compute_status
from auditor.model.config import Check
from auditor.model.phrases import join_limited, unknown
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.discover import find_lists, spec_names
from auditor.read.project import find_project
from auditor.read.snapshot import no_list_found
from auditor.read.spec import read_spec


class Lookup:
    def __init__(self, start: str | Path) -> None:
        self.start = Path(start).resolve()
        self.project = find_project(start)
        self._specs: dict[str, SpecStatus] = {}
        self._indexes: dict[str, TaskIndex] = {}

    @cached_property
    def _names(self) -> dict[str, str]:
        names = spec_names(find_lists(self.project.root, self.project.config))
        if not names:
            raise UsageError(no_list_found(self.project).message)
        return names

    def _read(self, path: str) -> SpecStatus:
        if path not in self._specs:
            self._specs[path] = compute_status(read_spec(self.project.root, path, self._names[path]))
        return self._specs[path]

    def _lists_called(self, name: str) -> list[str]:
        for base in (self.project.root, self.start):
            place = os.path.relpath(base / name.replace("\\", "/"), self.project.root).replace(os.sep, "/")
            # A name that we printed must work from any folder, so it beats a path that only happens to exist.
            exact = [path for path, own in self._names.items() if own == name]
            if found := exact or [path for path in self._names if place in (path, posixpath.dirname(path) or ".")]:
                return found
        ending = f"/{name.strip('/').casefold()}"
        return [path for path in self._names if f"/{posixpath.dirname(path).casefold()}".endswith(ending)]

    def specs(self, name: str | None = None) -> list[SpecStatus]:
        """The spec of that name, or all of them."""
        return [self.spec(name)] if name is not None else [self._read(path) for path in self._names]

    def spec(self, name: str | None) -> SpecStatus:
        """The spec of that name, or the only one."""
        paths = list(self._names) if name is None else self._lists_called(str(name))
        if not paths:
            raise UsageError(unknown("spec", name or "", self._names.values()))
        if len(paths) > 1:
            problem = "say which spec, with --spec" if name is None else f'"{name}" fits several specs; name one of'
            raise UsageError(f"{problem}: {join_limited(self._names[path] for path in paths)}")
        return self._read(paths[0])

    def _tasks_called(self, spec: SpecStatus, task_id: str) -> list[TaskStatus]:
        if spec.path not in self._indexes:
            self._indexes[spec.path] = TaskIndex([each.task for each in spec.statuses])
        return [spec.statuses[position] for position in self._indexes[spec.path].with_id(task_id)]

    def task(self, ref: str, spec_name: str | None = None) -> tuple[SpecStatus, TaskStatus]:
        """`ref` is SPEC:ID or a bare ID. Either part may hold a colon itself."""
        colons = [at for at, character in enumerate(ref.rstrip(":")) if character == ":"]
        split = next((at for at in reversed(colons) if self._lists_called(ref[:at])), colons[-1] if colons else None)
        task_id = ref if split is None else ref[split + 1 :]
        specs = self.specs(spec_name if split is None else ref[:split])
        found = [(spec, status) for spec in specs for status in self._tasks_called(spec, task_id)]
        if len(found) > 1:
            raise UsageError(
                f'"{ref}" fits several tasks; name one of: {join_limited(spec.ref(each.id) for spec, each in found)}'
            )
        if not found:
            if len(specs) == 1 and not specs[0].statuses and (problems := specs[0].spec.problems):
                raise UsageError(f'unknown task "{task_id}": {specs[0].path}: {problems[0].message}')
            prefixed = len(specs) > 1
            known = (f"{spec.spec.name}:{each.id}" if prefixed else each.id for spec in specs for each in spec.statuses)
            raise UsageError(unknown("task", task_id, known))
        return found[0]

    def check(self, name: str) -> Check:
        checks = self.project.config.checks
        if name not in checks:
            raise UsageError(unknown("check", name, checks))
        if checks[name].hidden:
            raise UsageError(f'the check "{name}" is hidden: only `auditor gate` runs it')
        return checks[name]
