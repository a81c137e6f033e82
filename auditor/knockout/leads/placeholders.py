"""Finds the places in one source file where something stands in for the work."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from auditor.knockout.change.lines import last_line_of_block
from auditor.knockout.languages import body_of_test, language_of
from auditor.knockout.languages.file_kinds import may_hold_tests
from auditor.knockout.languages.kit.stubs import says_unfinished
from auditor.knockout.languages.shape import Outline, Test, Unparsable
from auditor.knockout.wording.naming import own_name

# Searching for each plain string is several times faster than for one pattern of them all.
_SIGNS = ("TODO", "FIXME", "mplemented", "todo!")
_LONGEST_LINE = 400
_TASK_ID = re.compile(r"(?<![A-Za-z0-9])[Tt]\d{3}[a-z]?(?![A-Za-z0-9])")
_MAYBE_TASK_ID = (re.compile(r"T\d\d\d"), re.compile(r"_t\d\d\d"))
# "TODO: implement in T018" and "TODO(T018)" leave work to that task. "TODO: remove after T018" does not.
_LEFT_TO_TASK = re.compile(
    r"(?:TODO|FIXME)[ :(\[]{1,3}(T\d{3}[a-z]?)\b|\b[Ii]mplement\w*\b.{0,60}?(?: in (?:[Tt]ask )?| \()(T\d{3}[a-z]?)\b"
)
_OPENS = re.compile(r"\s*\{?\s*")
_CLOSES = re.compile(r"\s*(?:\}|end)\s*")


class Placeholder(NamedTuple):
    path: str
    line: int
    text: str  # the line to quote
    problem: str  # words that can follow the place
    function: str | None  # if all of a function is a placeholder
    task_ids: Sequence[str]


def outline_of(path: str, text: str) -> Outline:
    """It is empty where we have no parser, or the file does not parse."""
    language = language_of(path)
    try:
        return language.outline(path, text.encode()) if language else Outline("")
    except (Unparsable, RecursionError):
        return Outline("")


def _ids_at(lines: Sequence[str], line: int) -> list[str]:
    """On the first line of a function, or on the line above it."""
    return [found for text in lines[max(line - 2, 0) : line] for found in _TASK_ID.findall(text)]


def _left_to_a_task(path: str, lines: Sequence[str], marked: Sequence[int]) -> Iterator[Placeholder]:
    for index in marked:
        if task_ids := [match[1] or match[2] for match in _LEFT_TO_TASK.finditer(lines[index])]:
            yield Placeholder(path, index + 1, lines[index].strip(), "work is still left to this task", None, task_ids)


def _stub(path: str, lines: Sequence[str], name: str, first_line: int, marked_index: int) -> Placeholder:
    text = lines[marked_index].strip()
    return Placeholder(path, marked_index + 1, text, f"{name} is a stub", name, _ids_at(lines, first_line))


def _parsed_stubs(path: str, text: str, marked: Sequence[int], outline: Outline) -> Iterator[Placeholder]:
    lines = text.split("\n")
    source = text.encode()
    for found in outline.definitions:
        if found.stub in ("not_implemented", "todo") and not found.is_interface:
            last = source.count(b"\n", 0, found.end)
            inside = (index for index in marked if found.line - 2 <= index <= last)
            yield _stub(path, lines, own_name(found), found.line, next(inside, found.line - 1))


def _unparsed_stubs(path: str, lines: Sequence[str], marked: Sequence[int]) -> Iterator[Placeholder]:
    """With no parser, only a body that is nothing but its one admission is known for a stub."""
    for index in marked:
        header = index - 2 if _OPENS.fullmatch(lines[index - 1]) else index - 1
        called = re.search(r"(\w+) ?\(", lines[header]) if header >= 0 else None
        if called and _CLOSES.fullmatch("".join(lines[index + 1 : index + 2])):
            yield _stub(path, lines, called[1], header + 1, index)


def _checks_nothing(path: str, text: str, test: Test) -> bool:
    return test.is_stub or (not test.asserts and bool(body_of_test(path, text.encode(), test).assertions))


def _empty_tests(path: str, text: str, outline: Outline) -> Iterator[Placeholder]:
    lines = text.split("\n")
    for test in (test for test in outline.tests if not test.asserts):
        indexes = range(max(test.line - 2, 0), last_line_of_block(lines, test.line - 1) + 1)
        index = next((index for index in indexes if _TASK_ID.search(lines[index])), None)
        if index is not None and _checks_nothing(path, text, test):
            line = lines[index].strip()
            yield Placeholder(path, index + 1, line, "its test checks nothing", None, _TASK_ID.findall(line))


def hollow_test_file(path: str, text: str) -> Placeholder | None:
    """Its first test, if no test in the file checks anything."""
    tests = outline_of(path, text).tests
    if not tests or not all(_checks_nothing(path, text, test) for test in tests):
        return None
    line = tests[0].line
    return Placeholder(path, line, text.split("\n")[line - 1], "no test in this file checks anything", None, ())


def placeholders_in(path: str, text: str, names: Collection[str]) -> list[Placeholder]:
    """`names` are the functions that tasks name. A file with none of those, and with no task's ID, is not parsed."""
    has_an_id = any(pattern.search(text) for pattern in _MAYBE_TASK_ID)
    has_a_sign = any(sign in text for sign in _SIGNS)
    if not has_an_id and not (has_a_sign and any(name in names for name in re.findall(r"\w+(?= ?[(=:])", text))):
        return []
    lines = text.split("\n")
    marked = [index for index, line in enumerate(lines) if has_a_sign and len(line) <= _LONGEST_LINE]
    marked = [index for index in marked if says_unfinished(lines[index])]
    if language_of(path) is None:
        return [*_unparsed_stubs(path, lines, marked), *_left_to_a_task(path, lines, marked)]
    outline = outline_of(path, text) if marked or may_hold_tests(path) else Outline("")
    stubs = list(_parsed_stubs(path, text, marked, outline))
    return [*stubs, *_left_to_a_task(path, lines, marked), *_empty_tests(path, text, outline)]
