"""What a file is for, and which folder an import path means."""

import posixpath
import re
from collections.abc import Collection
from functools import lru_cache

from auditor.act.test_runners.go_cases import files_by_folder, folders_meant_by
from auditor.knockout.languages.shape import Role

OWN_PACKAGE = "."  # among a file's imports, since it uses the other files of its folder without naming them

_SUPPORT = re.compile(r"(?:^|/)(?:testdata|testutils?|testhelpers?|mocks)/|(?:^|/)mock_[^/]*$|_mock\.go$")
_CONFIG = re.compile(r"(?:^|/)vendor/|(?:^|/)magefile\.go$")
_STANDARD = re.compile(
    r"(?:archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt"
    r"|go|hash|html|image|index|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices|sort"
    r"|strconv|strings|sync|syscall|testing|text|time|unicode|unique|unsafe|weak)(?:/|$)"
)


def role(path: str) -> Role:
    if _CONFIG.search(path):
        return "config"
    if path.endswith("_test.go") and "testdata" not in path.split("/"):
        return "test"
    return "support" if _SUPPORT.search(path) else "source"


def is_standard(import_path: str) -> bool:
    return bool(_STANDARD.match(import_path))


@lru_cache(maxsize=8)
def _module_folders(paths: frozenset[str]) -> list[str]:
    """The innermost first."""
    folders = [posixpath.dirname(path) for path in paths if posixpath.basename(path) == "go.mod"]
    return sorted(folders, key=len, reverse=True)


def resolve(importer: str, import_path: str, paths: Collection[str]) -> list[str]:
    by_folder = files_by_folder(frozenset(paths))
    if import_path == OWN_PACKAGE:
        folders = [posixpath.dirname(importer)]
    elif is_standard(import_path):
        folders = []
    else:
        modules = [folder for folder in _module_folders(frozenset(paths)) if importer.startswith(f"{folder}/")]
        endings = folders_meant_by(import_path)
        folders = [posixpath.join(module, ending) for ending in endings for module in (*modules, "")]
    files = next((by_folder[folder] for folder in folders if folder in by_folder), [])
    return [path for path in files if not path.endswith("_test.go")]
