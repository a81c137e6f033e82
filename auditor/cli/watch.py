import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, suppress

import click

from auditor.cli.options import format_option, now_option, screen, verbose_option
from auditor.model.report import Report
from auditor.read.project import find_project
from auditor.render.fold import is_echo, with_usable_fix
from auditor.render.json import dump, result_json
from auditor.render.live import live_lines
from auditor.render.terminal import COLUMNS, escape_controls
from auditor.render.text import result_line
from auditor.watching.loop import follow
from auditor.watching.state import FindingChange, WatchState, finding_key


def _notify(message: str) -> None:
    click.echo(escape_controls(f"auditor: {message}"), file=sys.stderr)


def _change_line(change: FindingChange, state: WatchState) -> str:
    result = change.result
    if change.kind == "cleared":
        place = screen().place(state.project.root, result.path, result.line)
        return f"cleared {result.rule} {place}  {escape_controls(result.task or result.message)}"
    line = result_line(result, state.project.root, screen())
    if fix := with_usable_fix(result, has_config=state.project.config_file is not None).fix:
        line += f"  fix: {escape_controls(fix)}"
    return line


def _without_echoes(changes: list[FindingChange], hidden: set[object]) -> Iterator[FindingChange]:
    """`hidden` remembers the findings that were left out, so that their clearing is left out too."""
    silent = {(change.result.path, change.result.task) for change in changes if change.result.rule == "A-1"}
    for change in changes:
        key = finding_key(change.result)
        was_hidden = key in hidden
        hidden.discard(key)
        if change.kind == "cleared":
            if not was_hidden:
                yield change
        elif is_echo(change.result, silent):
            hidden.add(key)
        else:
            yield change


def _print_lines(state: WatchState, poll: bool, now: int | None, as_json: bool) -> None:
    hidden: set[object] = set()
    with closing(follow(state, poll, now, _notify)) as updates:
        for number, (_, changes) in enumerate(updates):
            if as_json:
                for change in changes:
                    click.echo(dump({**result_json(change.result), "change": change.kind}))
            else:
                for change in _without_echoes(changes, hidden):
                    click.echo(_change_line(change, state))
            if number == 0:
                _notify(f"watching {state.project.root}")


def _draw_live(state: WatchState, poll: bool, now: int | None, verbose: bool) -> None:
    from rich.console import Console
    from rich.live import Live
    from rich.text import Text

    console = Console()
    report: Report | None = None

    def draw() -> None:
        if report:
            window = screen()._replace(columns=min(console.width, COLUMNS))
            lines = live_lines(report, window, verbose, console.height - 1)  # the cursor needs a line
            live.update(Text.from_ansi("\n".join(lines), no_wrap=True, overflow="ellipsis"), refresh=True)

    def draw_anew(*_: object) -> None:
        console.clear()  # the terminal has broken the old lines anew, so they cannot be counted and erased
        draw()

    with Live(console=console, auto_refresh=False) as live, closing(follow(state, poll, now, _notify)) as updates:
        if sys.platform != "win32":
            signal.signal(signal.SIGWINCH, draw_anew)
        for moment, _ in updates:
            report = state.report(moment)
            draw()


@click.command("watch")
@click.option("--poll", is_flag=True, help="Poll for changes, as a network share or a container mount may need.")
@verbose_option
@format_option()
@now_option
def command(poll: bool, verbose: bool, format_name: str, now: int | None) -> None:
    """Audit again on each change, and when a task goes stale.

    A live view on a terminal. Otherwise, a line for each finding as it appears, changes or clears.
    """
    gc.enable()  # unlike the other commands, this one lives long
    state = WatchState(find_project("."))
    with suppress(KeyboardInterrupt):
        if format_name == "text" and sys.stdout.isatty():
            _draw_live(state, poll, now, verbose)
        else:
            _print_lines(state, poll, now, as_json=format_name == "json")
