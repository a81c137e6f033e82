import re
from collections import Counter
from typing import cast

from pydantic_core import to_json

from auditor.model.backing import WORST_FIRST, Proving
from auditor.model.config import PROOFS
from auditor.model.report import GateReport, HealthReport, ProveReport, Report
from auditor.model.requirement import Requirements
from auditor.model.result import Result
from auditor.model.status import STATES, TaskStatus
from auditor.render.json_shapes import (
    AuditJson,
    GateJson,
    HealthJson,
    OverrideJson,
    ProbeJson,
    ProveJson,
    ProvingJson,
    ReportJson,
    RequirementJson,
    ResultJson,
    SummaryJson,
    TaskJson,
)

# JSON may hold these as they are, but a terminal obeys C1 controls and a GitHub runner obeys `##[`.
_C1_CONTROL = re.compile(rb"\xc2([\x80-\x9f])")


def dump(data: object) -> str:
    text = to_json(data)
    if b"\xc2" in text:  # far quicker than the search
        text = _C1_CONTROL.sub(lambda match: b"\\u00%02x" % match[1][0], text)
    return text.replace(b"##[", b"##\\u005b").decode()


def task_json(status: TaskStatus) -> TaskJson:
    task = status.task
    return {
        "id": task.id,
        "line": task.line,
        "title": task.title,
        "ticked": task.ticked,
        "state": status.state,
        "proof": status.proof,
        "backing": status.backing,
    }


def result_json(result: Result) -> ResultJson:
    return {
        "rule": result.rule,
        "verdict": result.verdict,
        "level": result.level,
        "path": result.path,
        "line": result.line,
        "task": result.task,
        "message": result.message,
        "fix": result.fix,
    }


def report_json(report: Report) -> ReportJson:
    statuses = [status for spec in report.specs for status in spec.tasks]
    states = Counter(status.state for status in statuses)
    proofs = Counter(status.proof for status in statuses)
    return {
        "schema": 1,
        "now": report.now,
        "specs": [{"path": spec.path, "tasks": list(map(task_json, spec.tasks))} for spec in report.specs],
        "results": list(map(result_json, report.results)),
        "summary": cast(SummaryJson, report.summary),
        "seals": list(report.seals),
        "counts": {
            "states": {state: states[state] for state in STATES},
            "proofs": {proof: proofs[proof] for proof in PROOFS},
        },
    }


def _requirements_json(requirements: Requirements) -> list[RequirementJson]:
    return [{"path": one.path, "line": one.line, "id": one.id, "tasks": list(one.tasks)} for one in requirements.found]


def _audit_json(report: Report) -> AuditJson:
    data = cast(AuditJson, {**report_json(report), "leads": list(report.leads)})
    if report.requirements is not None:
        data["requirements"] = _requirements_json(report.requirements)
        data["unread_requirements"] = list(report.requirements.unread)
    return data


def _proving_json(proving: Proving) -> ProvingJson:
    statuses = Counter(proof.backing.status for proof in proving.tasks)
    overrides = [
        OverrideJson(path=proof.path, task=proof.task, finding=proof.overrode)
        for proof in proving.tasks
        if proof.overrode
    ]
    return {
        "base": proving.base,
        "base_commit": proving.base_commit,
        "counts": {status: statuses[status] for status in WORST_FIRST},
        "overrides": overrides,
        "findings": proving.findings,
        "lost_tests": proving.lost_tests,
        "red": proving.red,
        "crashed_checks": proving.crashed_checks,
        "timed_out": proving.timed_out,
        "interrupted": proving.interrupted,
        "checksum": proving.checksum,
        "review": proving.review,
    }


def _prove_json(report: ProveReport) -> ProveJson:
    return {
        **report_json(report),
        "ok": not report.blocking,
        "base": report.base,
        "proving": _proving_json(report.proving),
        "notes": list(report.notes),
    }


def _health_json(report: HealthReport) -> HealthJson:
    plugins = report.plugins
    probes: list[ProbeJson] = [
        {"name": probe.name, "state": probe.state, "verdict": probe.verdict, "reason": probe.reason}
        for probe in plugins.probes
    ]
    return {
        **report_json(report),
        "plugins": {"band": plugins.band, "ready": plugins.ready, "total": plugins.total, "probes": probes},
        "hooks": dict(report.hooks),
    }


def _gate_json(report: GateReport) -> GateJson:
    requirements = report.requirements or Requirements()
    return {
        **_health_json(report),
        "decision": report.decision,
        "reasons": report.reasons,
        "replayed": report.replayed,
        "left_out": list(report.left_out),
        "tree": report.tree,
        "base": report.base,
        "runs": list(report.runs),
        "dropped": list(report.dropped),
        "proving": _proving_json(report.proving) if report.proving else None,
        "refusals": list(report.refusals),
        "reworded": list(report.reworded),
        "undone": list(report.undone),
        "requirements": _requirements_json(requirements),
        "unread_requirements": list(requirements.unread),
        "notes": list(report.notes),
    }


def render_json(report: Report) -> str:
    if isinstance(report, ProveReport):
        return dump(_prove_json(report))
    if isinstance(report, GateReport):
        return dump(_gate_json(report))
    if isinstance(report, HealthReport):
        return dump(_health_json(report))
    return dump(_audit_json(report))
