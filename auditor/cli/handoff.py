import click

from auditor.cli.options import TASK_HELP, format_option, here, now_option, print_answer, spec_option
from auditor.commands.handoff import handoff
from auditor.render.command_results import render_handoff


@click.command("handoff", epilog=TASK_HELP)
@click.argument("task")
@click.option(
    "--pointer",
    "pointers",
    multiple=True,
    type=click.Path(readable=False),
    metavar="PATH",
    help="A file, or file:line, to pass on. May be repeated.",
)
@click.option("--query", metavar="TEXT", help="With no pointer, search the spec's documents for this.")
@click.option("--note", metavar="TEXT", help="What is left to do. It stands until another note replaces it.")
@spec_option
@format_option()
@now_option
def command(
    task: str,
    pointers: tuple[str, ...],
    query: str | None,
    note: str | None,
    spec: str | None,
    format_name: str,
    now: int | None,
) -> None:
    """Pass a task on, with pointers and what is still owed."""
    passed = handoff(task, pointers=pointers, query=query, note=note, spec=spec, now=now)
    print_answer(passed, format_name, lambda: render_handoff(passed, *here()))
