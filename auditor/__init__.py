"""Decides, with no model, whether evidence backs the boxes that a coding agent ticked."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from auditor.commands.audit import audit
    from auditor.commands.brief import brief
    from auditor.commands.compare import compare
    from auditor.commands.finish import finish
    from auditor.commands.gate import gate
    from auditor.commands.handoff import handoff
    from auditor.commands.health import health
    from auditor.commands.preflight import preflight
    from auditor.commands.prove import prove
    from auditor.commands.record import record
    from auditor.commands.run import run
    from auditor.commands.show import show
    from auditor.errors import Refused, UsageError
    from auditor.model.command_results import CheckRun, Finished, Handoff, Recorded, Shown
    from auditor.model.comparison import Comparison
    from auditor.model.preflight import Preflight
    from auditor.model.report import GateReport, HealthReport, Overview, ProveReport, Report
    from auditor.model.result import Result

__version__ = "0.3.0"
__all__ = [
    "CheckRun",
    "Comparison",
    "Finished",
    "GateReport",
    "Handoff",
    "HealthReport",
    "Overview",
    "Preflight",
    "ProveReport",
    "Recorded",
    "Refused",
    "Report",
    "Result",
    "Shown",
    "UsageError",
    "audit",
    "brief",
    "compare",
    "finish",
    "gate",
    "handoff",
    "health",
    "preflight",
    "prove",
    "record",
    "run",
    "show",
]

# Loaded on first use: a hook starts at every stop of an agent, and should not pay for the rest.
_MODULE_OF_TYPE = {
    "CheckRun": "model.command_results",
    "Comparison": "model.comparison",
    "Finished": "model.command_results",
    "GateReport": "model.report",
    "Handoff": "model.command_results",
    "HealthReport": "model.report",
    "Overview": "model.report",
    "Preflight": "model.preflight",
    "ProveReport": "model.report",
    "Recorded": "model.command_results",
    "Refused": "errors",
    "Report": "model.report",
    "Result": "model.result",
    "Shown": "model.command_results",
    "UsageError": "errors",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'auditor' has no attribute {name!r}")
    module = _MODULE_OF_TYPE.get(name, f"commands.{name}")
    return getattr(import_module(f"auditor.{module}"), name)
