"""Tells a task's number from a first word that only looks like one, such as `IPv4`, `S3` or the 3 of `3 retries`.

The wording hash leaves both out, and logs hold that hash. So whoever matches tasks by wording also asks here whether
the ID changed only by renumbering. The answer needs nothing but IDs, which every log and seal has.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from auditor.model.task import ID_WORDS, id_key

_GENERATED = re.compile(r"(?:t|(?P<label>\D*+\d.*?))-[0-9a-f]{6}(?:-\d+)?")
_NEVER_A_WORD = re.compile(rf"{ID_WORDS}|t-|[a-z]*-?0\d", re.IGNORECASE)  # Task 3, T-7, SC-001
_SERIES_AND_NUMBER = re.compile(r"(\D*?)-?(\d{1,9})")
_ENDS_IN_ONE = re.compile(r"(?<!\d)1[a-z]?$")
_BARE = ""  # the series of 1, 2 and 2.1
_LONG_BARE_SERIES = 3
_LONG_LETTER_SERIES = 4  # H1, H2 and H3 are still likely to be words


def written_label(task_id: str) -> str:
    """The label that an ID was made from, which is empty for a task that has none."""
    generated = _GENERATED.fullmatch(task_id)
    if generated is None:
        return task_id
    return generated["label"] or ""


def label_key(task_id: str) -> str:
    return id_key(written_label(task_id))


def _series_and_number(key: str) -> tuple[str, int]:
    """`sc-12.3` is number 12 of the series `sc`."""
    match = _SERIES_AND_NUMBER.match(key)
    if match is None:
        return key, 0
    return match[1], int(match[2])


class _Series:
    """The labels of a list that start with the same letters."""

    def __init__(self) -> None:
        self.size = 0
        self.starts_at_one = False
        self._uses: dict[int, int] = defaultdict(int)

    def add(self, key: str, number: int) -> None:
        self.size += 1
        self._uses[number] += 1
        if _ENDS_IN_ONE.search(key):
            self.starts_at_one = True

    def has_neighbour(self, number: int) -> bool:
        """Whether another label has the number before, the number after, or the same one, as 2.1 has for 2."""
        return number - 1 in self._uses or number + 1 in self._uses or self._uses.get(number, 0) > 1


class Numbering:
    """How one list numbers its tasks. Nothing is worked out until it is asked for."""

    def __init__(self, task_ids: Iterable[str]) -> None:
        self._task_ids = task_ids

    @cached_property
    def _keys(self) -> list[str]:
        return [label_key(task_id) for task_id in dict.fromkeys(self._task_ids)]

    @cached_property
    def _is_mostly_labelled(self) -> bool:
        unlabelled = self._keys.count("")
        return unlabelled == 0 or unlabelled * 2 < len(self._keys)

    @cached_property
    def _series(self) -> dict[str, _Series]:
        by_name: dict[str, _Series] = defaultdict(_Series)
        for key in set(self._keys) - {""}:
            name, number = _series_and_number(key)
            by_name[name].add(key, number)
        return by_name

    def is_word(self, task_id: str) -> bool:
        """Whether the task has a label that does not fit this numbering, and so is part of what the task says."""
        label = written_label(task_id)
        if not label or _NEVER_A_WORD.match(label):
            return False
        return not self._fits(id_key(label))

    def _fits(self, key: str) -> bool:
        name, number = _series_and_number(key)
        series = self._series[name]
        if name == "t":
            return self._is_mostly_labelled or series.has_neighbour(number)
        if key in ("1", "1.1") and self._is_mostly_labelled:
            return True
        if self._is_mostly_labelled and self._opens_a_lettered_section(name, number):
            return True
        if not series.has_neighbour(number):
            return False
        if name == _BARE:
            return series.starts_at_one or series.size >= _LONG_BARE_SERIES
        return series.size >= _LONG_LETTER_SERIES or (series.starts_at_one and self._is_mostly_labelled)

    def _opens_a_lettered_section(self, name: str, number: int) -> bool:
        """As B1 does in a list that has A1 or C1."""
        if len(name) != 1 or number != 1:
            return False
        return any(self._series[chr(ord(name) + step)].starts_at_one for step in (-1, 1))


def is_same_task(old_id: str, before: Numbering, new_id: str, after: Numbering) -> bool:
    """For two tasks with one wording: whether the label is unchanged, or was only renumbered."""
    if old_id == new_id:
        return True
    old_key = label_key(old_id)
    new_key = label_key(new_id)
    if old_key == new_key:
        return True
    if after.is_word(new_id):
        return False
    # A log names only some of the earlier tasks, which may be too few to show a numbering.
    old_series, _ = _series_and_number(old_key)
    new_series, _ = _series_and_number(new_key)
    if new_key and old_series in (_BARE, "t", new_series):
        return True
    return not before.is_word(old_id)
