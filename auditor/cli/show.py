import click

from auditor.cli.options import TASK_HELP, format_option, here, print_answer, screen, spec_option, verbose_option
from auditor.commands.show import show
from auditor.model.report import Overview
from auditor.render.command_results import render_shown
from auditor.render.json import render_json
from auditor.render.text import render_overview


@click.command("show", epilog=TASK_HELP)
@click.argument("task", required=False, metavar="[SPEC | TASK]")
@spec_option
@verbose_option
@format_option()
def command(task: str | None, spec: str | None, verbose: bool, format_name: str) -> None:
    """Say where each spec stands, or each task of one.

    With a TASK, lists its entries, and says how far each check has come. It runs nothing.
    """
    shown = show(task, spec=spec)
    if not isinstance(shown, Overview):
        print_answer(shown, format_name, lambda: render_shown(shown, *here()))
    elif format_name == "json":
        click.echo(render_json(shown))
    else:
        click.echo(render_overview(shown, screen(), verbose))
