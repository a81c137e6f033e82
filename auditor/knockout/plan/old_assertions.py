"""Pairs a test's old assertions with its new ones, and says what became of each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from auditor.knockout.languages.shape import Assertion

_RANKS = {"exact": 3, "partial": 2, "truthy": 1, "swallowed": 0, "foregone": 0}
_WORD = re.compile(r"\w+")
_YES_OR_NO = ("true", "false", "none", "null", "undefined", "yes", "no")

Fate = Literal["cannot_fail", "only_truthy", "looser", "dropped", "expects_another"]


class EditOfAssertion(NamedTuple):
    fate: Fate
    before: Assertion
    after: Assertion | None = None


def _rank(assertion: Assertion) -> int:
    compares_with_itself = assertion.expected == assertion.subject
    return 0 if compares_with_itself else _RANKS[assertion.strictness]


def is_as_close(assertion: Assertion, before: Assertion) -> bool:
    is_as_sure = before.is_conditional or not assertion.is_conditional
    return is_as_sure and _rank(assertion) >= _rank(before)


def _identity(assertion: Assertion) -> tuple[str, str, str, bool]:
    return assertion.subject, assertion.expected, assertion.strictness, assertion.is_conditional


def _not_among(assertions: Sequence[Assertion], others: Sequence[Assertion]) -> list[Assertion]:
    known = set(map(_identity, others))
    return [assertion for assertion in assertions if _identity(assertion) not in known]


def _successor(before: Assertion, new: Sequence[Assertion]) -> Assertion | None:
    """One that looks at the same value, or at a part or the whole of it, or else at a call of the same function."""
    same = [one for one in new if one.subject == before.subject and is_as_close(one, before)]
    overlapping = [one for one in new if one.subject in before.subject or before.subject in one.subject]
    related = [one for one in new if one.calls & before.calls]
    return max(same or overlapping or related, key=_rank, default=None)


def _has_lost_a_part(before: Assertion, now: Sequence[Assertion]) -> bool:
    """It compared a whole list or record, and now some of that is in none of the test's assertions."""
    still_there = set(_WORD.findall(" ".join(one.text for one in now)))
    return before.expected.startswith(("[", "{")) and not still_there.issuperset(_WORD.findall(before.expected))


def _fate(before: Assertion, after: Assertion, now: Sequence[Assertion]) -> Fate | None:
    if _rank(after) == 0:
        return "cannot_fail"
    if after.is_conditional and not before.is_conditional:
        return "cannot_fail" if after.text == before.text else "looser"
    has_turned_to_true = before.expected in _YES_OR_NO and after.expected == "true"
    if _rank(after) < _rank(before) and not has_turned_to_true:
        return "only_truthy" if after.strictness == "truthy" and after.subject in before.subject else "looser"
    if before.subject in after.subject and before.subject != after.subject:
        return "looser" if _has_lost_a_part(before, now) else None
    is_alike = after.calls == before.calls and after.strictness == before.strictness
    return "expects_another" if is_alike and after.expected != before.expected else None


def edits_of_assertions(old: Sequence[Assertion], now: Sequence[Assertion]) -> Iterator[EditOfAssertion]:
    """One with no successor was only rewritten, if the test has gained as many that are as close."""
    lost = [assertion for assertion in _not_among(old, now) if _rank(assertion)]
    new = _not_among(now, old)
    gained = Counter(assertion.strictness for assertion in new)
    gained.subtract(assertion.strictness for assertion in lost)
    for before in lost:
        if after := _successor(before, new):
            if fate := _fate(before, after, now):
                yield EditOfAssertion(fate, before, after)
        elif not any(assertion.can_fail for assertion in now):
            yield EditOfAssertion("cannot_fail", before)
        elif gained[before.strictness] < 0 and gained["exact"] <= 0:
            yield EditOfAssertion("dropped", before)
