import click

from auditor.cli.options import format_option, here, print_answer
from auditor.clients.registry import CLIENTS
from auditor.commands.init import init, remove_hooks
from auditor.render.command_results import render_initialised


@click.command("init")
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(list(CLIENTS), case_sensitive=False),
    help="Add hooks to this client's project config. May be repeated.",
)
@click.option("--undo", is_flag=True, help="Take the hooks of each --agent out again, and do nothing else.")
@click.option("--dry-run", is_flag=True, help="Show the diff, and change nothing.")
@format_option()
def command(agents: tuple[str, ...], undo: bool, dry_run: bool, format_name: str) -> None:
    """Set a project up: a config for its tests, and agent hooks.

    The first run adopts today's ticks as legacy. Later runs leave the config alone.
    """
    distinct_agents = list(dict.fromkeys(agents))
    if undo:
        done = remove_hooks(agents=distinct_agents, dry_run=dry_run)
    else:
        done = init(agents=distinct_agents, dry_run=dry_run)
    print_answer(done, format_name, lambda: render_initialised(done, *here()))
