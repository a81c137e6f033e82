import textwrap

import click

from auditor.cli.options import format_option
from auditor.errors import UsageError
from auditor.judge.rule import Rule
from auditor.judge.rulebook import RULES
from auditor.model.phrases import unknown
from auditor.render.json import dump

_IDS = [rule.id for rule in RULES]


def _complete(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [rule_id for rule_id in _IDS if rule_id.startswith(typed)]


def _find_rule(rule_id: str) -> Rule:
    wanted = rule_id.upper().replace("-", "")
    for rule in RULES:
        if rule.id.replace("-", "") == wanted:
            return rule
    raise UsageError(unknown("rule", rule_id, _IDS))


@click.command("explain")
@click.argument("rule_id", metavar="RULE", shell_complete=_complete)
@format_option()
def command(rule_id: str, format_name: str) -> None:
    """Say what a rule means and how to fix it."""
    rule = _find_rule(rule_id)
    if format_name == "json":
        about = {"rule": rule.id, "name": rule.name, "level": rule.level, "meaning": rule.meaning, "fix": rule.fix}
        click.echo(dump({"schema": 1, **about}))
    else:
        paragraphs = [f"{rule.id} {rule.name} ({rule.level.upper()})", rule.meaning, f"To fix: {rule.fix}"]
        click.echo("\n\n".join(textwrap.fill(paragraph, 88) for paragraph in paragraphs))
