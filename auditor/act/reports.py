"""Finds the reports that one run of a check wrote."""

import os
import re
from pathlib import Path

from auditor.read.files import Unreadable
from auditor.read.globs import anchored, matcher
from auditor.read.listing import walk_below

# What changes when a file is written, even with the same bytes in the same second.
FileStamp = tuple[int, int, int]


def _matching(folder: Path, pattern: str) -> list[Path]:
    """The walk starts below the pattern's plain folders, since reports are often in a large, ignored one."""
    top = Path("/") if pattern.startswith("/") else folder
    if (top / pattern).is_file():
        return [top / pattern]
    plain_start = re.split(r"[*?\[\\]", pattern)[0]
    walked = walk_below(top, os.path.dirname(plain_start).lstrip("/"))
    is_report = matcher(anchored([pattern]))
    for path, reason in walked.not_opened.items():
        if "**" in pattern or path.count("/") < pattern.strip("/").count("/"):
            raise Unreadable(f"may be in {path}, which cannot be opened: {reason}")
    return [top / path for path in walked.files if is_report(path)]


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
