"""What a file is for, and which folder an import path means."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from auditor.knockout.languages.shape import Role
from auditor.model.run import Case

OWN_PACKAGE = "."  # among a file's imports, since it uses the other files of its folder without naming them

_SUPPORT = re.compile(r"(?:^|/)(?:testdata|testutils?|testhelpers?|mocks)/|(?:^|/)mock_[^/]*$|_mock\.go$")
_CONFIG = re.compile(r"(?:^|/)vendor/|(?:^|/)magefile\.go$")
_STANDARD = re.compile(
    r"(?:archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt"
    r"|go|hash|html|image|index|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices|sort"
    r"|strconv|strings|sync|syscall|testing|text|time|unicode|unique|unsafe|weak)(?:/|$)"
)
_SELDOM_A_MODULE = re.compile(r"[^/]+\.[^/]+|(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+")


def role(path: str) -> Role:
    if _CONFIG.search(path):
        return "config"
    if path.endswith("_test.go") and "testdata" not in path.split("/"):
        return "test"
    return "support" if _SUPPORT.search(path) else "source"


def is_standard(import_path: str) -> bool:
    return bool(_STANDARD.match(import_path))


@lru_cache(maxsize=8)
def _by_folder(paths: frozenset[str]) -> Mapping[str, list[str]]:
    folders = defaultdict(list)
    for path in sorted(paths):
        if path.endswith(".go"):
            folders[posixpath.dirname(path)].append(path)
    return dict(folders)


@lru_cache(maxsize=8)
def _module_folders(paths: frozenset[str]) -> list[str]:
    """The innermost first."""
    folders = [posixpath.dirname(path) for path in paths if posixpath.basename(path) == "go.mod"]
    return sorted(folders, key=len, reverse=True)


def _endings(import_path: str) -> list[str]:
    """An import path is a module's name and then a folder. These are the folders that it may be, the longest first."""
    steps = import_path.split("/")
    return ["/".join(steps[start:]) for start in range(1, len(steps))]


def resolve(importer: str, import_path: str, paths: Collection[str]) -> list[str]:
    by_folder = _by_folder(frozenset(paths))
    if import_path == OWN_PACKAGE:
        folders = [posixpath.dirname(importer)]
    elif is_standard(import_path):
        folders = []
    else:
        modules = [folder for folder in _module_folders(frozenset(paths)) if importer.startswith(f"{folder}/")]
        folders = [posixpath.join(module, ending) for ending in _endings(import_path) for module in (*modules, "")]
    files = next((by_folder[folder] for folder in folders if folder in by_folder), [])
    return [path for path in files if not path.endswith("_test.go")]


def files_of(case: Case, test_files: Collection[str]) -> list[str]:
    """A report names only the package. gotestsum gives one that failed as a whole no class, but it has a group."""
    by_folder = _by_folder(frozenset(test_files))
    package = case.classname or "".join(case.groups[:1])
    at_the_top = by_folder.get("", [])
    for folder in _endings(package):
        if folder in by_folder:
            # The module example.com/shop may have a folder called shop.
            may_be_the_top = _SELDOM_A_MODULE.fullmatch(package.removesuffix(f"/{folder}"))
            return by_folder[folder] + at_the_top if may_be_the_top else by_folder[folder]
    return at_the_top
