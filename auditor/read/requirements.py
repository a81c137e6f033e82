"""Finds the criteria of a Kiro requirements.md, and the stories and `FR-` IDs of a Spec Kit spec.md."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from auditor.model.requirement import REQUIREMENT, STORY, Requirement
from auditor.read.details import visible_lines

_HEADING = re.compile(r" {0,3}(#{1,6})\s+(.*)")
_REQUIREMENT_HEADING = re.compile(rf"\W{{0,9}}(?:{REQUIREMENT})[\s-]{{0,3}}(\d{{1,4}})(?!\.?\d)\W*(.*)", re.IGNORECASE)
_PART_HEADING = re.compile(rf"(?:(?:{REQUIREMENT})[\s-]{{0,3}})?(\d{{1,4}})\.(\d{{1,4}})\W*(.*)", re.IGNORECASE)
_STORY_HEADING = re.compile(rf"\W{{0,9}}(?:{STORY}|US)[\s-]{{0,3}}(\d{{1,4}})(?!\.?\d)\W*(.*)", re.IGNORECASE)
_CRITERIA_TITLE = re.compile(r"acceptance criteria|验收标准|驗收標準|受け?入れ?(?:基準|条件)", re.IGNORECASE)
_ITEM = re.compile(r" ?(?:(\d{1,4})[.)、．](?!\d)|(?:[-*] )?\**\d{1,4}\.(\d{1,4})\b[.*]*)\s*(\S.*)")
_FUNCTIONAL = re.compile(r"[-*+#|\s]*+(FR-\d{1,4}[a-z]?)(?![\w.-])[*:：|\s]*(.*)", re.IGNORECASE)


class _Section(NamedTuple):
    requirement: Requirement
    level: int
    lines: list[tuple[int, str]]


def _sections(path: str, text: str) -> list[_Section]:
    sections = []
    current = None
    for number, line in enumerate(visible_lines(text), 1):
        heading = _HEADING.match(line)
        if heading and (named := _REQUIREMENT_HEADING.match(heading[2])):
            current = _Section(Requirement(path, number, str(int(named[1])), named[2].strip()), len(heading[1]), [])
            sections.append(current)
        elif heading and current and len(heading[1]) <= current.level:
            current = None
        elif current:
            current.lines.append((number, line))
    return sections


def _ends_the_criteria(line: str, section: _Section) -> bool:
    heading = _HEADING.match(line)
    return heading is not None and len(heading[1]) == section.level + 1 and not _CRITERIA_TITLE.search(line)


def _criteria_of(section: _Section) -> Iterator[Requirement]:
    """Where they have a title, a numbered list above it, or under a later heading, is something else."""
    titles = [number for number, line in section.lines if _CRITERIA_TITLE.search(line) and not _ITEM.match(line)]
    start = titles[0] if titles else 0
    whole = section.requirement
    last = 0
    for number, line in section.lines:
        if titles and number > start and _ends_the_criteria(line, section):
            return
        if number > start and (item := _ITEM.match(line)):
            last = max(int(item[1] or item[2]), last + 1)  # Markdown lets every item be "1."
            yield Requirement(whole.path, number, f"{whole.id}.{last}", item[3].strip())


def _parts_of(section: _Section) -> Iterator[Requirement]:
    """Criteria that have headings of their own, such as "REQ-1.2: Grid"."""
    whole = section.requirement
    for number, line in section.lines:
        if (heading := _HEADING.match(line)) and (part := _PART_HEADING.match(heading[2])) and part[1] == whole.id:
            yield Requirement(whole.path, number, f"{whole.id}.{part[2]}", part[3].strip())


def criteria_in(path: str, text: str) -> list[Requirement]:
    """A requirement with no criteria stands for itself."""
    found = []
    for section in _sections(path, text):
        found += list(_parts_of(section)) or list(_criteria_of(section)) or [section.requirement]
    return found


def stories_in(path: str, text: str) -> list[Requirement]:
    found = []
    for number, line in enumerate(visible_lines(text), 1):
        if (heading := _HEADING.match(line)) and (story := _STORY_HEADING.match(heading[2])):
            found.append(Requirement(path, number, f"US{int(story[1])}", story[2].strip()))
    return found


def functional_requirements_in(path: str, text: str) -> list[Requirement]:
    found = []
    for number, line in enumerate(visible_lines(text), 1):
        if defined := _FUNCTIONAL.match(line):
            found.append(Requirement(path, number, f"FR-{defined[1][3:]}", defined[2].strip()))
    return found
