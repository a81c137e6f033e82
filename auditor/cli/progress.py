"""Shows on stderr that a slow check is still running."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from auditor.render.terminal import escape_controls

_PIPE_INTERVAL_S = 15


@contextmanager
def shown_progress() -> Iterator[Callable[[str, float], None]]:
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.text import Text

        with Console(stderr=True).status("") as status:

            def update(activity: str, seconds: float) -> None:
                status.update(Text(escape_controls(f"{activity} ({seconds:.0f} s)")))

            yield update
        return
    said: set[tuple[str, float]] = set()

    def say(activity: str, seconds: float) -> None:
        interval = seconds // _PIPE_INTERVAL_S
        if (activity, interval) in said:
            return
        said.add((activity, interval))
        line = f"auditor: {activity}"
        if interval > 0:
            line += f" ({seconds:.0f} s)"
        click.echo(escape_controls(line), err=True)

    yield say
