import json
from pathlib import Path

from auditor.model.limits import CONFIG_BYTES
from auditor.read.files import Unreadable, decode, read_bytes


def package_scripts(folder: Path) -> dict[str, str]:
    """The scripts in a folder's package.json. One that cannot be read names no runner, so none is narrowed."""
    try:
        scripts = json.loads(decode(read_bytes(folder / "package.json", CONFIG_BYTES)))["scripts"]
        return {name: str(script) for name, script in scripts.items()}
    except (Unreadable, ValueError, LookupError, TypeError, AttributeError):
        return {}
