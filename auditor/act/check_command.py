"""Turns a check into the command that starts it, inside its sandbox and its confinement."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.model.config import REPORT_PLACEHOLDER, Check
from auditor.system.bubblewrap import NoSandbox, around_check
from auditor.system.confinement import mechanisms
from auditor.system.confinement.walls import Mechanism, Walls
from auditor.system.process import find_program, search_path_with

# Python trusts bytecode whose source has the same size and second, so it could run the code from before a quick edit.
_DEFAULT_ENV = {"PYTHONDONTWRITEBYTECODE": "1"}
_ROOT_OF_RUNNING_CHECK = "_AUDITOR_CHECK_ROOT"
OWN_REPORT = "junit.xml"


class Unstartable(Exception):
    """The message is a phrase that can follow "could not start:"."""


class InCopy(NamedTuple):
    """What differs for a run in a scratch copy."""

    lasting: Path  # a folder outside the copy that it may write to, even in a sandbox
    mechanism: Mechanism | None  # None runs it unconfined
    walls: Walls
    most_memory: int | None = None  # in bytes, where that is less than the machine allows


class Command(NamedTuple):
    name: str  # as the check spells its program
    program: str
    argv: Sequence[str]
    folder: Path
    env: Mapping[str, str]
    timeout_s: float


def is_inside_a_check_of(root: Path) -> bool:
    """Whether one of this project's checks started this process."""
    return os.environ.get(_ROOT_OF_RUNNING_CHECK) == os.path.realpath(root)


def _find_program(check: Check, folder: Path) -> str:
    name = check.run[0]
    program = find_program(name, folder, check.env)
    if program is None:
        why = "missing or not runnable" if "/" in name else "not on PATH"
        raise Unstartable(f'"{name}" is {why}; install it, or correct the check\'s `run` in the config')
    return program


def _as_if_activated(program: str, check: Check) -> dict[str, str]:
    """Tests that start the other programs of their virtual environment expect to find them on PATH."""
    programs = Path(program).parent
    if not (programs.parent / "pyvenv.cfg").is_file():
        return {}
    return {"PATH": search_path_with(str(programs), check.env)}


def _sandbox_prefix(
    check: Check, command: Sequence[str], root: Path, scratch: Path, hidden: Sequence[Path], in_copy: InCopy | None
) -> list[str]:
    if not check.sandbox:
        return []
    programs = [os.path.realpath(word) for word in command if os.path.isabs(word) and os.path.isfile(word)]
    named = [*programs, *command, *check.env.values(), *map(str, hidden)]
    masked = [] if check.hidden else list(hidden)
    try:
        return around_check(root, scratch, masked, check.cwd, named, [in_copy.lasting] if in_copy else [])
    except NoSandbox as error:
        raise Unstartable(f"it needs a sandbox, and {error}") from error


def _confinement_prefix(in_copy: InCopy | None, scratch: Path) -> list[str]:
    if in_copy is None or in_copy.mechanism is None:
        return []
    walls = in_copy.walls._replace(own=[*in_copy.walls.own, str(scratch)])
    try:
        return mechanisms.around(in_copy.mechanism, walls, scratch)
    except OSError as error:
        raise Unstartable(f"it could not be confined: {error.strerror}") from error


def command_for(check: Check, root: Path, scratch: Path, hidden: Sequence[Path], in_copy: InCopy | None) -> Command:
    folder = root / check.cwd

    def with_report_path(text: str) -> str:
        return REPORT_PLACEHOLDER.sub(lambda _: str(scratch / OWN_REPORT), text)

    program = _find_program(check, folder)
    arguments = map(with_report_path, check.run[1:])
    env = {**_DEFAULT_ENV, "PWD": str(folder), **_as_if_activated(program, check)}
    env.update((name, with_report_path(value)) for name, value in check.env.items())
    env[_ROOT_OF_RUNNING_CHECK] = os.path.realpath(root)
    argv = [*_confinement_prefix(in_copy, scratch), program, *arguments]
    argv = [*_sandbox_prefix(check, argv, root, scratch, hidden, in_copy), *argv]
    return Command(check.run[0], program, argv, folder, env, check.timeout_s)
