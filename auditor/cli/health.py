import click

from auditor.cli.options import strict_option
from auditor.cli.reporting import OutputFile, publish, report_options
from auditor.clients.install import unreadable_configs
from auditor.commands.health import health
from auditor.render.terminal import escape_controls


@click.command("health")
@strict_option
@report_options
def command(strict: bool, verbose: bool, format_name: str, outputs: tuple[OutputFile, ...], now: int | None) -> int:
    """Audit, probe every plugin, and say which hooks are live.

    WARN exits 0 and FAIL exits 1.
    """
    report = health(now=now)
    publish(report, format_name, outputs, verbose)
    for problem in unreadable_configs(report.root):
        click.echo(escape_controls(f"auditor: {problem}; so the state of its hooks is not known"), err=True)
    return report.exit_code(strict)
