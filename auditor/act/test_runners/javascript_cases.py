"""Reads the cases in the reports of vitest, jest, mocha and `node --test`."""

import posixpath
import re
from collections.abc import Collection

from auditor.act.test_runners.shape import Identifier, blames_surroundings
from auditor.model.run import NODE_CLASSNAME, SCRIPT_ENDING, Case, Failure, FailureKind

_PLACEHOLDER = re.compile(r"\$\{[^}]*\}|%[sdifjoOpc#$]|\$[\w#]+(?:\.\w+)*|\\u\w{4}|\\[nt]")
_REPEAT = re.compile(r" #\d+$")
_TIMEOUT = re.compile(
    r"(Error: )?((Test|Hook) timed out (in|after) \d|thrown: \"Exceeded timeout of|Timeout of \d+ms exceeded)",
    re.IGNORECASE,
)
_MISSING_NAME = re.compile(
    r"ReferenceError|Cannot find (module|package)|ERR_MODULE_NOT_FOUND|Failed to (resolve import|load url)"
    r"|does not provide an export named|No \"[^\"\n]*\" export is defined|Named export '[^'\n]*' not found"
    r"|is not a (function|constructor)"
)
_NAME_THAT_IS_MISSING = re.compile(
    r"""(?<![\w$])([\w$]+)\)? is not (?:a function|a constructor|defined)"""
    r"""|(?:export named|Named export|No) ['"]([\w$]+)['"]"""
)
_ASSERTION = re.compile(
    r"AssertionError|ERR_ASSERTION|TestingLibraryElementError|^(Error: )?(expect[(.]|assert[(.]|expected |Snapshot )"
    r"|^Error: Property failed|promise (resolved|rejected) .* instead of"
    # A matcher that refuses the type of what it got.
    r"|^(TypeError: )?(\.to\w+\(\) expects|(actual|received) value must be)",
    re.MULTILINE,
)
_TYPE = re.compile(r"(?:^|cause: )((?:[A-Z][A-Za-z]{1,50})?Error)(?::| \[ERR_(?!TEST_FAILURE)|$)", re.MULTILINE)


def _plain(title: str) -> str:
    """Runners join titles in different ways. The run-time switch spells its keys like this too."""
    return " ".join(word for word in title.split() if word != ">")


def _is_from_node(case: Case) -> bool:
    """Since 26.10, Node gives a test's groups as its class. vitest gives its file, and jest its whole name."""
    has_groups_as_class = case.classname == ".".join(case.groups) and not SCRIPT_ENDING.search(case.classname)
    is_nodes_class = case.classname == NODE_CLASSNAME or (bool(case.groups) and has_groups_as_class)
    return is_nodes_class and case.name != case.classname


def _file_of(case: Case) -> str:
    if case.file:
        return case.file
    if not case.is_test and SCRIPT_ENDING.search(case.name):
        return case.name
    return case.classname if SCRIPT_ENDING.search(case.classname) else ""


def _key_of(case: Case) -> str:
    file = _file_of(case)
    if _is_from_node(case) or not file:
        return ""
    return f"{posixpath.basename(file)}::{_plain(case.name)}"


def _files_of(case: Case, paths: Collection[str]) -> list[str]:
    file = _file_of(case)
    if not file:
        return list(paths)
    file = re.sub(r"^(\.\.?/)+", "", file)
    if file in paths:
        return [file]
    # The report's path may start above the project, or below it in one of its packages.
    below = [path for path in paths if path.endswith(f"/{file}")]
    above = [path for path in paths if file.endswith(f"/{path}")]
    return below or sorted(above, key=len)[-1:] or _sources_of_built(file, paths)


def _sources_of_built(file: str, paths: Collection[str]) -> list[str]:
    name = posixpath.basename(file).rpartition(".")[0]
    return [path for path in paths if posixpath.basename(path).rpartition(".")[0] == name]


def _is_case_of(case: Case, test_name: str) -> bool:
    groups = case.groups if _is_from_node(case) else ()
    title = _plain(" ".join([*groups, case.name]))
    names = {test_name, _REPEAT.sub("", test_name)}
    return any(title == _plain(name) or _fills_in(title, _plain(name)) for name in names)


def _fills_in(title: str, template: str) -> bool:
    fixed = [part.strip().replace("\0", "%") for part in _PLACEHOLDER.split(template.replace("%%", "\0"))]
    if len(fixed) == 1:
        return title == fixed[0]
    if not title.startswith(fixed[0]):
        return False
    rest = title.removeprefix(fixed[0])
    for part in fixed[1:-1]:
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return rest.endswith(fixed[-1])


def _kind_of(case: Case) -> FailureKind:
    if not case.is_test:
        return "not_loaded"
    if case.failure_type in ("testTimeoutFailure", "cancelledByParent") or _TIMEOUT.match(case.failure):
        return "timeout"
    said = f"{case.failure_type}\n{case.failure}"
    if _MISSING_NAME.search(said):
        return "missing_name"
    return "assertion" if _ASSERTION.search(said) else "crash"


def _error_type(case: Case) -> str:
    """vitest gives it apart, jest starts the message with it, and node has it as the cause."""
    found = _TYPE.search(f"{case.failure_type}\n{case.failure}")
    if found and found[1] != "Error":
        return found[1]
    return "a failed assertion" if _kind_of(case) == "assertion" else "an error"


def read_failure(case: Case) -> Failure:
    missing = _NAME_THAT_IS_MISSING.search(case.failure.strip().partition("\n")[0])
    missing_name = (missing[1] or missing[2]) if missing else ""
    return Failure(_kind_of(case), _error_type(case), missing_name, blames_surroundings(case))


IDENTIFIER = Identifier(_key_of, _files_of, _is_case_of)
