import click

from auditor.clients.registry import CLIENTS, EVENTS
from auditor.hooks.main import run_hook


@click.command("hook")
@click.argument("event", type=click.Choice(list(EVENTS)))
@click.option("--agent", required=True, type=click.Choice(list(CLIENTS)), help="Whose config this call is from.")
def command(event: str, agent: str) -> None:
    """Answer an agent client's hook; `init --agent` sets it up.

    Reads the client's payload on stdin, prints one answer in that client's shape, and always exits 0.
    """
    run_hook([event, "--agent", agent])
