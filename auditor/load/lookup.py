"""Finds the spec and the task that a command names, reading only the specs that it has to."""

import os
import posixpath
import re
from functools import cached_property
from pathlib import Path

from auditor.errors import UsageError
from auditor.judge.binding import TaskIndex
from auditor.judge.status import compute_status
from auditor.model.config import Check
from auditor.model.phrases import join_limited, unknown
from auditor.model.snapshot import Problem
from auditor.model.status import SpecStatus, TaskStatus
from auditor.read.discover import Discovery, discover, spec_names
from auditor.read.project import find_project
from auditor.read.snapshot import no_list_found, not_opened_problems
from auditor.read.spec import read_spec

_ARCHIVED = re.compile(r"/archive/\d{4}-\d\d-\d\d-")  # OpenSpec moves a change there, and dates its name


def _unknown_task(task_id: str, specs: list[SpecStatus]) -> str:
    if len(specs) > 1:
        return unknown("task", task_id, (f"{spec.spec.name}:{task.id}" for spec in specs for task in spec.statuses))
    [only] = specs
    if not only.statuses and only.spec.problems:
        return f'unknown task "{task_id}": {only.path}: {only.spec.problems[0].message}'
    return unknown("task", task_id, (task.id for task in only.statuses))


class Lookup:
    def __init__(self, start: str | Path) -> None:
        self.start = Path(start).resolve()
        self.project = find_project(start)
        self._specs: dict[str, SpecStatus] = {}
        self._indexes: dict[str, TaskIndex] = {}

    @cached_property
    def _found(self) -> Discovery:
        return discover(self.project.root, self.project.config)

    @property
    def not_opened(self) -> list[Problem]:
        """The places that may hide a spec. While there is one, "all specs" may not be all."""
        return not_opened_problems(self._found.not_opened)

    @cached_property
    def _names(self) -> dict[str, str]:
        names = spec_names(self._found.lists)
        if not names and self.not_opened:
            raise UsageError(f"{self.not_opened[0].path}: {self.not_opened[0].message}")
        if not names:
            problem = no_list_found(self.project)
            raise UsageError(f"{problem.message}; {problem.fix}")
        return names

    def _read(self, path: str) -> SpecStatus:
        if path not in self._specs:
            self._specs[path] = compute_status(read_spec(self.project.root, path, self._names[path]))
        return self._specs[path]

    def _lists_called(self, name: str) -> list[str]:
        # A name that we printed must work from any folder, so it beats a path that only happens to exist.
        if exact := [path for path, printed in self._names.items() if printed == name]:
            return exact
        for base in (self.project.root, self.start):
            place = os.path.relpath(base / name.replace("\\", "/"), self.project.root).replace(os.sep, "/")
            if found := [path for path in self._names if place in (path, posixpath.dirname(path) or ".")]:
                return found
        ending = f"/{name.strip('/').casefold()}"
        folders = {path: f"/{posixpath.dirname(path).casefold()}" for path in self._names}
        if found := [path for path, folder in folders.items() if folder.endswith(ending)]:
            return found
        return [path for path, folder in folders.items() if _ARCHIVED.sub("/", folder).endswith(ending)]

    def has_spec(self, name: str) -> bool:
        return bool(self._lists_called(name))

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
            self._indexes[spec.path] = TaskIndex([status.task for status in spec.statuses])
        return [spec.statuses[position] for position in self._indexes[spec.path].with_id(task_id)]

    def _split(self, ref: str) -> tuple[str | None, str]:
        """The spec's name, if `ref` has one, and the ID. Either part may hold a colon itself."""
        colons = [at for at, character in enumerate(ref.rstrip(":")) if character == ":"]
        if not colons:
            return None, ref
        after_a_spec = [at for at in colons if self._lists_called(ref[:at])]
        split = max(after_a_spec or colons)
        return ref[:split], ref[split + 1 :]

    def task(self, ref: str, spec_name: str | None = None) -> tuple[SpecStatus, TaskStatus]:
        """`ref` is SPEC:ID or a bare ID."""
        named_spec, task_id = self._split(ref)
        specs = self.specs(spec_name if named_spec is None else named_spec)
        found = [(spec, status) for spec in specs for status in self._tasks_called(spec, task_id)]
        if len(found) > 1:
            refs = join_limited(spec.ref(status.id) for spec, status in found)
            raise UsageError(f'"{ref}" fits several tasks; name one of: {refs}')
        if not found:
            raise UsageError(_unknown_task(task_id, specs))
        return found[0]

    def check(self, name: str) -> Check:
        checks = self.project.config.checks
        if name not in checks:
            raise UsageError(unknown("check", name, checks))
        if checks[name].hidden:
            raise UsageError(f'the check "{name}" is hidden: only `auditor gate` runs it')
        return checks[name]
