"""Closed tasks whose files a change deletes."""

import os
from collections.abc import Collection, Iterator, Sequence

from auditor.judge.change import TaskMatch
from auditor.model.gate import UndoneTask
from auditor.model.status import TaskStatus
from auditor.model.task import TaskKey
from auditor.read.base import Base
from auditor.read.globs import anchored, as_typed, matcher


def _logged_files(status: TaskStatus) -> set[str]:
    if status.backing is None or status.backing.code_is_a_guess:
        return set()
    code_files = {place.path for place in status.backing.code}
    test_files = {test.partition("::")[0] for test in status.backing.tests}
    return code_files | test_files


def _is_deleted(base: Base, path: str) -> bool:
    return path in base.fork.files and not os.path.lexists(base.project.root / path)


def _deleted_files(base: Base, status: TaskStatus) -> list[str]:
    deleted = {path for path in _logged_files(status) if _is_deleted(base, path)}
    for tag in status.task.tagged("file"):
        pattern = as_typed(tag).lstrip("/")
        matched = [pattern]
        if pattern not in base.fork.files:
            matched = list(filter(matcher(anchored([pattern])), base.fork.files))
        if all(_is_deleted(base, path) for path in matched):  # a glob holds while one of its files is left
            deleted.update(matched)
    return sorted(deleted)


def undone_tasks(base: Base, matches: Sequence[TaskMatch], new: Collection[TaskKey]) -> Iterator[UndoneTask]:
    """A new claim is left out, since it is judged afresh."""
    for _, old, path, now in matches:
        if path is None or now is None or (path, now.id) in new:
            continue
        if old.state == "closed" and now.state == "closed" and (files := _deleted_files(base, old)):
            yield UndoneTask(path, now.id, now.title, files)
