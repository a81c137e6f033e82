import click

from auditor.cli.options import format_option, now_option, print_answer
from auditor.commands.preflight import preflight
from auditor.render.preflight import render_preflight


@click.command("preflight")
@click.option("--spec", metavar="SPEC", help="Report on this spec alone.")
@format_option()
@now_option
def command(spec: str | None, format_name: str, now: int | None) -> int:
    """Report where work stands, and whether it may start.

    Runs nothing from the project and writes nothing. Exits 1, with every reason, when work may not start.
    """
    report = preflight(spec=spec, now=now)
    print_answer(report, format_name, lambda: render_preflight(report))
    return int(not report.ok)
