from typing import Any

import click

from auditor.cli.options import TASK_HELP, format_option, now_option, print_answer, spec_option, unconfined_option
from auditor.cli.progress import shown_progress
from auditor.commands.repro import repro
from auditor.render.proof import render_reproduced


@click.command("repro", epilog=TASK_HELP)
@click.argument("check")
@click.option("--before", required=True, metavar="REF", help="A commit that has the bug.")
@click.option("--after", metavar="REF", help="A commit that has the fix. By default, the work tree.")
@click.option("--expect", required=True, metavar="TEXT", help="Text that the failure must hold.")
@click.option(
    "--with",
    "overlay",
    multiple=True,
    type=click.Path(readable=False),
    metavar="PATH",
    help="A file or folder to lay over both sides, such as the new test. May be repeated.",
)
@click.option("--task", metavar="TASK", help="Log the result for this task.")
@spec_option
@unconfined_option
@format_option()
@now_option
def command(format_name: str, **arguments: Any) -> int:
    """Prove a fix: the check fails before it, and passes after.

    Both sides run confined, in temporary copies. Exits 0 only for verified.
    """
    with shown_progress() as progress:
        done = repro(**arguments, progress=progress)
    print_answer(done, format_name, lambda: render_reproduced(done))
    return int(done.verdict != "verified")
