"""Finds a project's packages in one ecosystem, and which of them each one depends on."""

import posixpath
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from auditor.act.detect.shape import Ecosystem, is_member

# Beside a manifest at the root, another folder with one is more often an example, a tool or the docs.
_USUAL_NAMES = ("backend", "frontend", "server", "client", "api", "web", "ui", "app")
_NOT_PACKAGES = (
    *("docs", "doc", "examples", "example", "samples", "demo", "templates", "template"),
    *("tests", "test", "fixtures", "testdata", "vendor", "third_party", "node_modules"),
)
_HOMES_OF_PACKAGES = ("apps", "packages", "services", "libs")


class Packages:
    """Folders are spelt from the root, which is ""."""

    def __init__(self, root: Path, files: Sequence[str], ecosystem: Ecosystem) -> None:
        self._ecosystem = ecosystem
        self._manifest = cache(lambda folder: ecosystem.read(root / folder))
        manifests = [path for path in files if posixpath.basename(path) in ecosystem.manifests]
        self._with_manifest = {posixpath.dirname(path) for path in manifests}
        self._only_requirements = self._with_manifest - {
            posixpath.dirname(path) for path in manifests if not path.endswith("requirements.txt")
        }
        self._installed_apart = {
            posixpath.dirname(path) for path in files if posixpath.basename(path) in ecosystem.own_installs
        }
        self.workspace_of: dict[str, str | None] = {"": None}  # it has every package, and the root
        self._add_members("")
        for folder in sorted(self._with_manifest):
            if folder not in self.workspace_of and self._stands_alone(folder):
                self.workspace_of[folder] = None
                self._add_members(folder)
        self._by_name = {self._manifest(folder).name: folder for folder in self.workspace_of}
        self._by_name.pop("", None)

    def _add_members(self, workspace: str) -> None:
        globs = self._manifest(workspace).members
        prefix = posixpath.join(workspace, "")
        for folder in sorted(self._with_manifest - self._only_requirements - {workspace}):
            if folder.startswith(prefix) and is_member(folder.removeprefix(prefix), globs):
                self.workspace_of[folder] = workspace

    def _stands_alone(self, folder: str) -> bool:
        is_aside = any(name.startswith((".", "_")) or name in _NOT_PACKAGES for name in folder.lower().split("/"))
        if folder in self._installed_apart and not is_aside:
            return True
        if "" in self._with_manifest:
            is_part_of_root = self._ecosystem.builds_subfolders or folder in self._only_requirements
            return folder in _USUAL_NAMES and not is_part_of_root
        parent, name = posixpath.split(folder)
        if name.startswith(".") or name in _NOT_PACKAGES:
            return False
        return parent == "" or (parent in _HOMES_OF_PACKAGES and parent not in self._with_manifest)

    def _needed_directly(self, folder: str) -> list[str]:
        manifest = self._manifest(folder)
        needed = [self._by_name[name] for name in manifest.needed_names if name in self._by_name]
        for path in manifest.needed_folders:
            joined = posixpath.normpath(posixpath.join(folder, path))
            needed.append("" if joined == "." else joined)
        return needed

    def needed_by(self, folder: str) -> list[str]:
        """The folder, and then all that it depends on, directly or not."""
        found = [folder]
        for package in found:
            for needed in self._needed_directly(package):
                if needed not in found:
                    found.append(needed)
        return found

    def browser_suites(self, folder: str) -> Sequence[str]:
        return self._manifest(folder).browser_suites
