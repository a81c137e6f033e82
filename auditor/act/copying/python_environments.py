"""Helps Poetry, Pipenv and uv find the project's environment from a copy, and keeps them from changing it."""

import os
from pathlib import Path

from auditor.model.config import Check
from auditor.system.process import capture, environment, find_program, search_path_with

# These name an environment after the project's path. Each heeds VIRTUAL_ENV, and this is how to ask it for one.
_ASK_FOR_ENVIRONMENT = {"poetry": ("env", "info", "--path"), "pipenv": ("--venv",)}
_HOW_TO_INSTALL = {"poetry": "poetry install", "pipenv": "pipenv install --dev", "uv": "uv sync"}


def _manager_in(check: Check) -> str | None:
    """As the check spells it."""
    return next((word for word in check.run if os.path.basename(word) in _HOW_TO_INSTALL), None)


def _environment_of(manager: str, check: Check, folder: Path) -> str | None:
    if os.path.basename(manager) == "uv":
        name = environment(check.env).get("UV_PROJECT_ENVIRONMENT", ".venv")
        return next((str(home / name) for home in (folder, *folder.parents) if os.path.isdir(home / name)), None)
    program = find_program(manager, folder, check.env) or manager
    asked = capture([program, *_ASK_FOR_ENVIRONMENT[os.path.basename(manager)]], folder, check.env)
    path = os.fsdecode(asked.stdout).strip().rpartition("\n")[2]
    return path if asked.returncode == 0 and os.path.isdir(path) else None


def variables_for(check: Check, folder: Path, lasting: Path) -> dict[str, str]:
    """`folder` is where the check runs in the user's checkout. A confined run can write to `lasting`."""
    manager = _manager_in(check)
    if manager is None:
        return {}
    if os.path.basename(manager) == "uv":
        takes_packages_from_cache = any(word.startswith("--with") for word in check.run)
        return {} if takes_packages_from_cache else {"UV_CACHE_DIR": str(lasting / "uv")}  # it must write there
    path = _environment_of(manager, check, folder)
    if path is None:
        return {}
    return {"VIRTUAL_ENV": path, "PATH": search_path_with(f"{path}/bin", check.env)}


def missing_install(check: Check, folder: Path) -> str | None:
    """The command that makes the check's environment, if it has none yet."""
    manager = _manager_in(check)
    if manager is None or _environment_of(manager, check, folder):
        return None
    return _HOW_TO_INSTALL[os.path.basename(manager)]
