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
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.read.log import LOG_FILE, parse_log
from auditor.read.task_list import parse_list

# Gives a file's bytes, by its path from the root and a limit on its size, or raises Unreadable.
Loader = Callable[[str, int], bytes]


def _unreadable(kind: str, path: str, error: Unreadable) -> Problem:
    fix = f"make it a readable UTF-8 file within the limit{', or add it to `exclude`' if kind == 'list' else ''}"
    return Problem(path, 1, f"a {kind} is unreadable", f"the {kind} {error}", fix)


def load_spec(path: str, name: str, logs: Iterable[str], load: Loader) -> Spec:
    tasks: list[Task] = []
    try:
        tasks, problems = parse_list(decode(load(path, LIST_BYTES)), path)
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
    own = posixpath.basename(path).lower()
    # A list goes by its own path only where its folder has others. There, a line that names no list is for tasks.md.
    unnamed = LIST_NAME if name.removeprefix("./") == path else own
    if unnamed != own and (stray := next((entry for entry in entries if "v" not in entry), None)):
        message = (
            f"several lists share this log, and the line does not say that it is for {own}, so it does not count there"
        )
        problems.append(
            Problem(stray["log"], stray["line"], "lists share a log", message, "give each list its own folder")
        )
    entries = [entry for entry in entries if entry.get("list", LIST_NAME if "v" in entry else unnamed) == own]
    entries.sort(key=itemgetter("order"))
    return Spec(path, name, tasks, entries, problems, log_readable)


def log_paths(root: Path, list_path: str) -> list[str]:
    folder = posixpath.dirname(list_path)
    try:
        names = os.listdir(f"{root}/{folder}")
    except OSError:
        return []  # then the list is unreadable too, and says why
    return [posixpath.join(folder, name) for name in sorted(names) if LOG_FILE.fullmatch(name)]


def read_spec(root: Path, path: str, name: str) -> Spec:
    if (shown := printable(path)) != path:
        problem = Problem(shown, 1, "a path is not UTF-8", "the list's path is not UTF-8", "rename its folder")
        return Spec(shown, printable(name), [], [], [problem])
    return load_spec(path, name, log_paths(root, path), lambda file, limit: read_bytes(f"{root}/{file}", limit))
