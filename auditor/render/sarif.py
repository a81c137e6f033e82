"""SARIF 2.1.0, as GitHub's code scanning reads it.

GitHub ignores a result's `kind` and would show a pass as an alert, so only findings are written, each with its verdict
in `properties`.
"""

from urllib.parse import quote

from auditor import __version__
from auditor.judge.rule import Rule
from auditor.judge.rulebook import RULES
from auditor.model.backing import ConcernKind
from auditor.model.report import GateReport, Report
from auditor.model.result import Result
from auditor.render.annotations import annotations
from auditor.render.concerns import KINDS
from auditor.render.json import dump

_MOST_RESULTS = 5_000  # GitHub keeps no more of a run, and would choose for itself which to drop
# SARIF reads `[a](b)` as a link, and `{0}` as a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def _rule(rule: Rule) -> dict[str, object]:
    return {
        "id": rule.id,
        "name": rule.name.title().replace(" ", ""),
        "shortDescription": {"text": rule.name},
        "fullDescription": {"text": rule.meaning},
        "help": {"text": rule.fix},
        "defaultConfiguration": {"level": "error" if rule.level == "fail" else "warning"},
    }


def _kind_of_concern(kind: ConcernKind) -> dict[str, object]:
    return {
        "id": kind,
        "name": kind.title().replace("_", ""),
        "shortDescription": {"text": f"doubtful: {kind.replace('_', ' ')}"},
        "fullDescription": {"text": KINDS[kind].meaning},
        "help": {"text": f"{KINDS[kind].fix.capitalize()}."},
        "defaultConfiguration": {"level": "warning"},
    }


def _result(finding: Result, level: str, prefix: str) -> dict[str, object]:
    # A result with no location fails the upload.
    place = {
        "artifactLocation": {"uri": quote(prefix + (finding.path or "auditor.toml"))},
        "region": {"startLine": finding.line or 1, "startColumn": 1},
    }
    text = f"{finding.message.removesuffix('.')}. Fix: {finding.fix}".translate(_ESCAPES)
    return {
        "ruleId": finding.rule,
        "level": level,
        "message": {"text": text},
        "locations": [{"physicalLocation": place}],
        "properties": {"verdict": finding.verdict, "task": finding.task},
    }


def render_sarif(report: Report, prefix: str) -> str:
    findings = annotations(report)
    properties: dict[str, object] = {"summary": report.summary, "leftOut": max(0, len(findings) - _MOST_RESULTS)}
    if isinstance(report, GateReport):
        properties["decision"] = report.decision
    rules = [*map(_rule, RULES), *map(_kind_of_concern, KINDS)]
    run = {
        "tool": {"driver": {"name": "closure-auditor", "version": __version__, "rules": rules}},
        "results": [_result(finding, level, prefix) for finding, level in findings[:_MOST_RESULTS]],
        "properties": properties,
    }
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
