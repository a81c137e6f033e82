import click

from auditor.cli.options import files_by_name, review_option, unconfined_option
from auditor.cli.progress import shown_progress
from auditor.cli.reporting import OutputFile, proof_report_options, publish, publishing_if_interrupted
from auditor.commands.gate import gate


@click.command("gate")
@click.option(
    "--base", metavar="REF", help="Judge the change since the merge base with REF, by the rules that REF has."
)
@click.option("--soft", is_flag=True, help="Block only on FAIL; WARN is still printed.")
@click.option("--no-replay", is_flag=True, help="Trust the log, and run no check.")
@click.option(
    "--complete",
    multiple=True,
    metavar="SPEC",
    help="Can SPEC ship? Block on its open tasks, prove all its ticks, and list its requirements.",
)
@click.option(
    "--junit",
    multiple=True,
    metavar="CHECK=FILE",
    help="Take a report that this job has just made, and do not run CHECK.",
)
@review_option
@unconfined_option
@proof_report_options
def command(
    base: str | None,
    soft: bool,
    no_replay: bool,
    complete: tuple[str, ...],
    junit: tuple[str, ...],
    review: str | None,
    unconfined: bool,
    verbose: bool,
    format_name: str,
    outputs: tuple[OutputFile, ...],
    now: int | None,
) -> int:
    """Run the checks again, and decide: pass or block.

    Applies every rule and probes every plugin. Exits 1 to block.
    """
    reports = files_by_name("--junit", "CHECK", junit, if_repeated="for several files, give a glob in quotes")
    with publishing_if_interrupted(format_name, outputs, verbose), shown_progress() as progress:
        report = gate(
            base=base,
            soft=soft,
            replay=not no_replay,
            complete=complete,
            junit=reports,
            unconfined=unconfined,
            review=review,
            now=now,
            progress=progress,
        )
    publish(report, format_name, outputs, verbose)
    return report.exit_code()
