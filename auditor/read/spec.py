"""Reads one spec: its list and the logs beside it."""

import os
import posixpath
from collections.abc import Callable, Iterable
from operator import itemgetter
from pathlib import Path

from auditor.model.entry import LIST_NAME, Entry
from auditor.model.limits import LIST_BYTES, LOG_BYTES
from auditor.model.phrases import printable
from auditor.model.snapshot import Problem, Spec
from auditor.model.task import Task
from auditor.read.files import Unreadable, read_bytes
from auditor.read.log import LOG_FILE, parse_log
from auditor.read.task_list import ParsedList, parse_list_file

# Gives a file's bytes, by its path from the root and a limit on its size, or raises Unreadable.
Loader = Callable[[str, int], bytes]
ListParser = Callable[[bytes, str], ParsedList]


def _unreadable(kind: str, path: str, error: Unreadable) -> Problem:
    fix = "make it a readable UTF-8 file within the limit"
    if isinstance(error.__cause__, FileNotFoundError):
        fix = "restore it (in a sparse checkout, with `git sparse-checkout add FOLDER`)"
    if kind == "list":
        fix += ", or add it to `exclude`"
    return Problem(path, 1, f"a {kind} is unreadable", f"the {kind} {error}", fix)


def _foreign_line_problems(entries: Iterable[Entry], list_name: str) -> list[Problem]:
    """One problem, at the first line that another script wrote."""
    for entry in entries:
        if "v" not in entry:
            message = (
                f"several lists share this log, and the line does not say that it is for {list_name}, "
                "so it does not count there"
            )
            return [Problem(entry["log"], entry["line"], "lists share a log", message, "give each list its own folder")]
    return []


def load_spec(path: str, name: str, logs: Iterable[str], load: Loader, parse: ListParser = parse_list_file) -> Spec:
    tasks: list[Task] = []
    try:
        tasks, problems = parse(load(path, LIST_BYTES), path)
    except Unreadable as error:
        problems = [_unreadable("list", path, error)]
    entries: list[Entry] = []
    log_readable = True
    for log_path in logs:
        try:
            log = parse_log(load(log_path, LOG_BYTES), log_path)
        except Unreadable as error:
            log_readable = False
            problems.append(_unreadable("log", log_path, error))
        else:
            entries += log.entries
            problems += log.problems
    list_name = posixpath.basename(path).lower()
    # A list goes by its own path only where its folder has others. There, another script's line is for tasks.md.
    shares_folder = name.removeprefix("./") == path
    gets_foreign_lines = list_name == LIST_NAME or not shares_folder
    foreign_owner = list_name if gets_foreign_lines else LIST_NAME
    if not gets_foreign_lines:
        problems += _foreign_line_problems(entries, list_name)
    entries = [
        entry for entry in entries if entry.get("list", LIST_NAME if "v" in entry else foreign_owner) == list_name
    ]
    entries.sort(key=itemgetter("order"))
    return Spec(path, name, tasks, entries, problems, log_readable)


def log_paths(root: Path, list_path: str) -> list[str]:
    folder = posixpath.dirname(list_path)
    try:
        names = os.listdir(f"{root}/{folder}")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise Unreadable(f"cannot be looked for, since the folder cannot be listed: {error.strerror}") from error
    return [posixpath.join(folder, name) for name in sorted(names) if LOG_FILE.fullmatch(name)]


def read_spec(root: Path, path: str, name: str, parse: ListParser = parse_list_file) -> Spec:
    if (shown := printable(path)) != path:
        problem = Problem(shown, 1, "a path is not UTF-8", "the list's path is not UTF-8", "rename its folder")
        return Spec(shown, printable(name), [], [], [problem])

    def load(file: str, limit: int) -> bytes:
        return read_bytes(f"{root}/{file}", limit)

    try:
        logs = log_paths(root, path)
    except Unreadable as error:
        spec = load_spec(path, name, [], load, parse)
        if spec.hides_claims:  # the list is unreadable too, and one finding is enough
            return spec._replace(log_readable=False)
        problem = Problem(path, None, "a log is unreadable", f"the log {error}", "make the folder readable")
        return spec._replace(problems=[*spec.problems, problem], log_readable=False)
    return load_spec(path, name, logs, load, parse)
