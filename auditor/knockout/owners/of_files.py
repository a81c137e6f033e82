"""Rules that link a task to the changed files that it names, and what it names that the change lacks."""

import re
from collections.abc import Iterator

from auditor.knockout.languages.file_kinds import CODE_KINDS, TEST_KINDS, ending_of, kind_of, stem_of
from auditor.knockout.model import Change, ChangeTask, Link
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import files_called, files_under, has_a_like_name, is_file_name, own_name, stems

_PLAIN_STEP = re.compile(r"[A-Za-z][A-Za-z-]+")  # of a route: no parameter, such as `:id` or `{id}`


def named_files(so_far: Ownership) -> Iterator[Link]:
    files = so_far.change.files
    for task in so_far.tasks:
        names = (*task.part.work_paths, *task.part.other_paths, *task.pointed_paths)
        paths = [path for name in names for path in files_called(name, files)]
        paths += [path for path in files if any(name in path.lower() for name in task.part.documents)]
        yield from (Link(task, files[path], "named_file", "named") for path in paths)
        for name in names:
            yield from (Link(task, files[path], "file_in_named_folder", "named") for path in files_under(name, files))


def absent_files(task: ChangeTask, change: Change) -> list[str]:
    """The files that the task's work is to be in, and that are nowhere. A file that it is to remove is rightly so."""
    if task.part.kind in ("removal", "move", "manual", "check"):
        return []
    absent = []
    for name in task.part.work_paths:
        is_somewhere = files_called(name, change.paths) or files_called(name, change.files) or name in change.ignored
        # Code reads and writes data files, which need not be in the repository.
        is_data = kind_of(name) in ("config", "prose") and (task.writes_code or task.writes_tests)
        if is_file_name(name) and not is_somewhere and not is_data:
            absent.append(name)
    return absent


def _is_same_sort(name: str, path: str) -> bool:
    for kinds in (CODE_KINDS, TEST_KINDS, ("prose",)):
        if kind_of(name) in kinds:
            return kind_of(path) in kinds
    return ending_of(name) == ending_of(path) or stem_of(name) == stem_of(path)


def could_be(name: str, task: ChangeTask, ownership: Ownership) -> list[str]:
    """The changed files that no other task names, and that might be an absent one under another name."""
    claimed = {path for other in ownership.claiming if other is not task for path in ownership.of(other).files}
    candidates = []
    for file in ownership.change.work:
        holds_work = file.how != "deleted" and not file.only_comments
        if holds_work and file.path not in claimed and _is_same_sort(name, file.path):
            candidates.append(file.path)
    return candidates


def like_named_files(so_far: Ownership) -> Iterator[Link]:
    for task in so_far.tasks:
        for name in absent_files(task, so_far.change):
            for path in could_be(name, task, so_far):
                if has_a_like_name(name, path):
                    yield Link(task, so_far.change.files[path], "like_named_file", "matched")


def _has_route(route: str, change: Change) -> bool:
    """Only its last word counts, since a route may be put together from a prefix and a file's or function's name."""
    plain_steps = [step for step in route.split("/") if _PLAIN_STEP.fullmatch(step)]
    if not plain_steps:
        return True
    last = plain_steps[-1]
    if any(stems(last) & stems(own_name(piece.definition)) for piece in change.pieces if piece.is_function):
        return True
    # After a slash, or at the start of a string or a pattern.
    as_a_step = re.compile(rb"""[/"'`^]%s(?![\w-])""" % last.encode(), re.IGNORECASE)
    paths = [f"/{file.path}".encode(errors="replace") for file in change.work]
    return any(map(as_a_step.search, [*paths, *change.sources.values()]))


def absent_routes(task: ChangeTask, change: Change) -> list[str]:
    return [route for route in task.part.new_routes if not _has_route(route, change)]
