import click

from auditor.cli.options import TASK_HELP, review_option, unconfined_option
from auditor.cli.progress import shown_progress
from auditor.cli.reporting import OutputFile, proof_report_options, publish, publishing_if_interrupted
from auditor.commands.prove import prove


@click.command("prove", epilog=TASK_HELP)
@click.argument("tasks", nargs=-1, metavar="[TASK]...")
@click.option("--base", metavar="REF", help="Start from the merge base with REF, not with the default branch.")
@click.option("--spec", metavar="SPEC", help="The spec of each TASK. With no TASK, examine only this spec.")
@click.option(
    "--all-ticks", is_flag=True, help="Examine old ticks too, from just before their list was first committed."
)
@click.option("--no-run", is_flag=True, help="Only read: show each task's code and tests, and start no check.")
@click.option(
    "--keep",
    metavar="DIR",
    help="Use no earlier proof, and save the report, each knock-out's diff and each run's output there.",
)
@review_option
@unconfined_option
@proof_report_options
def command(
    tasks: tuple[str, ...],
    base: str | None,
    spec: str | None,
    all_ticks: bool,
    no_run: bool,
    keep: str | None,
    review: str | None,
    unconfined: bool,
    verbose: bool,
    format_name: str,
    outputs: tuple[OutputFile, ...],
    now: int | None,
) -> int:
    """Take each task's change out, and see whether a test fails.

    With no TASK, examines every task that is newly ticked since the base. It works in a confined scratch copy, and
    needs no config and no log. Exits 1 when a task would block, or the tests fail with nothing taken out. With -v, it
    shows each link between a task and its work, with the rule that made it.
    """
    with publishing_if_interrupted(format_name, outputs, verbose), shown_progress() as progress:
        report = prove(
            *tasks,
            base=base,
            spec=spec,
            all_ticks=all_ticks,
            no_run=no_run,
            unconfined=unconfined,
            keep=keep,
            review=review,
            now=now,
            progress=progress,
        )
    publish(report, format_name, outputs, verbose)
    return report.exit_code()
