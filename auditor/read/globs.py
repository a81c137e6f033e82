import re
from collections.abc import Callable, Sequence
from functools import lru_cache


@lru_cache(maxsize=64)
def compile_globs(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """A test of root-relative paths against patterns in the syntax of .gitignore. A bad pattern is a ValueError."""
    if not patterns:
        return lambda path: False
    from pathspec import PathSpec

    try:
        return PathSpec.from_lines("gitignore", patterns, backend="simple").match_file
    except (re.error, ValueError) as error:
        raise ValueError(f"is not a valid glob: {error}") from error


def anchored(patterns: Sequence[str]) -> tuple[str, ...]:
    """The patterns, made to start at the root even where they hold no slash."""
    return tuple(pattern if pattern.startswith(("/", "!")) else f"/{pattern}" for pattern in patterns)


def matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """For patterns that nothing has checked, as in a log: bad ones match nothing."""
    try:
        return compile_globs(tuple(patterns))
    except ValueError:
        return compile_globs(())
