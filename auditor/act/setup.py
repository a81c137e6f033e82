"""The edits that `init` makes to a project's own files, planned before any is made."""

import difflib
import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from auditor.act.detect import NEXTEST_CONFIG, Found
from auditor.act.writes import replace_file, writing
from auditor.errors import UsageError
from auditor.model.config import DEFAULT_SPECS, Check
from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, read_bytes

MERGE_LINE = "tasks*.log merge=union"
GENERATED_LINE = "tasks*.log linguist-generated"
UNIGNORE_LINE = "!tasks*.log"
PROVE_LINE = 'prove = "on"'


class FileEdit(NamedTuple):
    path: str
    before: bytes
    after: bytes | None  # None removes the file

    @property
    def diff(self) -> str:
        before = self.before.decode(errors="replace").splitlines()
        after = (self.after or b"").decode(errors="replace").splitlines()
        lines = difflib.unified_diff(before, after, f"a/{self.path}", f"b/{self.path}", lineterm="")
        return "".join(f"{line}\n" for line in lines)


def content(root: Path, path: str) -> bytes:
    try:
        return read_bytes(root / path, CONFIG_BYTES) if (root / path).exists() else b""
    except Unreadable as error:
        raise UsageError(f"{path} {error}") from error


def _line_end(data: bytes) -> bytes:
    return b"\r\n" if b"\r\n" in data else b"\n"


def with_lines(root: Path, path: str, *lines: str) -> list[FileEdit]:
    before = content(root, path)
    present = [old_line.strip() for old_line in before.splitlines()]
    missing = [line.encode() for line in lines if line.encode() not in present]
    if not missing:
        return []
    after = before
    if before and not before.endswith(b"\n"):
        after += _line_end(before)
    for line in missing:
        after += line + _line_end(before)
    return [FileEdit(path, before, after)]


def _toml(value: str | Sequence[str]) -> str:
    return json.dumps(value, ensure_ascii=False)  # TOML has no surrogate pairs


def _check_table(name: str, found: Found) -> list[str]:
    lines = []
    if found.note:
        lines.append(f"# Note: {found.note}.")
    lines.append(f"[checks.{name}]")
    lines.append(f"run = {_toml(found.check.run)}")
    if found.check.cwd:
        lines.append(f"cwd = {_toml(found.check.cwd)}")
    if found.check.paths:
        lines.append(f"paths = {_toml(found.check.paths)}")
    if found.check.junit:
        lines.append(f"junit = {_toml(found.check.junit)}")
    for variable, value in found.check.env.items():
        lines.append(f"env.{variable} = {_toml(value)}")
    return lines


def new_config(checks: Mapping[str, Found], specs: Sequence[str] = DEFAULT_SPECS) -> FileEdit:
    lines = []
    if tuple(specs) != DEFAULT_SPECS:
        lines += ["# Where the task lists are.", f"specs = {_toml(specs)}", ""]
    lines += ["# The checks that every closure needs.", f"require = {_toml(list(checks))}"]
    lines += ["", "# Take each task's change out, and see whether a test fails: off, on or strict.", PROVE_LINE]
    for name, found in checks.items():
        lines += ["", *_check_table(name, found)]
    if not checks:
        lines += ["", "# [checks.tests]", '# run = ["make", "test"]']
    return FileEdit("auditor.toml", b"", "".join(f"{line}\n" for line in lines).encode())


def _nextest_edits(root: Path, check: Check) -> list[FileEdit]:
    workspace = (check.junit or "").partition("target/nextest/")[0]
    path = posixpath.normpath(posixpath.join(check.cwd, workspace, NEXTEST_CONFIG))
    before = content(root, path)
    if b"report-skipped" in before:
        return []
    setting = b'report-skipped = "ignored"' + _line_end(before)
    after = re.sub(rb"(?m)^[ \t]*\[profile\.[\w-]+\.junit\].*\n", lambda header: header[0] + setting, before)
    if after == before:  # the table is written in another form; the check's note says what to set
        return []
    return [FileEdit(path, before, after)]


def runner_edits(root: Path, checks: Mapping[str, Found]) -> list[FileEdit]:
    """What the runners need so that their reports show the tests that did not run."""
    edits = []
    for found in checks.values():
        if found.runner == "nextest":
            edits.extend(_nextest_edits(root, found.check))
    return list(dict.fromkeys(edits))  # the members of a Cargo workspace share one config


def check_writable(root: Path, edits: Sequence[FileEdit]) -> None:
    """Refuses at once where an edit would lead out of the project, so that no half of a set-up is made."""
    for edit in edits:
        with writing(root, edit.path):
            pass


def apply_edits(root: Path, edits: Sequence[FileEdit]) -> None:
    for edit in edits:
        if edit.after is not None:
            replace_file(root, edit.path, edit.after)
            continue
        with writing(root, edit.path) as file:
            file.unlink()
        with suppress(OSError):
            for folder in Path(edit.path).parents[:-1]:
                (root / folder).rmdir()  # only if it is empty
