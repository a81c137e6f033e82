"""The places outside a project from which its tests may take code or data."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

_LEADS_UP = re.compile(rb"(?<![\w./-])(?:\.\./)+[\w.-][\w./-]*")
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH")


def named_in(text: bytes, starts: Iterable[Path]) -> Iterator[str]:
    """What `../lib` and the like would mean, from each of those folders."""
    paths = set(map(os.fsdecode, _LEADS_UP.findall(text)))
    return (os.path.normpath(start / path) for start in starts for path in paths)


def on_search_paths(variables: Mapping[str, str], folder: Path) -> list[str]:
    paths = [path for name in _SEARCH_PATHS for path in variables.get(name, "").split(os.pathsep)]
    return [os.path.normpath(folder / path) for path in paths]


def installed_as_links(home: Path, packages: Iterable[Path]) -> Iterator[str]:
    """The sources of the packages that `pip install -e` or `npm link` put in a folder of dependencies."""
    for file in home.glob("lib/*/site-packages/*.pth"):
        with suppress(OSError):  # Python passes over one that it cannot read, too
            yield from (line for line in os.fsdecode(file.read_bytes()).splitlines() if line.startswith("/"))
    linked = (Path(os.path.realpath(package)) for package in packages if package.is_symlink())
    yield from (str(source) for source in linked if "node_modules" not in source.parts)


def only_outside(places: Iterable[str], top: Path) -> list[Path]:
    """Those that exist. A folder that holds the project is no place of its own."""
    paths = map(Path, set(places))
    return [
        path for path in paths if not (path.is_relative_to(top) or top.is_relative_to(path)) and os.path.exists(path)
    ]
