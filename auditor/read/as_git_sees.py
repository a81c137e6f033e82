"""Turns descriptions of files as they are on disk into what git would store for them."""

import hashlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from auditor.errors import GitError
from auditor.system import git, git_content

_PLAIN = "100644"
_REGULAR = (_PLAIN, "100755")


def _lfs_pointer_id(file: Path, algorithm: str) -> str | None:
    """Worked out here, since running the filter is not always allowed."""
    try:
        with file.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256").hexdigest()
            size = content.tell()
    except OSError:
        return None
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{digest}\nsize {size}\n".encode()
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(pointer), pointer)).hexdigest()


def _mode(on_disk: str, indexed: str, settings: git_content.Settings) -> str:
    if indexed == git.LINK_MODE and not settings.has_links:
        return git.LINK_MODE
    if settings.trusts_modes:
        return on_disk
    return indexed if indexed in _REGULAR else _PLAIN


def as_git_sees(top: Path, on_disk: Mapping[str, str], indexed: Mapping[str, str], run_filters: bool) -> dict[str, str]:
    """The "mode object-id" of each regular file that does not match the index byte for byte."""
    paths = [path for path, about in on_disk.items() if about.startswith(_REGULAR) and about != indexed.get(path)]
    if not paths:
        return {}
    settings = git_content.settings(top)
    converted = {}
    with suppress(GitError):  # a file has gone, or a filter failed; then the bytes count, which hides no change
        converted = git_content.object_ids(top, paths, run_filters)
    described = {}
    for path in paths:
        disk_mode, disk_id = on_disk[path].split()
        indexed_mode, _, indexed_id = indexed.get(path, "").partition(" ")
        object_id = converted.get(path, disk_id)
        may_be_in_lfs = settings.has_lfs and indexed_id not in ("", disk_id, object_id)
        is_in_lfs = may_be_in_lfs and _lfs_pointer_id(top / path, git.hash_algorithm(indexed_id)) == indexed_id
        if disk_id == indexed_id or is_in_lfs:
            object_id = indexed_id
        described[path] = f"{_mode(disk_mode, indexed_mode, settings)} {object_id}"
    return described
