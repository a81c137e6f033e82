import click

from auditor.cli.options import files_by_name, format_option, print_answer
from auditor.cli.progress import shown_progress
from auditor.commands.compare import compare
from auditor.render.compare import comparison_markdown, comparison_text


@click.command("compare")
@click.argument("attempts", nargs=-1, required=True, metavar="ATTEMPT ATTEMPT...")
@click.option("--base", required=True, metavar="REF", help="The commit that every attempt started from.")
@click.option("--official", is_flag=True, help="Exit 1, with no scores, unless the result is official.")
@click.option("--bundle", "bundles", multiple=True, metavar="ATTEMPT=FILE", help="TOML that describes an attempt.")
@click.option("--key", metavar="FILE", help="Write which attempt has which label to FILE.")
@click.option("--review", metavar="DIR", help="Write each attempt's diff to DIR, for a blind reader.")
@format_option("markdown")
def command(
    attempts: tuple[str, ...],
    base: str,
    official: bool,
    bundles: tuple[str, ...],
    key: str | None,
    review: str | None,
    format_name: str,
) -> None:
    """Rank several attempts at one spec, blind.

    Each ATTEMPT is a branch, a tag or a commit. It runs in a scratch copy, with the base's tests and config, and its
    score is how many of those tests pass. Exits 1 when no attempt could be ranked.
    """
    files = files_by_name("--bundle", "ATTEMPT", bundles)
    with shown_progress() as progress:
        comparison = compare(
            *attempts, base=base, official=official, bundles=files, key=key, review=review, progress=progress
        )
    render = comparison_markdown if format_name == "markdown" else comparison_text
    print_answer(comparison, format_name, lambda: render(comparison))
