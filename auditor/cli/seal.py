import click

from auditor.cli.options import format_option, now_option, print_answer, spec_option
from auditor.cli.progress import shown_progress
from auditor.commands.seal import seal
from auditor.render.proof import render_sealed


@click.command("seal")
@spec_option
@click.option("--reason", metavar="TEXT", help="Why the spec is sealed again. Reports show it.")
@format_option()
@now_option
def command(spec: str | None, reason: str | None, format_name: str, now: int | None) -> None:
    """Freeze a spec's tasks, checks and tests until it is closed.

    Logs their hashes, and runs the required checks once to name the tests under `[seal] paths`.
    """
    with shown_progress() as progress:
        sealed = seal(spec, reason=reason, now=now, progress=progress)
    print_answer(sealed, format_name, lambda: render_sealed(sealed))
