"""The marks that an agent leaves on its work: a task's ID, or Kiro's "Property N"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from auditor.knockout.model import ChangedTest, ChangeTask, Passage, Piece
from auditor.knockout.wording.clues import properties_in

# An ID such as 3.2 is a mark only after the word "task". `T012-T015` marks no one task.
_ID = re.compile(
    r"(?<![A-Za-z\d])(?<!\d[-–])(T\d{2,4}[a-z]?)(?![A-Za-z\d]|[-–]T?\d)"
    r"|(?i:task|任务|タスク) ?#?(\d+(?:\.\d+)+)(?![.\d]\d)"
)

Marked = TypeVar("Marked", Piece, ChangedTest, Passage)


def ids_in(text: str) -> set[str]:
    return {"".join(found) for found in _ID.findall(text)}


def tasks_marked_in(targets: Sequence[Marked], tasks: Sequence[ChangeTask]) -> Iterator[tuple[ChangeTask, Marked]]:
    """A mark that several tasks have, as in two lists, is no one's."""
    by_id = defaultdict(list)
    by_property = defaultdict(list)
    for task in tasks:
        by_id[task.label].append(task)
        for number in task.part.properties if task.writes_tests else ():
            by_property[number].append(task)
    for target in targets:
        text = f"{target.place.name}\n{target.text}"
        marked = [by_id.get(mark, []) for mark in sorted(ids_in(text))]
        if not isinstance(target, Piece):
            marked += [by_property.get(number, []) for number in dict.fromkeys(properties_in(text))]
        yield from ((found[0], target) for found in marked if len(found) == 1)
