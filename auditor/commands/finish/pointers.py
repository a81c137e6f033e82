"""Checks what `--code` points at, before any time goes on a check."""

import re
from pathlib import Path

from auditor.errors import UsageError
from auditor.read.files import inside


def _path_from_root(given: str, start: Path, root: Path) -> str:
    for folder in (start, root):
        file = folder / given.replace("\\", "/")
        if file.is_file():
            path = inside(root, file)
            if path is None:
                raise UsageError(f"--code {given} is outside the project")
            return path
    raise UsageError(f"--code {given} is not a file; give PATH or PATH::NAME")


def read_pointer(given: str, start: Path, root: Path) -> str:
    """PATH or PATH::NAME, with the path from the root. Whether the file defines NAME is for the prover to say."""
    given_path, separator, name = given.partition("::")
    path = _path_from_root(given_path, start, root)
    if not separator:
        return path
    name = re.sub(r"\(\)$", "", name.strip())
    if not name:
        raise UsageError(f"--code {given} has no name after the colons")
    return f"{path}::{name}"
