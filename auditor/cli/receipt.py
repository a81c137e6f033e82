from pathlib import Path
from typing import Any

import click

from auditor.cli.options import format_option, now_option, print_answer, spec_option
from auditor.commands.receipt import request_receipt, verify_receipt
from auditor.model.receipt import MAX_AGE_S
from auditor.render.proof import render_receipt, render_request

_FILE = click.Path(readable=False, path_type=Path)


@click.group("receipt")
def command() -> None:
    """Hold an AI reviewer to the data that it was sent."""


@command.command()
@click.argument("payload", type=_FILE)
@format_option()
def request(payload: Path, format_name: str) -> None:
    """Print what to send: the data, its checksum and the contract."""
    asked = request_receipt(payload)
    print_answer(asked, format_name, lambda: render_request(asked))


@command.command()
@click.argument("payload", type=_FILE)
@click.argument("reply", type=_FILE)
@click.option(
    "--max-age",
    "max_age_s",
    type=click.IntRange(0, 10**9),
    default=MAX_AGE_S,
    show_default=True,
    metavar="SECONDS",
    help="How old a cited observation may be.",
)
@click.option("--task", metavar="TASK", help="Log the result for this task.")
@spec_option
@format_option()
@now_option
def verify(format_name: str, **arguments: Any) -> int:
    """Check a reply. Exits 0 only for a valid go."""
    receipt = verify_receipt(**arguments)
    print_answer(receipt, format_name, lambda: render_receipt(receipt))
    return int(receipt.verdict != "verified")
