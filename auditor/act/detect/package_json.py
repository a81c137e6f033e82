"""What a folder's package.json says. One that cannot be read says nothing."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from auditor.act.detect.shape import table_at, text_of


def package_json(folder: Path) -> dict[str, Any]:
    with suppress(ValueError):
        return table_at(json.loads(text_of(folder / "package.json")))
    return {}


def scripts_of(folder: Path) -> dict[str, str]:
    return {name: str(script) for name, script in table_at(package_json(folder), "scripts").items()}


def dependencies_of(folder: Path, tables: tuple[str, ...] = ("dependencies", "devDependencies")) -> dict[str, str]:
    package = package_json(folder)
    return {name: str(version) for table in tables for name, version in table_at(package, table).items()}
