import hashlib
import os
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from auditor.model.phrases import printable
from auditor.read.discover import TOOL_FOLDERS, is_record, project_files, select_lists
from auditor.read.globs import matcher
from auditor.read.project import Project


def _sha256(file: Path) -> str | None:
    """With CRLF taken as LF, since git may check one file out in either form."""
    if not os.path.isfile(file):
        return None
    digest = hashlib.sha256()
    try:
        with file.open(encoding="latin-1", newline="") as text:
            while chunk := text.read(1 << 20):
                chunk += text.read(1) if chunk.endswith("\r") else ""
                digest.update(chunk.replace("\r\n", "\n").encode("latin-1"))
    except OSError:
        return "unreadable"
    return digest.hexdigest()


class SealedFiles:
    """The files under a seal's paths. Several seals often share them, so each is hashed once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._hashes: dict[tuple[str, ...], dict[str, str]] = {}

    @cached_property
    def _candidates(self) -> list[str]:
        """Lists and logs change with every closure, so they are never sealed as files."""
        files = project_files(self._project.root)
        is_ours = is_record(select_lists(files, self._project.config))
        return sorted({path for path in files if TOOL_FOLDERS.isdisjoint(path.split("/")) and not is_ours(path)})

    def under(self, patterns: Sequence[str]) -> list[str]:
        return list(filter(matcher(patterns), self._candidates)) if patterns else []

    def hashes(self, patterns: Sequence[str]) -> dict[str, str]:
        key = tuple(patterns)
        if key not in self._hashes:
            each = ((path, _sha256(self._project.root / path)) for path in self.under(patterns))
            self._hashes[key] = {printable(path): digest for path, digest in each if digest}
        return self._hashes[key]
