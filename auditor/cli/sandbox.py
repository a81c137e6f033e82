from pathlib import Path

import click

from auditor.commands.sandbox import agent_bwrap_args
from auditor.errors import Refused, UsageError
from auditor.read.hidden import hiding_warnings
from auditor.read.project import find_project
from auditor.render.terminal import escape_controls
from auditor.system.bubblewrap import NoSandbox
from auditor.system.process import become, find_program, refuse_on_windows


@click.command("sandbox", context_settings={"allow_interspersed_args": False})
@click.argument("argv", nargs=-1, required=True, metavar="-- COMMAND...")
def command(argv: tuple[str, ...]) -> None:
    """Start an agent, with hidden folders and sealed files walled off.

    Masks `[seal] hidden`, and makes the config and the files under `[seal] paths` read-only. Needs bubblewrap, and
    never runs the command without it. Exits as the command does.

    The command shares your terminal, and can type into it unless the kernel has TIOCSTI switched off:
    `sysctl dev.tty.legacy_tiocsti=0`.
    """
    refuse_on_windows()
    if not find_program(argv[0], Path.cwd()):
        raise UsageError(f'"{argv[0]}" is not on PATH, or not runnable')
    project = find_project(".")
    for warning in hiding_warnings(project):
        click.echo(escape_controls(f"auditor: {warning}"), err=True)
    try:
        bwrap_args = agent_bwrap_args(project)
    except NoSandbox as error:
        raise Refused(f"could not check (not_applicable): {error}, so the command was not started") from error
    become(bwrap_args, argv)
