import json
from typing import Any

import click

from auditor.model.log_format import LogLine
from auditor.render.compare import CompareJson
from auditor.render.json_shapes import AuditJson, GateJson, HealthJson, ProveJson

SHAPES: dict[str, Any] = {
    "log": LogLine,
    "report": AuditJson,
    "health": HealthJson,
    "gate": GateJson,
    "prove": ProveJson,
    "compare": CompareJson,
}


@click.command("schema")
@click.argument("name", type=click.Choice(list(SHAPES)))
def command(name: str) -> None:
    """Print the JSON Schema of a log line or of a report."""
    from pydantic import TypeAdapter

    schema = TypeAdapter(SHAPES[name]).json_schema()
    click.echo(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=1))
