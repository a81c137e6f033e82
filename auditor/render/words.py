"""The plain words that people read in place of the codes that programs do."""

from auditor.judge.rulebook import RULES

_RULE_NAMES = {rule.id: rule.name for rule in RULES}


def rule_title(rule_id: str) -> str:
    return f"{rule_id} {_RULE_NAMES.get(rule_id, '')}".rstrip()


def verdict_words(verdict: str) -> str:
    return "could not check" if verdict == "not_applicable" else verdict
