"""Changes a check so that nothing in it, or in its environment, leads back to the user's checkout."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from auditor.act.test_runners.shape import with_first_in_variable
from auditor.model.config import Check
from auditor.system.process import environment

_NO_INSTALLS = {
    # Each would point the user's installed packages at a copy that is about to go.
    "UV_NO_SYNC": "1",
    "pnpm_config_verify_deps_before_run": "false",
    "POETRY_VIRTUALENVS_CREATE": "false",
    "npm_config_yes": "false",  # or npx would fetch a program that is missing
    "npm_config_logs_max": "0",
    "npm_config_update_notifier": "false",
}


def with_python_aimed(check: Check, checkout: Path, copy: Path, site: Path) -> Check:
    """An editable install points at the checkout. `site` is a folder for the module that sends it to the copy."""
    if not site.exists():
        site.mkdir()
        shutil.copy(Path(__file__).with_name("copy_site.py"), site / "sitecustomize.py")
    check = check._replace(env={**check.env, "AUDITOR_CHECKOUT": str(checkout), "AUDITOR_COPY": str(copy)})
    return with_first_in_variable(check, "PYTHONPATH", str(site), os.pathsep)


def aimed_at(check: Check, top: Path, copy: Path, is_dependency: Callable[[str], bool], site: Path) -> Check:
    # In `redis://app`, the project at /app is not meant.
    path_in_checkout = re.compile(rf"(?<![\w.-])(?<!:/){re.escape(str(top))}(?:/([^:,;\s'\"]*)|(?=[:,;'\"]|$))")

    def moved_path(path: re.Match[str]) -> str:
        below = path[1] or ""
        return path[0] if is_dependency(below) else f"{copy}{path[0].removeprefix(str(top))}"

    def moved(text: str) -> str:
        return path_in_checkout.sub(moved_path, text)

    env = {}
    for name, value in environment(check.env).items():
        if name in check.env or (moved(value) != value and name != "PWD"):  # each run gets its own PWD
            env[name] = moved(value)
    check = check._replace(run=[moved(word) for word in check.run], env={**env, **_NO_INSTALLS})
    return with_python_aimed(check, top, copy, site)
