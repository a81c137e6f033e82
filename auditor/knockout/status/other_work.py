"""Tasks that ask for no new behaviour: which files of the change hold that work?"""

from collections.abc import Callable

from auditor.knockout.languages.conventions import declares_types
from auditor.knockout.languages.file_kinds import CODE_KINDS
from auditor.knockout.model import ChangedFile, ChangeTask
from auditor.knockout.owners.ownership import Ownership

_IS_SUCH_WORK: dict[str, Callable[[ChangedFile], bool]] = {
    "docs": lambda file: file.kind == "prose" or file.only_comments or file.path.startswith(("doc/", "docs/")),
    "config": lambda file: file.kind == "config",
    "types": lambda file: file.kind in CODE_KINDS or declares_types(file.path),
    "removal": lambda file: file.how == "deleted",
    "move": lambda file: file.how in ("moved", "deleted"),
    "setup": lambda file: file.how == "added" or file.kind == "config",
}


def _edits_anywhere(task: ChangeTask, ownership: Ownership) -> list[str]:
    """The files that other tasks' code is in show nothing, unless a name has gone."""
    change = ownership.change
    edited = [file for file in change.work if file.how == "edited" and not file.only_comments]
    paths = [file.path for file in edited if file.kind not in ("prose", "test")]
    if change.gone_names and task.part.kind != "config":
        return paths
    busy = {piece.path for other in ownership.tasks for piece in ownership.of(other).pieces}
    return [path for path in paths if path not in busy]


def files_holding_its_work(task: ChangeTask, ownership: Ownership) -> list[str]:
    change = ownership.change
    part = task.part
    work = ownership.of(task)
    if named := [*work.files, *work.files_in_folders, *(piece.path for piece in work.pieces)]:
        return list(dict.fromkeys(named))
    if part.is_about_specs:
        return [file.path for file in change.files.values() if file.is_in_specs or file.kind == "prose"]
    names = {name.rpartition(".")[2] for name in (*part.calls, *part.names)}
    if part.kind == "removal" and not names.isdisjoint(change.gone_names):
        return [file.path for file in change.work if file.kind in CODE_KINDS and file.how != "added"]
    claimed = {name for other in ownership.claiming if other.part.kind == part.kind for name in other.part.work_paths}
    found = [file.path for file in change.work if _IS_SUCH_WORK[part.kind](file) and file.path not in claimed]
    if part.kind == "move":
        found += [piece.path for piece in change.moved]
    if not found and part.kind in ("removal", "move", "config"):
        return _edits_anywhere(task, ownership)
    return list(dict.fromkeys(found))
