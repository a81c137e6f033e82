"""Shows on a terminal that a slow check is still running, in one line that updates."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from auditor.act.runner import Progress
from auditor.act.turns import WAITING
from auditor.render.terminal import escape_controls


def _only_why_it_waits() -> Progress:
    """A pipe gets no progress. But a command that cannot start yet would look as if it hung, so it says so once."""
    unsaid = {WAITING}

    def say(activity: str, seconds: float) -> None:
        if activity in unsaid:
            unsaid.remove(activity)
            click.echo(f"auditor: {activity}", err=True)

    return say


@contextmanager
def shown_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield _only_why_it_waits()
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:

        def update(activity: str, seconds: float) -> None:
            status.update(Text(escape_controls(f"{activity} ({seconds:.0f} s)"), no_wrap=True, overflow="ellipsis"))

        yield update
