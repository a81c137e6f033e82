"""Finds functions and tests by their first lines and their indentation, with no parser."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_LONGEST_HEADER = 12  # lines
_LONGEST_STUB = 60  # lines
_LONGEST_LINE = 400  # characters; a longer line is generated

_COMMENT = re.compile(r"//|#(?!\[)|/\*|\*(?: |/|$)|-- ")
_TRAILING_COMMENT = re.compile(r"\s(?://|#)\s.*")
_TEST_CALL = re.compile(r"(?:it|test|testWidgets|t\.Run)(?:\.\w+)?[( ]\s*[\"'`](?P<name>[^\"'`]+)")
_DEFINITIONS = (
    re.compile(r"(?:[\w()]+ )*(?:def|fn|fun|func|function) (?:\([^()]*\) )?(?:self\.)?(?P<name>\w+)"),
    re.compile(r"(?:export )?(?:const|let) (?P<name>\w+)(?:: [^=]+)? = (?:async )?\((?:.*=> \{)?$"),
    re.compile(r"(?:[\w<>\[\],?*]+ )*(?P<name>\w+)\((?:[^\"'`;]*\)[^;=()]*)?$"),
)
_NO_NAMES = frozenset(["if", "for", "while", "switch", "catch", "with", "return", "function", "super", "elif"])
_TEST_NAME = re.compile(r"[Tt]est")


class Function(NamedTuple):
    name: str  # or a test's title
    start: int  # the index of its first line
    is_test: bool
    lines: Sequence[str]  # all of its body
    statements: Sequence[str]  # its body without comments and docstrings


def is_comment(line: str) -> bool:
    return _COMMENT.match(line.lstrip()) is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _code(line: str) -> str:
    return _TRAILING_COMMENT.sub("", line).strip()


def defined_name(line: str) -> str | None:
    if len(line) > _LONGEST_LINE:
        return None
    code = _code(line)
    for pattern in (_TEST_CALL, *_DEFINITIONS):
        match = pattern.match(code)
        if match and match["name"] not in _NO_NAMES:
            return match["name"]
    return None


def _body_start(lines: Sequence[str], start: int) -> int | None:
    is_def = re.match(r"\s*(?:async )?def ", lines[start]) is not None
    for index in range(start, min(start + _LONGEST_HEADER, len(lines))):
        code = _code(lines[index])
        is_outermost = _indent(lines[index]) <= _indent(lines[start])
        if is_def and is_outermost and not code.endswith(("(", ",")):
            return index + 1
        if is_def and code.endswith(":"):
            return index + 1
        if is_outermost and code.endswith(("{", " do")):
            return index + 1
        if code.endswith((";", "}", "})")):
            return None
        if index > start and is_outermost and not code.startswith(")"):
            return None
    return None


def _statements(body: Sequence[str]) -> list[str]:
    text = re.sub(r'(?ms)^\s*""".*?"""|/\*.*?\*/', "", "\n".join(body))
    return [_code(line) for line in text.split("\n") if line.strip() and not is_comment(line)]


def function_at(lines: Sequence[str], start: int) -> Function | None:
    """The function that starts on this line, if it is short enough to be a stub."""
    name = defined_name(lines[start])
    if name is None:
        return None
    first = _body_start(lines, start)
    if first is None:
        return None
    body = []
    for line in lines[first : first + _LONGEST_STUB]:
        if line.strip() and _indent(line) <= _indent(lines[start]):
            is_closed = line.lstrip().startswith("}") or not _code(lines[first - 1]).endswith("{")
            if not is_closed:
                return None  # its indentation does not show where it ends
            break
        body.append(line)
    if len(body) == _LONGEST_STUB:
        return None
    is_test = bool(_TEST_CALL.match(lines[start].lstrip()) or _TEST_NAME.match(name))
    return Function(name, start, is_test, body, _statements(body))


def function_around(lines: Sequence[str], index: int) -> Function | None:
    """The function that has this line directly in its body, not in a branch."""
    depth = _indent(lines[index])
    for above in range(index - 1, max(-1, index - _LONGEST_STUB), -1):
        line = lines[above].strip()
        continues_header = line == "{" or line.startswith(")")
        if continues_header:
            depth = min(depth, _indent(lines[above]) + 1)
        elif line and _indent(lines[above]) < depth:
            return function_at(lines, above)
    return None


def function_below(lines: Sequence[str], index: int) -> Function | None:
    """The function that starts on this line, or that this comment stands above."""
    for below in range(index, min(index + _LONGEST_HEADER, len(lines))):
        line = lines[below].strip()
        if not is_comment(line) and not line.startswith(("@", "#[", "[")):
            return function_at(lines, below)
    return None
