"""The edits that `init` makes to a project's own files, planned before any is made."""

import difflib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditor.act.detect import Found
from auditor.act.writes import replace_file, writing
from auditor.errors import UsageError
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, read_bytes

MERGE_LINE = "tasks*.log merge=union"
UNIGNORE_LINE = "!tasks*.log"


class Edit(NamedTuple):
    path: str
    before: bytes
    after: bytes | None  # None removes the file

    @property
    def diff(self) -> str:
        before, after = ((data or b"").decode(errors="replace").splitlines() for data in (self.before, self.after))
        lines = difflib.unified_diff(before, after, f"a/{self.path}", f"b/{self.path}", lineterm="")
        return "".join(f"{line}\n" for line in lines)


def content(root: Path, path: str) -> bytes:
    try:
        return read_bytes(root / path, CONFIG_BYTES) if (root / path).exists() else b""
    except Unreadable as error:
        raise UsageError(f"{path} {error}") from error


def with_line(root: Path, path: str, line: str) -> list[Edit]:
    before = content(root, path)
    if line.encode() in (each.strip() for each in before.splitlines()):
        return []
    line_end = b"\r\n" if b"\r\n" in before else b"\n"
    gap = line_end if before and not before.endswith(b"\n") else b""
    return [Edit(path, before, before + gap + line.encode() + line_end)]


def new_config(checks: Mapping[str, Found]) -> Edit:
    lines = ["# The checks that every closure needs.", f"require = {json.dumps(list(checks))}"]
    for name, (_, check, note) in checks.items():
        lines += ["", *([f"# Note: {note}."] if note else []), f"[checks.{name}]", f"run = {json.dumps(check.run)}"]
        lines += [f"junit = {json.dumps(check.junit)}"] if check.junit else []
        lines += [f"env.{variable} = {json.dumps(value)}" for variable, value in check.env.items()]
    if not checks:
        lines += ["", "# [checks.tests]", '# run = ["make", "test"]']
    return Edit("auditor.toml", b"", "".join(f"{line}\n" for line in lines).encode())


def check_writable(root: Path, edits: Sequence[Edit]) -> None:
    """Refuses at once where an edit would lead out of the project, so that no half of a set-up is made."""
    for edit in edits:
        with writing(root, edit.path):
            pass


def apply_edits(root: Path, edits: Sequence[Edit]) -> None:
    for edit in edits:
        if edit.after is not None:
            replace_file(root, edit.path, edit.after)
            continue
        with writing(root, edit.path) as file:
            file.unlink()
        with suppress(OSError):
            for folder in Path(edit.path).parents[:-1]:
                (root / folder).rmdir()  # only if it is empty
