import click

from auditor.api.audit import audit
from auditor.cli.options import format_option, now_option, screen, strict_option, verbose_option
from auditor.render.json import dump, report_json
from auditor.render.text import render_text


@click.command("audit")
@click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]...")
@strict_option
@verbose_option
@format_option()
@now_option
def command(paths: tuple[str, ...], strict: bool, verbose: bool, format_name: str, now: int | None) -> int:
    """Show which tasks were marked done without being closed.

    Reads every task list in the project, or those in each PATH. Runs nothing and writes nothing.
    WARN exits 0 and FAIL exits 1.
    """
    report = audit(paths=paths, now=now)
    click.echo(dump(report_json(report)) if format_name == "json" else render_text(report, screen(), verbose))
    return report.exit_code(strict)
