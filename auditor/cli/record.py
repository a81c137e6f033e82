from typing import get_args

import click

from auditor.cli.options import TASK_HELP, format_option, here, now_option, print_answer, spec_option
from auditor.commands.record import record
from auditor.model.entry import Stage
from auditor.render.command_results import render_recorded


@click.command("record", epilog=TASK_HELP)
@click.argument("task")
@click.option("--done", is_flag=True, help="Claim that the task is done.")
@click.option(
    "--stage", type=click.Choice(get_args(Stage), case_sensitive=False), help="The stage that work has reached."
)
@click.option("--reopen", metavar="REASON", help="Void the closure and clear the box. The next agent is told why.")
@click.option(
    "--reply", type=click.Path(readable=False), metavar="FILE", help="The agent's reply. Only its hash is logged."
)
@spec_option
@format_option()
@now_option
def command(
    task: str,
    done: bool,
    stage: str | None,
    reopen: str | None,
    reply: str | None,
    spec: str | None,
    format_name: str,
    now: int | None,
) -> None:
    """Log a claim or a stage for a task, or reopen it."""
    recorded = record(task, done=done, stage=stage, reopen=reopen, reply=reply, spec=spec, now=now)
    print_answer(recorded, format_name, lambda: render_recorded(recorded, *here()))
