"""Options and output that several commands share."""

import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from auditor.errors import UsageError
from auditor.read.clock import parse_time
from auditor.read.project import find_project
from auditor.render.terminal import Screen

TASK_HELP = "TASK is SPEC:ID, or the bare ID where only one spec has it."

_Function = TypeVar("_Function", bound=Callable[..., Any])


def format_option(*more: str) -> Callable[[_Function], _Function]:
    choice = click.Choice(["text", "json", *more], case_sensitive=False)
    return click.option("--format", "format_name", type=choice, default="text", help="How to print the report.")


now_option = click.option(
    "--now", type=parse_time, metavar="TS", help="The time to use: epoch ms, epoch seconds, or ISO 8601 with a zone."
)
spec_option = click.option("--spec", metavar="SPEC", help="The spec, by path or folder name, where that is ambiguous.")
verbose_option = click.option("-v", "--verbose", is_flag=True, help="Show every row and finding; fold nothing.")
unconfined_option = click.option(
    "--unconfined", is_flag=True, help="Run altered code with all your rights. It can then damage your files and data."
)
strict_option = click.option("--strict", is_flag=True, help="Exit 1 on any result that is not verified.")


def _one_reply(context: click.Context, option: click.Parameter, files: tuple[str, ...]) -> str | None:
    """Left to itself, click would keep the last, and lose the doubts of the others."""
    if len(files) > 1:
        raise UsageError('--review takes one reply; join the "tasks" of several into one')
    return files[0] if files else None


review_option = click.option(
    "--review", metavar="FILE", multiple=True, callback=_one_reply, help="A second reader's reply to --format brief."
)


def files_by_name(flag: str, noun: str, values: Iterable[str], if_repeated: str = "give it once") -> dict[str, str]:
    """Reads the values of a flag that takes NOUN=FILE and may be repeated."""
    files = {}
    for value in values:
        name, _, file = value.partition("=")
        if not name or not file:
            raise UsageError(f'{flag} takes {noun}=FILE, and was given "{value}"')
        if name in files:
            raise UsageError(f'{flag} names {noun.lower()} "{name}" twice; {if_repeated}')
        files[name] = file
    return files


def screen() -> Screen:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Screen(Path.cwd(), colour)


def here() -> tuple[Path, Screen]:
    """The project's root and the screen, which together turn a path into one that the terminal can open."""
    return find_project(".").root, screen()


def print_answer(answer: Any, format_name: str, as_text: Callable[[], str]) -> None:
    if format_name == "json":
        from auditor.render.json import dump  # text need not load it

        click.echo(dump({"schema": 1, **vars(answer)}))
    else:
        click.echo(as_text())
