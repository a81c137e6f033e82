"""Ties a second reader's reply to the tasks and the content that were read."""

import os
from collections.abc import Sequence
from pathlib import Path

from auditor.knockout.change.files import Files
from auditor.knockout.languages.conventions import is_litter
from auditor.model.review import USUAL_FILES
from auditor.read.discover import is_record
from auditor.read.files import checksum_of


def content_checksum(files: Files, lists: Sequence[str], reply: Path | None = None) -> str:
    """A commit leaves it as it is. So does a new line in a log, or a vouch could not answer a review.

    A reply may be committed for CI to read, and cannot hold its own checksum.
    """
    is_list_or_log = is_record(lists)
    left_out = {path for path in files.now if is_list_or_log(path) or is_litter(path)} - set(lists)
    left_out.update(USUAL_FILES)
    if reply:
        left_out.add(Path(os.path.relpath(os.path.realpath(reply), files.root)).as_posix())
    object_ids = {path: about.split()[-1] for path, about in files.now.items() if path not in left_out}
    return checksum_of(os.fsencode("\0".join(f"{path}\0{object_ids[path]}" for path in sorted(object_ids))))
