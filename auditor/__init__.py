"""Decides, with no model, whether evidence backs the boxes that a coding agent ticked."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from auditor.commands.audit import audit
    from auditor.commands.finish import finish
    from auditor.commands.gate import gate
    from auditor.commands.handoff import handoff
    from auditor.commands.health import health
    from auditor.commands.preflight import preflight
    from auditor.commands.record import record
    from auditor.commands.run import run
    from auditor.commands.show import show
    from auditor.errors import Refused, UsageError
    from auditor.model.report import Report
    from auditor.model.result import Result

__version__ = "0.1.0"
__all__ = [
    "Refused",
    "Report",
    "Result",
    "UsageError",
    "audit",
    "finish",
    "gate",
    "handoff",
    "health",
    "preflight",
    "record",
    "run",
    "show",
]

# Loaded on first use: a hook starts at every stop of an agent, and should not pay for the rest.
_HOMES = {
    "Refused": "errors",
    "Report": "model.report",
    "Result": "model.result",
    "UsageError": "errors",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'auditor' has no attribute {name!r}")
    return getattr(import_module("auditor." + _HOMES.get(name, f"commands.{name}")), name)
