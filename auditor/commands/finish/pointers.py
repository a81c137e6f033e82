"""Checks what `--code` points at, before any time goes on a check."""

from pathlib import Path

from auditor.errors import UsageError
from auditor.model.limits import LIST_BYTES
from auditor.model.phrases import near_miss
from auditor.read.files import Unreadable, inside, read_bytes


def _path_from_root(given: str, start: Path, root: Path) -> str:
    for folder in (start, root):
        file = folder / given.replace("\\", "/")
        if file.exists():
            path = inside(root, file)
            if path is None:
                raise UsageError(f"--code {given} is outside the project")
            return path
    raise UsageError(f"--code {given} does not exist; give PATH or PATH::NAME")


def _why_not_defined(name: str, path: str, root: Path) -> str | None:
    from auditor.knockout.languages import language_of  # it loads the parsers
    from auditor.knockout.languages.shape import Unparsable

    try:
        content = read_bytes(root / path, LIST_BYTES)
    except Unreadable as error:
        return f"{path} {error}"
    language = language_of(path)
    if language is None:
        is_mentioned = name.rpartition(".")[2] in content.decode(errors="replace")
        return None if is_mentioned else f'{path} has no "{name}"'
    try:
        outline = language.outline(path, content)
    except (Unparsable, RecursionError):
        return None  # the task's backing will be `unknown`, with this cause
    names = [definition.name for definition in outline.definitions]
    if any(f".{name}." in f".{defined}." for defined in names):
        return None
    if any(name in test.name for test in outline.tests):
        return None
    return f'{path} defines no "{name}"{near_miss(name, names)}'


def read_pointer(given: str, start: Path, root: Path) -> str:
    """PATH or PATH::NAME, with the path from the root."""
    given_path, separator, name = given.partition("::")
    path = _path_from_root(given_path, start, root)
    if not separator:
        return path
    name = name.strip().removesuffix("()")
    if not name:
        raise UsageError(f"--code {given} has no name after the colons")
    dotted_name = name.replace("::", ".")  # Rust writes `Account::new`
    if dotted_name != name and not _why_not_defined(dotted_name, path, root):
        return f"{path}::{dotted_name}"
    if why := _why_not_defined(name, path, root):
        raise UsageError(f"--code {given}: {why}")
    return f"{path}::{name}"
