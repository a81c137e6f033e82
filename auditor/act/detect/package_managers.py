"""Which of npm, pnpm and yarn runs a package's scripts, and how to keep it from installing anything."""

import re
from collections.abc import Iterator
from pathlib import Path

from auditor.act.detect.package_json import package_json
from auditor.act.detect.shape import table_at, up_to_root
from auditor.model.config import Check
from auditor.system.process import find_program

PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")
# What an install left says more than a lock file, since many projects have a stale one beside the true one.
_SIGNS = {
    "node_modules/.modules.yaml": "pnpm",
    "node_modules/.yarn-integrity": "yarn",
    "node_modules/.yarn-state.yml": "yarn",
    ".pnp.cjs": "yarn",
    "node_modules/.package-lock.json": "npm",
    "pnpm-lock.yaml": "pnpm",
    "pnpm-workspace.yaml": "pnpm",
    "yarn.lock": "yarn",
    "package-lock.json": "npm",
}


def _demanded_in(folder: Path) -> list[str]:
    """`devEngines` holds one manager or a list of them."""
    demanded = table_at(package_json(folder), "devEngines").get("packageManager")
    return [str(table_at(one).get("name")) for one in (demanded if isinstance(demanded, list) else [demanded]) if one]


def _named_in(folder: Path) -> Iterator[str]:
    yield str(package_json(folder).get("packageManager", "")).partition("@")[0]
    yield from _demanded_in(folder)
    yield from (manager for sign, manager in _SIGNS.items() if (folder / sign).exists())


def manager_of(folder: Path, root: Path) -> str:
    """The project's own. Where that is not installed, npm stands in, if it can."""
    homes = up_to_root(folder, root)
    own = next((name for home in homes for name in _named_in(home) if name in PACKAGE_MANAGERS), "npm")
    npm_cannot = any(_demanded_in(home) or (home / ".pnp.cjs").exists() for home in homes)
    return own if npm_cannot or find_program(own, folder) else "npm"


def script_check(manager: str, name: str, script: str, flags: list[str]) -> Check:
    """Runs a script, with the flags after its last command."""
    if manager == "npm":
        start = ["npm", "test"] if name == "test" else ["npm", "run", name]
        run = [*start, "--", *flags] if flags else start
    else:  # without `run`, they would take some flags for their own
        run = [manager, "run", name, *flags]
    env = {}
    if manager == "pnpm":  # it installs before each script, if it thinks that node_modules is out of date
        env["pnpm_config_verify_deps_before_run"] = "false"
    if re.search(r"\bnpx\b", script):  # with no terminal, it fetches a missing program unasked
        env["npm_config_yes"] = "false"
    return Check(run, env=env)
