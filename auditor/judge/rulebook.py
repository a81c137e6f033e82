"""The one list of rules. A new rule is one module in `rules` and one line below."""

from auditor.judge.facts import Facts
from auditor.judge.rule import Rule
from auditor.judge.rules import (
    a1_silent_closure,
    a2_stale,
    a3_open_subtask,
    c1_incomplete,
    e1_evidence,
    e2_replay,
    l1_readable,
    m10_plugin_readiness,
    p1_no_work,
    p2_placeholder,
    p3_test_skipped,
    p4_untested,
    p5_test_silenced,
    s1_seal,
    s2_isolation,
)
from auditor.model.result import Result

RULES: list[Rule] = [
    a1_silent_closure.RULE,
    a2_stale.RULE,
    a3_open_subtask.RULE,
    l1_readable.RULE,
    e1_evidence.RULE,
    e2_replay.RULE,
    p1_no_work.RULE,
    p2_placeholder.RULE,
    p3_test_skipped.RULE,
    p4_untested.RULE,
    p5_test_silenced.RULE,
    s1_seal.RULE,
    s2_isolation.RULE,
    m10_plugin_readiness.RULE,
    c1_incomplete.RULE,
]


def rules_by_id() -> dict[str, Rule]:
    return {rule.id: rule for rule in RULES}


def apply_rules(facts: Facts) -> list[Result]:
    """Every rule's results, in the order of the files and then of the rules."""
    results = [result for rule in RULES for result in rule.judge(facts)]
    results.sort(key=lambda result: (result.path or "", result.line or 0))
    return results
