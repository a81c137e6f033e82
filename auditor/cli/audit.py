import gc

import click

from auditor.cli.options import strict_option
from auditor.cli.reporting import OutputFile, publish, report_options
from auditor.commands.audit import run_audit
from auditor.model.report import Report


def _leave_to_the_system(report: Report) -> None:
    """Python would free a large report piece by piece as the process ends. It never frees a frozen cycle."""
    cycle: list[object] = [report]
    cycle.append(cycle)
    gc.freeze()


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
    is_text_only = format_name == "text" and not outputs
    # With --strict the exit code decides something, so it must not rest on a file that an agent can write unseen.
    report = run_audit(".", paths, now, use_cache=not strict, findings_only=is_text_only)
    publish(report, format_name, outputs, verbose)
    _leave_to_the_system(report)
    return report.exit_code(strict)
