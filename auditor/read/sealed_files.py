import hashlib
import os
import stat
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from auditor.errors import UsageError
from auditor.model.phrases import join_limited, printable
from auditor.read.discover import is_record, select_lists
from auditor.read.globs import matcher
from auditor.read.listing import TOOL_FOLDERS, list_files
from auditor.read.project import Project

_UNREADABLE = "unreadable"


def _sha256(file: Path) -> str | None:
    """With CRLF taken as LF, since git may check one file out in either form. None where there is no file."""
    digest = hashlib.sha256()
    try:
        if not stat.S_ISREG(os.stat(file).st_mode):
            return None
        with file.open(encoding="latin-1", newline="") as text:
            while chunk := text.read(1 << 20):
                if chunk.endswith("\r"):
                    chunk += text.read(1)
                digest.update(chunk.replace("\r\n", "\n").encode("latin-1"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError:
        return _UNREADABLE
    return digest.hexdigest()


class SealedFiles:
    """The files under a seal's paths. Several seals often share them, so each is hashed once."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._hashes: dict[tuple[str, ...], dict[str, str]] = {}

    @cached_property
    def _candidates(self) -> list[str]:
        """Lists and logs change with every closure, so they are never sealed. An unopened folder ends with a slash."""
        listing = list_files(self._project.root)
        is_ours = is_record(select_lists(listing.files, self._project.config))
        folders = [f"{path}/" for path in listing.not_opened if not path.endswith(".gitignore")]
        paths = {*listing.files, *folders}
        return sorted(path for path in paths if TOOL_FOLDERS.isdisjoint(path.split("/")) and not is_ours(path))

    def under(self, patterns: Sequence[str]) -> list[str]:
        if not patterns:
            return []
        return list(filter(matcher(patterns), self._candidates))

    def _hash(self, path: str) -> str | None:
        file = self._project.root / path
        if path.endswith("/") and not os.access(file, os.R_OK):
            return _UNREADABLE
        return _sha256(file)

    def as_found(self, patterns: Sequence[str]) -> dict[str, str]:
        """To compare with a seal. What cannot be read gets a mark that equals no hash, and so breaks the seal."""
        key = tuple(patterns)
        if key not in self._hashes:
            digests = {printable(path): self._hash(path) for path in self.under(patterns)}
            self._hashes[key] = {path: digest for path, digest in digests.items() if digest}
        return self._hashes[key]

    def hashes(self, patterns: Sequence[str]) -> dict[str, str]:
        """To make a seal."""
        hashes = self.as_found(patterns)
        if unreadable := [path for path, digest in hashes.items() if digest == _UNREADABLE]:
            raise UsageError(f"what cannot be read cannot be sealed: {join_limited(unreadable)}")
        return hashes
