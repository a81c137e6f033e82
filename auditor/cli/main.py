"""The `auditor` command: finds the subcommand, and turns every way of ending into an exit code."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from auditor import __version__
from auditor.errors import Refused, UsageError
from auditor.model.phrases import near_miss
from auditor.render.terminal import escape_controls
from auditor.system.signals import interrupt_on_signals

# Each name is a module of this package with a `command`, loaded only when it is asked for.
COMMANDS = {
    "Start here": ["prove", "audit", "init", "finish", "gate"],
    "To see where things stand": ["show", "watch", "health", "explain", "schema"],
    "For agents": ["preflight", "handoff", "record", "run", "hook"],
    "For proof that is hard to fake": ["seal", "repro", "receipt", "sandbox", "compare", "selftest"],
}
_NAMES = [name for names in COMMANDS.values() for name in names]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return _NAMES

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in _NAMES:
            ctx.fail(f'unknown command "{cmd_name}"{near_miss(cmd_name, _NAMES)}')
        command: click.Command = import_module(f"auditor.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for audience, names in COMMANDS.items():
            rows = []
            for name in names:
                summary = self.get_command(ctx, name).get_short_help_str(70)
                rows.append((f"{name:<9}", summary))
            with formatter.section(audience):
                formatter.write_dl(rows)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Exit codes: 0 fine; 1 findings, or refused; 2 bad usage or config; 3 a bug in the auditor.",
)
@click.option(
    "-C", "folder", type=click.Path(exists=True, file_okay=False, path_type=Path), metavar="DIR", help="Start in DIR."
)
@click.version_option(__version__, message="auditor %(version)s")
def auditor(folder: Path | None) -> None:
    """Decide, with no model, whether evidence backs the ticks in a task list."""
    if folder:
        os.chdir(folder)


def _complain(message: str) -> None:
    for line in f"auditor: {message}".split("\n"):
        with suppress(OSError):  # the terminal or the pipe has gone
            click.echo(escape_controls(line), err=True)


def _run() -> int:
    try:
        return int(auditor.main(prog_name="auditor", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return 2
    except UsageError as error:
        _complain(str(error))
        return 2
    except Refused as error:
        _complain(str(error))
        return 1
    except click.Abort:
        return 130
    except OSError as error:
        if error.filename:
            _complain(f"{error.filename}: {error.strerror}")
        else:
            _complain(str(error.strerror or error))
        return 1
    except Exception as error:
        if os.environ.get("AUDITOR_DEBUG"):
            raise
        _complain(f"this is a bug in the auditor: {error!r}. Set AUDITOR_DEBUG=1 to see where.")
        return 3


def _replace_closed_streams() -> None:
    """Python gives None for a stream that was closed at the start, as by `>&-`."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115


def run_command() -> int:
    interrupt_on_signals()
    _replace_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return _run()
