"""Finds the places in one source file where something stands in for the work."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.judge.leads.functions import Function, function_around, function_at, function_below, is_comment
from auditor.judge.leads.material import is_test_file

# Searching for each plain string is several times faster than for one pattern of them all.
_SIGNS = ("TODO", "FIXME", "mplemented", "todo!")
_LONGEST_LINE = 400
_TASK_ID = re.compile(r"(?<![A-Za-z0-9])[Tt]\d{3}[a-z]?(?![A-Za-z0-9])")
_MAYBE_TASK_ID = (re.compile(r"T\d\d\d"), re.compile(r"_t\d\d\d"))
_TODO = re.compile(r"(?://|#|/\*|^\s*\*|--)\s*(?:T\d{3}:? )?(?:TODO|FIXME)\b|\b(?:[Tt]o|[Ww]ill) be implemented\b")
_NOT_IMPLEMENTED = re.compile(
    r"(?:raise|throw|panic|fatalError|return|pytest\.(?:skip|fail)|t\.Skip)\b"
    r".*(?:not[ _]?(?:yet )?implemented|[\"']TODO:)"
    r"|(?:todo|unimplemented)!",
    re.IGNORECASE,
)
# "TODO: implement in T018" and "TODO(T018)" leave work to that task. "TODO: remove after T018" does not.
_LEFT_TO_TASK = re.compile(
    r"(?:TODO|FIXME)[ :(\[]{1,3}(T\d{3}[a-z]?)\b|\b[Ii]mplement\w*\b.{0,60}?(?: in (?:[Tt]ask )?| \()(T\d{3}[a-z]?)\b"
)
_TEST_START = re.compile(r"\s*(?:(?:it|test)[.(]|(?:async )?def test|func [Tt]est)")
_CHECKS = re.compile(r"assert|expect|should\b[.(]", re.IGNORECASE)
_ABSTRACT = re.compile(r"abstract|subclass|overrid(?:den|e this)|must implement|not supported", re.IGNORECASE)
_DOES_NOTHING = re.compile(
    r"(?:pass|\.\.\.|(?:return ?)?(?:None|null|nil|nil, nil|undefined|[Ff]alse|[Tt]rue|0|\[\]|\{\}|\"\"|''|Ok\(\(\)\))?"
    r"|assert True|expect\(true\)\.toBe\(true\)|assert!\(true\));?"
)


class Placeholder(NamedTuple):
    path: str
    line: int
    text: str  # the line to quote
    problem: str  # words that can follow the place
    function: str | None  # if all of a function is a placeholder
    task_ids: Sequence[str]


def _is_hollow(function: Function) -> bool:
    return all(_DOES_NOTHING.fullmatch(code) or _NOT_IMPLEMENTED.match(code) for code in function.statements)


def _line_above(lines: Sequence[str], function: Function) -> str:
    return lines[function.start - 1] if function.start else ""


def _is_meant_to_be_empty(lines: Sequence[str], function: Function) -> bool:
    text = "\n".join([_line_above(lines, function), *function.lines])
    return _ABSTRACT.search(text) is not None


def _offsets_of(sign: str, text: str) -> Iterator[int]:
    offset = text.find(sign)
    while offset >= 0:
        yield offset
        offset = text.find(sign, offset + 1)


def _line_indexes(text: str, offsets: list[int]) -> list[int]:
    indexes = set()
    index = 0
    counted_to = 0
    for offset in sorted(offsets):
        index += text.count("\n", counted_to, offset)
        counted_to = offset
        indexes.add(index)
    return sorted(indexes)


def _marked(path: str, lines: Sequence[str], index: int) -> Placeholder | None:
    line = lines[index].strip()
    if len(line) > _LONGEST_LINE or not (_TODO.search(line) or _NOT_IMPLEMENTED.match(line)):
        return None
    task_ids = [match[1] or match[2] for match in _LEFT_TO_TASK.finditer(line)]
    function = function_around(lines, index)
    if function and _is_hollow(function) and not _is_meant_to_be_empty(lines, function):
        task_ids += _TASK_ID.findall(lines[function.start])
        if is_comment(_line_above(lines, function)):
            task_ids += _TASK_ID.findall(_line_above(lines, function))
        name = None if is_test_file(path) and not function.is_test else function.name
        return Placeholder(path, index + 1, line, f"{function.name} is a stub", name, task_ids)
    if task_ids:
        return Placeholder(path, index + 1, line, "work is still left to this task", None, task_ids)
    return None


def _empty_test(path: str, lines: Sequence[str], index: int) -> Placeholder | None:
    line = lines[index].strip()
    task_ids = _TASK_ID.findall(line)
    if not task_ids or len(line) > _LONGEST_LINE:
        return None
    function = function_below(lines, index) or function_around(lines, index)
    if function is None or not function.is_test or not _is_hollow(function):
        return None
    return Placeholder(path, index + 1, line, "its test checks nothing", None, task_ids)


def hollow_test_file(path: str, text: str) -> Placeholder | None:
    """Its first test, if no test in the file checks anything."""
    lines = text.split("\n")
    first = None
    for index, line in enumerate(lines):
        if _TEST_START.match(line):
            function = function_at(lines, index)
            if function is None or not _is_hollow(function):
                return None
            first = first or Placeholder(path, index + 1, line, "no test in this file checks anything", None, ())
        elif _CHECKS.search(line) and _is_real_check(line):
            return None
    return first


def _is_real_check(line: str) -> bool:
    code = line.partition(" //")[0].partition(" #")[0].strip()
    return not (is_comment(line) or code.startswith("import ") or _DOES_NOTHING.fullmatch(code))


def placeholders_in(path: str, text: str) -> list[Placeholder]:
    sign_offsets: list[int] = []
    for sign in _SIGNS:
        sign_offsets += _offsets_of(sign, text)
    id_offsets: list[int] = []
    if is_test_file(path):
        for pattern in _MAYBE_TASK_ID:
            id_offsets += [match.start() for match in pattern.finditer(text)]
    if not sign_offsets and not id_offsets:
        return []

    lines = text.split("\n")
    found = [_marked(path, lines, index) for index in _line_indexes(text, sign_offsets)]
    found += [_empty_test(path, lines, index) for index in _line_indexes(text, id_offsets)]
    return [placeholder for placeholder in found if placeholder]
