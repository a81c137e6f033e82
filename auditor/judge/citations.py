"""Which requirements a task's words cite. Only IDs count: "all requirements" would hide every gap."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from auditor.model.requirement import REQUIREMENT, STORY, Requirement

_TO = r"\s{0,3}(?:[-–—~～〜]|\.\.|to|through)\s{0,3}"
_AND = r"[\s,，、;/&]{1,9}(?:and\s)?"
_REMARK = r"(?:\s?[(（][^()（）]{0,200}[)）])?"

_CRITERION = r"\d{1,4}(?:\.\d{1,4})?"
_CRITERIA = rf"(?:(?:{REQUIREMENT}|AC|R)[\s-]?)?({_CRITERION})(?:{_TO}R?({_CRITERION}))?"
_CITED_CRITERIA = re.compile(
    rf"(?<![a-z])(?:{REQUIREMENT})[\s*_:：-]{{0,9}}(?P<ids>(?>{_CRITERIA}{_REMARK}(?:{_AND})?)++)", re.IGNORECASE
)
_STORIES = rf"(\d{{1,4}})(?:{_TO}(?:US-?)?(\d{{1,4}}))?"
_CITED_STORIES = re.compile(
    rf"(?<![a-z])(?:US-?|(?:user stories|{STORY})\s?)(?P<ids>\d++(?>(?:[-–]US-?|[-–/]|\s?[,&]\s?|\sand\s)\d++)*+)",
    re.IGNORECASE,
)
_FUNCTIONAL = r"\d{1,4}[a-z]?(?![a-z\d])"
_FUNCTIONALS = rf"({_FUNCTIONAL})(?:{_TO}(?:FR-)?({_FUNCTIONAL}))?"
# After a comma, only a number with its leading zero is surely another ID.
_CITED_FUNCTIONAL = re.compile(
    rf"(?<![a-z])FR-(?P<ids>{_FUNCTIONAL}(?>(?:{_TO}(?:FR-)?|/|,\s?(?=0)){_FUNCTIONAL})*+)", re.IGNORECASE
)

Key = tuple[tuple[int, str], ...]  # the numbers of an ID, each with any letter after it
IdRange = tuple[str, str]  # the first and the last ID of a range. The last is empty for a single ID.


def _key(requirement_id: str) -> Key:
    """So `FR-1` is `FR-001`, and `FR-001a` comes between that and `FR-002`."""
    parts = re.findall(r"(\d+)([a-z]?)", requirement_id.lower())
    return tuple((int(number), letter) for number, letter in parts)


def criteria_cited(words: str) -> Iterator[IdRange]:
    """As in `_Requirements: 1.1, 2.1-2.3_`. A bare number cites all the criteria of that requirement."""
    for citation in _CITED_CRITERIA.finditer(words):
        without_remarks = re.sub(r"[(（][^()（）]*[)）]", "", citation["ids"])
        for first, last in re.findall(_CRITERIA, without_remarks, re.IGNORECASE):
            is_short = "." in first and last and "." not in last  # as in 2.1-3
            yield first, f"{first.partition('.')[0]}.{last}" if is_short else last


def stories_cited(words: str) -> list[IdRange]:
    """As in `[US1]`, `[US5/6]` and "User Stories 1 & 2"."""
    return [span for ids in _CITED_STORIES.findall(words) for span in re.findall(_STORIES, ids, re.IGNORECASE)]


def functional_cited(words: str) -> list[IdRange]:
    """As in `FR-001/002` and `FR-004 to FR-007`."""
    return [span for ids in _CITED_FUNCTIONAL.findall(words) for span in re.findall(_FUNCTIONALS, ids, re.IGNORECASE)]


def _is_within(key: Key, first: Key, last: Key) -> bool:
    """`2` holds `2.1`, and `2.1` cites a requirement 2 that has no criteria of its own."""
    return first[: len(key)] <= key and key[: len(last)] <= last


def with_citing_tasks(
    requirements: Sequence[Requirement], words_of_tasks: Mapping[str, str], cited_in: Callable[[str], Iterable[IdRange]]
) -> list[Requirement]:
    """Where a spec repeats an ID, the first stands."""
    by_key: dict[Key, Requirement] = {}
    for requirement in requirements:
        by_key.setdefault(_key(requirement.id), requirement)
    keys = sorted(by_key)
    citing: dict[Key, dict[str, None]] = {key: {} for key in keys}
    for task_id, words in words_of_tasks.items():
        for first, last in cited_in(words):
            start = _key(first)
            end = _key(last or first)
            nearby = keys[bisect_left(keys, start[:1]) : bisect_right(keys, end[:1], key=lambda key: key[:1])]
            for key in nearby:
                if _is_within(key, start, end):
                    citing[key][task_id] = None
    return [requirement._replace(tasks=list(citing[key])) for key, requirement in by_key.items()]
