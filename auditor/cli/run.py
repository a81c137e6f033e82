import click

from auditor.cli.options import TASK_HELP, format_option, now_option, print_answer, spec_option
from auditor.cli.progress import shown_progress
from auditor.commands.run import run
from auditor.render.command_results import render_run


@click.command("run", epilog=TASK_HELP)
@click.argument("check")
@click.option("--task", metavar="TASK", help="The task that the run is for.")
@spec_option
@format_option()
@now_option
def command(check: str, task: str | None, spec: str | None, format_name: str, now: int | None) -> int:
    """Run one check from the config, and log the run.

    Exits 0 only for a pass. The check takes no arguments from you.
    """
    with shown_progress() as progress:
        done = run(check, task=task, spec=spec, now=now, progress=progress)
    print_answer(done, format_name, lambda: render_run(done))
    return int(done.verdict != "verified")
