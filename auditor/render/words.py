"""The plain words that people read in place of the codes that programs do."""

import re

from auditor.judge.rulebook import RULES
from auditor.model.backing import TaskProof

TITLE = 170  # the most characters of a title in a row: about three lines
_RULE_NAMES = {rule.id: rule.name for rule in RULES}
_LEADING_LABELS = re.compile(r"^(?:\[(?:P\d?|US-?\d+)\] *)+")
_CODE_OR_BOLD = re.compile(r"`[^`]*+`|(?<![^ ])\*\*([^ */][^*]*+)\*\*")


def rule_title(rule_id: str) -> str:
    return f"{rule_id} {_RULE_NAMES.get(rule_id, '')}".rstrip()


def bare_title(title: str) -> str:
    """Without Spec Kit's labels, such as `[P] [US1]`, and the stars of bold words."""
    return _CODE_OR_BOLD.sub(lambda found: found[1] or found[0], _LEADING_LABELS.sub("", title)) or title


def vouch_command(proof: TaskProof, ref: str) -> str:
    is_empty_change = proof.rule == "P-1"
    hint = "which change did it" if is_empty_change else "what you saw"
    return f'auditor finish {ref} --vouch "{hint}"'


def verdict_words(verdict: str) -> str:
    return "could not check" if verdict == "not_applicable" else verdict
