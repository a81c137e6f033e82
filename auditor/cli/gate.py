import click

from auditor.cli.progress import shown_progress
from auditor.cli.reporting import OutputFile, publish, report_options
from auditor.commands.gate import gate


@click.command("gate")
@click.option(
    "--base", metavar="REF", help="Judge the change since the merge base with REF, by the rules that REF has."
)
@click.option("--soft", is_flag=True, help="Block only on FAIL; WARN is still printed.")
@click.option("--no-replay", is_flag=True, help="Trust the log, and run no check.")
@click.option(
    "--complete", multiple=True, metavar="SPEC", help="Also block while SPEC has an open task that is not optional."
)
@report_options
def command(
    base: str | None,
    soft: bool,
    no_replay: bool,
    complete: tuple[str, ...],
    verbose: bool,
    format_name: str,
    outputs: tuple[OutputFile, ...],
    now: int | None,
) -> int:
    """Run the checks again, and decide: pass or block.

    Applies every rule and probes every plugin. Exits 1 to block.
    """
    with shown_progress() as progress:
        report = gate(base=base, soft=soft, replay=not no_replay, complete=complete, now=now, progress=progress)
    publish(report, format_name, outputs, verbose)
    return report.exit_code()
