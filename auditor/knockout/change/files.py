"""A repository's files, in the work tree and in commits. Paths start at the project's root, and may lead above it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from auditor.errors import UsageError
from auditor.knockout.languages import language_of
from auditor.knockout.languages.shape import Outline, Unparsable
from auditor.model.limits import LIST_BYTES
from auditor.read.files import Unreadable, over_limit, read_bytes
from auditor.read.own_outputs import own_outputs
from auditor.read.tree import work_tree_files
from auditor.system import git

Listing = Mapping[str, str]  # each path, with its "mode object-id"

_SUBMODULE = "160000"


def differing(before: Listing, after: Listing) -> list[str]:
    return sorted({path for path, _ in before.items() ^ after.items()})


class Files:
    """Reads each thing once."""

    def __init__(self, root: Path, lists: Sequence[str] = (), reply: Path | None = None) -> None:
        """`lists` and `reply` help to tell our own outputs from the project's files."""
        top = git.top_level(root)
        if top is None or not git.governs(root):
            raise UsageError("proving compares the work tree with a commit, so it needs a git repository")
        self.root = root
        self.top = top
        self._lists = lists
        self._reply = reply
        self._listings: dict[str, Listing] = {}
        self._contents: dict[str, bytes | None] = {}
        self._outlines: dict[tuple[str, str], Outline | Unparsable] = {}

    def _from_root(self, listing: Listing) -> Listing:
        files = {path: about for path, about in listing.items() if not about.startswith(_SUBMODULE)}
        if self.top != self.root:
            from_root = {os.path.relpath(self.top / path, self.root): about for path, about in files.items()}
            files = {path.replace(os.sep, "/"): about for path, about in from_root.items()}
        return {path: about for path, about in files.items() if path not in self._own_outputs}

    @cached_property
    def _own_outputs(self) -> set[str]:
        return own_outputs(self.root, self._lists, self._reply)

    @cached_property
    def now(self) -> Listing:
        """A file that a sparse checkout leaves out was not deleted."""
        return self._from_root({**git.sparse_files(self.top), **work_tree_files(self.top)})

    def at(self, commit: str | None) -> Listing:
        if commit is None:
            return {}
        if commit not in self._listings:
            self._listings[commit] = self._from_root(git.files_in(self.top, commit))
        return self._listings[commit]

    def fetch(self, listing: Listing, paths: Iterable[str]) -> None:
        """Asks git for many committed files at once."""
        object_ids = {listing[path].split()[-1] for path in paths if path in listing}
        self._contents |= git.blobs(self.top, dict.fromkeys(object_ids - self._contents.keys(), LIST_BYTES))

    def fetch_if_there(self, listing: Listing, paths: Iterable[str]) -> None:
        """For files that only guide us. One that a partial clone lacks then counts as too large to read."""
        paths = [path for path in paths if path in listing]
        absent = git.absent_objects(self.top, {listing[path].split()[-1] for path in paths}) if paths else set()
        self._contents |= dict.fromkeys(absent)
        self.fetch(listing, paths)

    def content(self, listing: Listing, path: str) -> bytes:
        """Raises Unreadable."""
        if listing[path].startswith(git.LINK_MODE):
            raise Unreadable("is a link")
        if listing is self.now:
            return read_bytes(self.root / path, LIST_BYTES)
        self.fetch(listing, [path])
        data = self._contents[listing[path].split()[-1]]
        if data is None:
            raise over_limit(LIST_BYTES)
        return data

    def is_empty(self, listing: Listing, path: str) -> bool:
        return self._contents.get(listing[path].split()[-1]) == b""

    def text(self, path: str) -> bytes:
        """Of a file in the work tree, for a search that only guides us. It is empty if the file cannot be read."""
        try:
            return self.content(self.now, path)
        except Unreadable:
            return b""

    def outline(self, listing: Listing, path: str) -> Outline:
        """Of a file in one of our languages. One that the listing lacks is empty. Raises Unparsable."""
        language = language_of(path)
        if language is None or path not in listing:
            return Outline("")
        key = (path, listing[path])
        if key not in self._outlines:
            try:
                self._outlines[key] = language.outline(path, self.content(listing, path))
            except (Unreadable, Unparsable) as error:
                self._outlines[key] = Unparsable(str(error))
            except RecursionError:
                self._outlines[key] = Unparsable("is nested too deeply to be read")
        outline = self._outlines[key]
        if isinstance(outline, Unparsable):
            raise outline
        return outline

    def outline_or_none(self, listing: Listing, path: str) -> Outline | None:
        try:
            return self.outline(listing, path)
        except Unparsable:
            return None
