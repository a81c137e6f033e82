"""Reads cases as gotestsum spells them: the package is the class, and a subtest is `TestAdd/zero`."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from auditor.act.test_runners.shape import Identifier, blames_surroundings
from auditor.model.run import Case, Failure, FailureKind

_MISSING_NAME = re.compile(r"\bundefined\b|unknown field|(?:not enough|too many) arguments")
_SELDOM_A_MODULE = re.compile(r"[^/]+\.[^/]+|(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+")
_CRASH = re.compile(r"^(?:panic|fatal error): ", re.MULTILINE)
_COMPLAINT = re.compile(r"^\s*\S+\.go:\d+:|^want(?: \(unordered\))?:$", re.MULTILINE)  # the second is an example's


@lru_cache(maxsize=8)
def files_by_folder(paths: frozenset[str]) -> Mapping[str, list[str]]:
    folders = defaultdict(list)
    for path in sorted(paths):
        if path.endswith(".go"):
            folders[posixpath.dirname(path)].append(path)
    return dict(folders)


def folders_meant_by(import_path: str) -> list[str]:
    """An import path is a module's name and then a folder. These are the folders that it may be, the longest first."""
    steps = import_path.split("/")
    return ["/".join(steps[start:]) for start in range(1, len(steps))]


def _files_of(case: Case, test_files: Collection[str]) -> list[str]:
    """A report names only the package. gotestsum gives one that failed as a whole no class, but it has a group."""
    by_folder = files_by_folder(frozenset(test_files))
    package = case.classname or "".join(case.groups[:1])
    at_the_top = by_folder.get("", [])
    for folder in folders_meant_by(package):
        if folder in by_folder:
            # The module example.com/shop may have a folder called shop.
            may_be_the_top = _SELDOM_A_MODULE.fullmatch(package.removesuffix(f"/{folder}"))
            return by_folder[folder] + at_the_top if may_be_the_top else by_folder[folder]
    return at_the_top


def _key_of(case: Case) -> str:
    """The name of the test's function, which is what a call stack shows."""
    return case.name.partition("/")[0] if case.is_test else ""


def _is_case_of(case: Case, test_name: str) -> bool:
    function, *subtests = case.name.split("/")
    suite, _, method = test_name.rpartition("::")
    return method in subtests if suite else test_name == function


def _kind_of(case: Case) -> FailureKind:
    if "panic: test timed out" in case.failure:
        return "timeout"
    if not case.is_test:
        return "missing_name" if _MISSING_NAME.search(case.failure) else "not_loaded"
    if _COMPLAINT.search(case.failure) and not _CRASH.search(case.failure):
        return "assertion"
    return "crash"


def _error_type(case: Case) -> str:
    if _CRASH.search(case.failure):
        return "a panic"
    return "a failed check" if case.is_test else "a build error"


def read_failure(case: Case) -> Failure:
    return Failure(_kind_of(case), _error_type(case), blames_surroundings=blames_surroundings(case))


IDENTIFIER = Identifier(_key_of, _files_of, _is_case_of)
