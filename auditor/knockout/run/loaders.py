"""Which test files of a check could load some code, by the imports that lead to it."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property

from auditor.knockout.change.files import Files
from auditor.knockout.languages.shape import SourceTree
from auditor.knockout.run.suite import Suite
from auditor.model.config import Check
from auditor.read.files import Unreadable

_ANY_FILE = ""
_EVERY_TEST = "*"


class Loaders:
    def __init__(self, files: Files, suite: Suite, check: Check) -> None:
        self._files = files
        self._suite = suite
        self._check = check
        self._loading = suite.language.loading
        self._tree = SourceTree(frozenset(files.now), files.text)
        self._loaders: dict[str, set[str]] = {}

    def _loaded_for_all(self) -> Collection[str] | None:
        assert self._loading
        words = [*self._check.run, *self._check.env, *self._check.env.values()]
        settings = self._suite.runner.settings
        paths = [
            path for path in self._tree.paths if settings and settings.file_name.fullmatch(posixpath.basename(path))
        ]
        return self._loading.loaded_for_all(words, {path: self._tree.text(path) for path in paths}, self._tree)

    def _loaded_by(self, path: str) -> Collection[str] | None:
        assert self._loading
        try:
            return self._loading.loaded_by(path, self._files.content(self._files.now, path), self._tree)
        except Unreadable:
            return None

    @cached_property
    def _direct_loaders(self) -> dict[str, list[str]]:
        """Of each file. Under `_ANY_FILE` are those that could load any."""
        loaded = {_EVERY_TEST: self._loaded_for_all()}
        for path in self._tree.paths if loaded[_EVERY_TEST] is not None else ():
            if path.endswith(self._suite.language.endings):
                loaded[path] = self._loaded_by(path)
        loaders = defaultdict(list)
        for loader, paths in loaded.items():
            for path in (_ANY_FILE,) if paths is None else paths:
                loaders[path].append(loader)
            if paths and self._may_register(loader):
                loaders[loader] += [path for path in paths if self._tree.text(path).strip()]
        return loaders

    def _may_register(self, path: str) -> bool:
        """Then its code can be reached through any file that it imports, by a test that never imports it."""
        sign = self._loading and self._loading.sign_of_registering
        return bool(sign and path != _EVERY_TEST and sign.search(self._tree.text(path)))

    def _loaders_of(self, path: str) -> set[str]:
        if self._loading is None or not path.endswith(self._suite.language.endings):
            return {_EVERY_TEST}
        if path not in self._loaders:
            found = self._loaders[path] = {path, _ANY_FILE}
            waiting = list(found)
            for loaded in waiting:
                new = [loader for loader in self._direct_loaders.get(loaded, ()) if loader not in found]
                found.update(new)
                waiting += new
        return self._loaders[path]

    def may_load(self, test_file: str, path: str) -> bool:
        return not self._loaders_of(path).isdisjoint((test_file, _EVERY_TEST))

    def tests_that_cannot_load(self, paths: Iterable[str]) -> set[str]:
        """The test files that can load none of these."""
        loaders = {loader for path in set(paths) for loader in self._loaders_of(path)}
        return set() if _EVERY_TEST in loaders else set(self._suite.test_files - loaders)

    def unknown_tests_may_load(self, paths: Iterable[str]) -> bool:
        """A check may run files whose names are not those of tests."""
        if self._loading is None:
            return False
        loaders = {loader for path in set(paths) for loader in self._loaders_of(path)}
        others = (loaders & self._tree.paths) - self._suite.test_files
        return any(self._loading.sign_of_tests.search(self._tree.text(path)) for path in others)
