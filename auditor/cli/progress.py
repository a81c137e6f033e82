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
            yield lambda activity, seconds: status.update(Text(escape_controls(f"{activity} ({seconds:.0f} s)")))
        return
    said: set[tuple[str, float]] = set()

    def say(activity: str, seconds: float) -> None:
        if (moment := (activity, seconds // _PIPE_INTERVAL_S)) not in said:
            said.add(moment)
            click.echo(escape_controls(f"auditor: {activity}{f' ({seconds:.0f} s)' if moment[1] else ''}"), err=True)

    yield say
