import click

from auditor.cli.options import format_option, print_answer
from auditor.commands.selftest import selftest
from auditor.render.proof import render_calibration


@click.command("selftest")
@format_option()
def command(format_name: str) -> int:
    """Show that each rule catches a planted fault on this machine."""
    calibration = selftest()
    print_answer(calibration, format_name, lambda: render_calibration(calibration))
    return int(not calibration.ok)
