from pathlib import Path

from auditor.clients.install import hook_states
from auditor.clients.registry import CLIENTS
from auditor.commands.health.probes import MCP_FILE, probe_all
from auditor.judge.facts import Facts
from auditor.judge.rules.m10_plugin_readiness import readiness
from auditor.load.facts import gather_project
from auditor.load.report import report_on
from auditor.model.health import Probe
from auditor.model.limits import CONFIG_BYTES
from auditor.model.report import HealthReport
from auditor.read.clock import now_or
from auditor.read.commit import Commit
from auditor.read.files import Unreadable, decode, read_bytes
from auditor.read.project import Project, find_project


def _read_mcp_json(project: Project, policy: Commit | None) -> str | Unreadable:
    """A failure is handed on and not raised: it degrades the MCP plugins, and the others are still probed."""
    try:
        if policy and MCP_FILE in policy.files:
            return decode(policy.load(MCP_FILE, CONFIG_BYTES))
        return decode(read_bytes(project.root / MCP_FILE, CONFIG_BYTES))
    except Unreadable as error:
        return error


def probe_plugins(project: Project, policy: Commit | None = None) -> list[Probe]:
    """A server's definition is policy too, so it comes from the `policy` commit where that has one."""
    return probe_all(project.config.plugins, project.root, _read_mcp_json(project, policy))


def health_report(project: Project, facts: Facts) -> HealthReport:
    plugins = readiness(facts.probes, project.config.ready_g)
    hooks = hook_states(project.root)
    unreadable = tuple(agent for agent in CLIENTS if agent not in hooks)
    return HealthReport(**vars(report_on(project, facts)), plugins=plugins, hooks=hooks, unreadable_agents=unreadable)


def health(root: str | Path = ".", *, now: int | None = None) -> HealthReport:
    """Audit the project, and probe all its plugins at once."""
    project = find_project(root)
    facts = gather_project(project, now_or(now))
    return health_report(project, facts._replace(probes=probe_plugins(project)))
