"""What a run in a copy meets besides the files that git lists. An earlier finding holds only while this is the same."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from auditor.model.config import Check
from auditor.system import cache
from auditor.system.process import environment, find_program

# A shell changes these from one command to the next, or each run gets its own.
_PASSING_VARIABLES = {"_", "COLUMNS", "LINES", "OLDPWD", "PWD", "PYTEST_CURRENT_TEST", "SHLVL", "TMPDIR"}
# Ignored files that each run of the tests writes anew.
_OUTPUT_FOLDERS = {"coverage", "htmlcov"}
_OUTPUT_ENDINGS = (".coverage", ".log", "coverage.xml", "junit.xml")


def _stamps(paths: Iterable[Path]) -> Iterator[tuple[str, int, int]]:
    for path in sorted(set(paths)):
        with suppress(OSError):  # one that has gone shows by being absent
            status = path.stat()
            yield str(path), status.st_size, status.st_mtime_ns


def _installed_in(folder: Path) -> Iterator[Path]:
    """What an install changes: a Python package's record, or a package's own folder."""
    yield from folder.glob("lib/*/site-packages/*.dist-info")
    if folder.name in ("node_modules", "vendor"):
        yield from folder.glob("[!.@]*")
        yield from folder.glob("@*/*")


def _homes_of_programs(check: Check, folder: Path) -> list[Path]:
    """A Python environment may lie outside the project."""
    programs = (find_program(name, folder, check.env) for name in (check.run[0], "python"))
    return [Path(program).parent.parent for program in programs if program]


def _is_output(path: str) -> bool:
    return path.endswith(_OUTPUT_ENDINGS) or not _OUTPUT_FOLDERS.isdisjoint(path.split("/"))


def digest_of_conditions(
    check: Check, folder: Path, top: Path, dependencies: Iterable[str], ignored: Iterable[str]
) -> str:
    """The check runs in `folder`. The folders of dependencies and the ignored files are spelt from `top`."""
    variables = environment(check.env)
    lasting_variables = sorted(pair for pair in variables.items() if pair[0] not in _PASSING_VARIABLES)
    homes = [*(top / path for path in dependencies), *_homes_of_programs(check, folder)]
    packages = [package for home in homes for package in _installed_in(home)]
    ignored_files = [top / path for path in ignored if not _is_output(path)]
    own_code = Path(__file__).parents[2].rglob("*.py")  # another version may take code out in another way
    return cache.key(check, lasting_variables, list(_stamps([*packages, *ignored_files, *own_code])))
