"""Briefs, replies and reports. They speak of a change, and are no part of it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from auditor.model.limits import LIST_BYTES, PAYLOAD_BYTES
from auditor.model.review import BRIEF_TITLE, USUAL_FILES
from auditor.read.files import Unreadable, read_bytes
from auditor.system import git

_ENDINGS = (".md", ".json", ".txt", ".html", ".sarif")
_REPLY = re.compile(rb'"checksum"\s*:\s*"[^"]*[0-9a-fA-F]{64}')
_REPORT_STARTS = (
    rb'\{"schema":1,"now":\d+,"specs":',
    rb"(?:### )?[\d,]+ tasks? (?:ticked|in the change) since ",  # text and Markdown
    rb'<!doctype html>\s*<html lang="en" data-made-by="closure-auditor">',
    rb'\{"\$schema":"[^"]*sarif[^{]*\{"tool":\{"driver":\{"name":"closure-auditor"',
)
_REPORT = re.compile(b"|".join(_REPORT_STARTS))


def _content(file: Path, limit: int) -> bytes | None:
    try:
        return read_bytes(file, limit)
    except Unreadable:
        return None


def _reads_as_ours(data: bytes) -> bool:
    is_brief = BRIEF_TITLE.encode() in data[: 2 * len(BRIEF_TITLE)]
    is_reply = b'"tasks"' in data and _REPLY.search(data) is not None
    return is_brief or is_reply or _REPORT.match(data) is not None


def own_outputs(root: Path, lists: Sequence[str], reply: Path | None = None) -> set[str]:
    """By their paths from the root. `reply` is the file that --review names.

    A shell makes an output file empty before the command starts, and a reader that fails leaves any text in its reply.
    So an empty file counts too, and so does one with a usual name, unless a task list speaks of it.
    Of tracked files, only a brief or a reply under its usual name counts. People commit those for CI to read.
    """
    top = git.top_level(root) or root
    files = [top / path for path in git.untracked_files(top)]
    found = {file for file in files if reply and file == Path(os.path.realpath(reply))}
    candidates = [file for file in files if file.name.lower().endswith(_ENDINGS)]
    list_texts = b"\n".join(_content(root / path, LIST_BYTES) or b"" for path in lists) if candidates else b""
    for file in candidates:
        data = _content(file, PAYLOAD_BYTES)
        may_be_ours = data == b"" or (file.parent == root and file.name in USUAL_FILES)
        if _reads_as_ours(data or b"") or (may_be_ours and os.fsencode(file.name) not in list_texts):
            found.add(file)
    usual = (root / name for name in USUAL_FILES)
    found.update(file for file in usual if _reads_as_ours(_content(file, PAYLOAD_BYTES) or b""))
    return {Path(os.path.relpath(file, root)).as_posix() for file in found}
