"""What a run in a copy meets besides the files that git lists. An earlier finding holds only while this is the same."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from auditor.act.copying import outside
from auditor.act.copying.ignored import CODE_ENDINGS
from auditor.model.config import Check
from auditor.read.listing import TOOL_FOLDERS
from auditor.system import cache
from auditor.system.confinement.walls import is_below
from auditor.system.process import environment, find_program

# A shell changes these from one command to the next, or each run gets its own.
_SHORT_LIVED_VARIABLES = {"_", "COLUMNS", "LINES", "OLDPWD", "PWD", "PYTEST_CURRENT_TEST", "SHLVL", "TMPDIR"}
# Ignored files that each run of the tests writes anew.
_OUTPUT_FOLDERS = {"coverage", "htmlcov"}
_OUTPUT_ENDINGS = (".coverage", ".log", "coverage.xml", "junit.xml")
_MOST_WATCHED_FILES = 50_000


def _stamps(paths: Iterable[str | Path]) -> Iterator[tuple[str, int, int]]:
    for path in sorted(set(map(str, paths))):
        with suppress(OSError):  # one that has gone shows by being absent
            status = os.stat(path)
            yield path, status.st_size, status.st_mtime_ns


def _files_at(places: Iterable[Path]) -> Iterator[str]:
    for place in places:
        if not place.is_dir():
            yield str(place)
        for folder, inner_folders, names in os.walk(place):
            inner_folders[:] = [name for name in inner_folders if name not in TOOL_FOLDERS]
            yield from (f"{folder}/{name}" for name in names)


def _installed_in(home: Path) -> list[Path]:
    """What an install changes: a Python package's record, or a package's own folder."""
    if home.name in ("node_modules", "vendor"):
        return [*home.glob("[!.@]*"), *home.glob("@*/*")]
    return list(home.glob("lib/*/site-packages/*.dist-info"))


def _homes_of_programs(check: Check, folder: Path) -> list[Path]:
    """A Python environment may lie outside the project."""
    programs = (find_program(name, folder, check.env) for name in (check.run[0], "python"))
    return [Path(program).parent.parent for program in programs if program]


def _is_output(path: str) -> bool:
    return path.endswith(_OUTPUT_ENDINGS) or not _OUTPUT_FOLDERS.isdisjoint(path.split("/"))


class ToWatch(NamedTuple):
    top: Path  # of the repository
    dependencies: Sequence[Path]  # the folders with installed packages
    ignored: Sequence[str]  # what a copy has of the ignored files, from `top`
    texts: Mapping[Path, bytes]  # the project's files that may name a place outside it
    may_write: Sequence[str]  # where tests put their output


def _data_files(check: Check, folder: Path, to_watch: ToWatch) -> Iterator[str]:
    places = list(outside.named_in(os.fsencode(" ".join([*check.run, *check.env.values()])), [folder]))
    for file, text in to_watch.texts.items():
        places += outside.named_in(text, [file.parent, folder])
    ignored = [to_watch.top / path for path in to_watch.ignored if not _is_output(path)]
    files = _files_at([*outside.only_outside(places, to_watch.top), *ignored])
    return (file for file in files if not is_below(file, to_watch.may_write))


def digest_of_conditions(check: Check, folder: Path, to_watch: ToWatch) -> str | None:
    """The check runs in `folder`. None means that there is too much to watch."""
    variables = environment(check.env)
    packages = []
    libraries = outside.on_search_paths(variables, folder)
    for home in [*to_watch.dependencies, *_homes_of_programs(check, folder)]:
        installed = _installed_in(home)
        packages += installed
        libraries += outside.installed_as_links(home, installed)
    library_files = _files_at(outside.only_outside(libraries, to_watch.top))
    code = (file for file in library_files if file.endswith(CODE_ENDINGS))
    files = list(islice(chain(code, _data_files(check, folder, to_watch)), _MOST_WATCHED_FILES + 1))
    if len(files) > _MOST_WATCHED_FILES:
        return None
    own_code = Path(__file__).parents[2].rglob("*.py")  # another version may take code out in another way
    lasting_variables = sorted(pair for pair in variables.items() if pair[0] not in _SHORT_LIVED_VARIABLES)
    return cache.key(check, lasting_variables, list(_stamps([*packages, *files, *own_code])))
