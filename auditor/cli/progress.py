"""Shows on a terminal that a slow check is still running, in one line that updates. A pipe gets nothing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from auditor.act.runner import Progress
from auditor.render.terminal import escape_controls


@contextmanager
def shown_progress() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status("") as status:

        def update(activity: str, seconds: float) -> None:
            status.update(Text(escape_controls(f"{activity} ({seconds:.0f} s)"), no_wrap=True, overflow="ellipsis"))

        yield update
