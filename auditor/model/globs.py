"""Patterns in the syntax of .gitignore.

pathspec makes them regular expressions, and pydantic's engine runs those. Python's would backtrack on `*a*a*a…`.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache

from pydantic_core import SchemaError, SchemaValidator
from pydantic_core import core_schema as cs

from auditor.model.limits import GLOB_CHARACTERS
from auditor.model.phrases import printable

PathTest = Callable[[str], bool]

_ROUTE = re.compile(r"(?<![^/!])\[\[?(?:\.\.\.)?[A-Za-z]\w++\]\]?(?![^/])")  # a folder such as [id] or [[...slug]]


def as_typed(pattern: str) -> str:
    """With Windows' backslashes as slashes, unless they escape brackets."""
    if "\\]" not in pattern:
        pattern = pattern.replace("\\", "/")
    return pattern.removeprefix("./")


def plain_start(pattern: str) -> list[str]:
    """The names with which a pattern starts, up to the first that holds a wildcard."""
    names = []
    for name in pattern.strip("/").split("/"):
        if any(character in name for character in "*?[\\"):
            break
        names.append(name)
    return names


@lru_cache(maxsize=1024)
def compile_glob(pattern: str) -> tuple[PathTest, bool]:
    """Its test, and whether a match takes the path in or leaves it out. A bad pattern is a ValueError."""
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    if len(pattern) > GLOB_CHARACTERS:
        raise ValueError(f"is over the limit of {GLOB_CHARACTERS:,} characters")
    pattern = _ROUTE.sub(lambda route: route[0].replace("[", "\\["), printable(pattern))
    if pattern.rstrip().endswith("/*"):  # git takes in all below a folder that matches, and pathspec would not
        pattern = f"{pattern.rstrip()}*"
    try:
        regex, includes = GitIgnoreBasicPattern.pattern_to_regex(pattern)
        if regex is None:  # a comment, or a blank line
            return (lambda path: False), False
        return SchemaValidator(cs.str_schema(pattern=regex)).isinstance_python, bool(includes)
    except (SchemaError, ValueError) as error:
        raise ValueError("is not a valid glob") from error


def matcher(patterns: Sequence[str]) -> PathTest:
    """A test of paths from the root. The last pattern that matches decides, and a bad one matches nothing."""
    last_first = []
    for pattern in reversed(patterns):
        with suppress(ValueError):
            last_first.append(compile_glob(pattern))

    def test(path: str) -> bool:
        if not path.isascii():
            path = printable(path)
        for matches, includes in last_first:
            if matches(path):
                return includes
        return False

    return test


def anchored(patterns: Sequence[str]) -> list[str]:
    """The patterns, made to start at the root even where they hold no slash."""
    return [pattern if pattern.startswith(("/", "!")) else f"/{pattern}" for pattern in patterns]
