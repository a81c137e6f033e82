import click

from auditor.cli.options import strict_option
from auditor.cli.reporting import OutputFile, publish, report_options
from auditor.commands.audit import audit


@click.command("audit")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@strict_option
@report_options
def command(
    paths: tuple[str, ...],
    strict: bool,
    verbose: bool,
    format_name: str,
    outputs: tuple[OutputFile, ...],
    now: int | None,
) -> int:
    """Show which tasks were marked done without being closed.

    Reads every task list in the project, or those in each PATH, and runs nothing. WARN exits 0 and FAIL exits 1.
    """
    report = audit(paths=paths, now=now)
    publish(report, format_name, outputs, verbose)
    return report.exit_code(strict)
