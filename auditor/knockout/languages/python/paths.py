"""What a file is for, and which files an import means."""

import posixpath
from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache

from auditor.knockout.languages.shape import Role

_TEST_FOLDERS = {"tests", "test", "__tests__"}
_TOOL_FILES = ("noxfile.py", "toxfile.py", "hatch_build.py", "gunicorn.conf.py", "versioneer.py")
_PROJECT_FOLDERS = ("packages", "libs", "plugins", "services")


def role(path: str) -> Role:
    *folders, name = path.split("/")
    if name.endswith(".pyi") or name in _TOOL_FILES:
        return "config"
    if name.startswith(("test_", "tests_")) or name.endswith("_test.py") or name == "tests.py":
        return "test"
    if name == "conftest.py" or _TEST_FOLDERS.intersection(folder.lower() for folder in folders):
        return "support"
    # Deeper in a package, a setup.py is ordinary code.
    is_project_root = not folders or (len(folders) == 2 and folders[0] in _PROJECT_FOLDERS)
    if name == "setup.py" and is_project_root:
        return "config"
    if name == "conf.py" and {"doc", "docs"}.intersection(folders):
        return "config"
    return "source"


class _Index:
    def __init__(self, paths: Collection[str]) -> None:
        self.files = {path for path in paths if path.endswith(".py")}
        self.by_ending: dict[str, list[str]] = defaultdict(list)  # by `b.c` and `c`, for a/b/c.py
        self.by_module: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.files):
            self._add(path)

    def _add(self, path: str) -> None:
        steps = path.removesuffix(".py").split("/")
        for start in range(len(steps)):
            dotted = ".".join(steps[start:])
            self.by_ending[dotted].append(path)
            # Imports start in a folder that is no package. Otherwise `import json` would mean every json.py.
            root = "/".join(steps[:start])
            if not root or steps[start - 1] == "src" or f"{root}/__init__.py" not in self.files:
                self.by_module[dotted.removesuffix(".__init__")].append(path)

    def at(self, folder: str, steps: list[str]) -> list[str]:
        stem = posixpath.join(folder, *steps)
        return [path for path in (f"{stem}.py", posixpath.join(stem, "__init__.py")) if path in self.files]


_index_of = lru_cache(maxsize=8)(_Index)


def resolve(importer: str, written: str, paths: Collection[str]) -> list[str]:
    """With the packages on the way to the module, which Python loads too."""
    index = _index_of(frozenset(paths))
    folder = posixpath.dirname(importer)
    if written.startswith("-m "):
        found = _absolute(index, folder, written.removeprefix("-m ") + ".__main__")
    elif written.endswith(".py"):
        steps = [step for step in written.removesuffix(".py").split("/") if step not in ("", ".", "..")]
        found = index.by_ending.get(".".join(steps), [])
    elif written.startswith("."):
        found = _relative(index, folder, written)
    else:
        found = _absolute(index, folder, written)
    return [path for path in dict.fromkeys(found) if path != importer]


def _absolute(index: _Index, folder: str, module: str) -> list[str]:
    steps = module.split(".")
    found = []
    for end in range(len(steps), 0, -1):
        # A script imports the files beside it.
        found += index.by_module.get(".".join(steps[:end])) or index.at(folder, steps[:end])
    return found


def _relative(index: _Index, folder: str, written: str) -> list[str]:
    module = written.lstrip(".")
    for _ in range(len(written) - len(module) - 1):
        folder = posixpath.dirname(folder)
    steps = module.split(".") if module else ["__init__"]
    found = []
    for end in range(len(steps), 0, -1):
        found += index.at(folder, steps[:end])
    return found
