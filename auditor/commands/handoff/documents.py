"""The documents in a spec's folder, which `handoff` searches."""

import hashlib
import posixpath
from typing import NamedTuple

from auditor.model.document import Document
from auditor.model.limits import LIST_BYTES
from auditor.model.phrases import printable
from auditor.read.discover import project_files, select_lists
from auditor.read.files import Unreadable, decode, inside, read_bytes
from auditor.read.project import Project

_ENDINGS = (".md", ".markdown", ".mdx", ".txt", ".rst", ".adoc", ".yaml", ".yml", ".json", ".feature")


class Documents(NamedTuple):
    found: list[Document]
    notes: list[str]

    @property
    def hash(self) -> str:
        listing = "".join(f"{document.path}\0{document.sha256}" for document in self.found)
        return hashlib.sha256(listing.encode()).hexdigest()


def read_documents(project: Project, list_path: str) -> Documents:
    """Task lists are left out, or each tick would make an earlier search stale."""
    prefix = posixpath.join(posixpath.dirname(list_path), "")
    paths = {
        path for path in project_files(project.root) if path.startswith(prefix) and path.lower().endswith(_ENDINGS)
    }
    documents = Documents([], [])
    for path in sorted(paths.difference(select_lists(paths, project.config))):
        if path != printable(path):
            documents.notes.append(f"{printable(path)} was not searched: its name is not UTF-8")
            continue
        if not inside(project.root, project.root / path):
            documents.notes.append(f"{path} was not searched: it leads out of the project")
            continue
        try:
            data = read_bytes(project.root / path, LIST_BYTES)
            documents.found.append(Document(path, hashlib.sha256(data).hexdigest(), decode(data)))
        except Unreadable as error:
            documents.notes.append(f"{path} was not searched: it {error}")
    return documents
