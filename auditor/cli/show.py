import click

from auditor.cli.options import TASK_HELP, format_option, here, print_answer, spec_option
from auditor.commands.show import show
from auditor.render.command_results import render_shown


@click.command("show", epilog=TASK_HELP)
@click.argument("task")
@spec_option
@format_option()
def command(task: str, spec: str | None, format_name: str) -> None:
    """List a task's entries, and say how far each check has come."""
    shown = show(task, spec=spec)
    print_answer(shown, format_name, lambda: render_shown(shown, *here()))
