"""`gate --base` judges the work tree, and a push holds only what is committed."""

import os
from collections.abc import Collection
from pathlib import Path

from auditor.model.phrases import count, join_limited, printable
from auditor.read.tree import work_tree_files
from auditor.system import git


def _uncommitted_files(top: Path) -> list[Path]:
    listing = git.files(top)
    if listing is None:
        return []
    committed = git.files_in(top, "HEAD")
    present = work_tree_files(top)
    files = []
    for path in sorted({*listing.files, *committed} - listing.sparse):
        if committed.get(path) == present.get(path):
            continue
        is_submodule = path not in committed and (top / path).is_dir()
        if not is_submodule:
            files.append(top / path)
    return files


def uncommitted_notes(root: Path, not_content: Collection[str]) -> list[str]:
    paths = [os.path.relpath(file, root) for file in _uncommitted_files(git.top_level(root) or root)]
    files = [path for path in paths if path not in not_content]
    if not files:
        return []
    names = join_limited(map(printable, files), 3)
    what = count(len(files), "uncommitted file")
    return [f"this judged the work tree, with {what} ({names}); what is committed may get another answer"]
