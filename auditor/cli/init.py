import click

from auditor.api.init import init
from auditor.cli.options import format_option, print_answer
from auditor.render.answers import render_initialised


@click.command("init")
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@format_option()
def command(dry_run: bool, format_name: str) -> None:
    """Set a project up: a config for its tests, and logs that merge.

    The first run adopts today's ticks as legacy. Later runs leave the config alone.
    """
    done = init(dry_run=dry_run)
    print_answer(done, format_name, lambda: render_initialised(done))
