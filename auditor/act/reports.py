"""Finds the JUnit reports that one run of a check wrote."""

import os
import re
from pathlib import Path

from auditor.read.discover import TOOL_FOLDERS
from auditor.read.globs import anchored, matcher

# What changes when a file is written, even with the same bytes in the same second.
FileStamp = tuple[int, int, int]


def _matching(folder: Path, pattern: str) -> list[Path]:
    """The walk starts below the pattern's plain folders, since reports are often in a large, ignored one."""
    top = Path("/") if pattern.startswith("/") else folder
    if (top / pattern).is_file():
        return [top / pattern]
    plain_start = re.split(r"[*?\[\\]", pattern)[0]
    is_report = matcher(anchored([pattern]))
    found = []
    for below, subfolders, names in os.walk(top / os.path.dirname(plain_start)):
        subfolders[:] = [name for name in subfolders if name not in TOOL_FOLDERS]
        prefix = Path(below).relative_to(top)
        found += [top / prefix / name for name in names if is_report((prefix / name).as_posix())]
    return found


def report_stamps(folder: Path, pattern: str | None, own_report: Path) -> dict[Path, FileStamp]:
    files = [own_report]
    if pattern:
        files += _matching(folder, pattern)
    stamps = {}
    for file in sorted(files):
        if file.is_file():
            status = file.stat()
            stamps[file] = (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    return stamps
