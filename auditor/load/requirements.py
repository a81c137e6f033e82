"""Reads the requirements that stand beside a list, and finds the tasks of that list which cite each."""

import posixpath
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from auditor.judge.citations import criteria_cited, functional_cited, stories_cited, with_citing_tasks
from auditor.model.limits import LIST_BYTES
from auditor.model.requirement import REQUIREMENT, Requirement, Requirements
from auditor.model.status import SpecStatus
from auditor.read.details import details_of, introductions_of, surroundings_of
from auditor.read.files import Unreadable, decode, inside, read_bytes
from auditor.read.requirements import criteria_in, functional_requirements_in, stories_in

_LABEL = re.compile(rf"(?:{REQUIREMENT})[*_]*[:：]|validates", re.IGNORECASE)
_Finder = Callable[[str, str, Mapping[str, str]], list[Requirement]]


def _of_kiro(path: str, text: str, words_of_tasks: Mapping[str, str]) -> list[Requirement]:
    return with_citing_tasks(criteria_in(path, text), words_of_tasks, criteria_cited)


def _of_spec_kit(path: str, text: str, words_of_tasks: Mapping[str, str]) -> list[Requirement]:
    """Few lists cite `FR-` IDs. In the others, one that no task cites is no sign of anything."""
    stories = with_citing_tasks(stories_in(path, text), words_of_tasks, stories_cited)
    functional = with_citing_tasks(functional_requirements_in(path, text), words_of_tasks, functional_cited)
    cited = sum(bool(requirement.tasks) for requirement in functional)
    return stories + functional if 2 * cited > len(functional) else stories


_FINDERS: dict[str, _Finder] = {"requirements.md": _of_kiro, "spec.md": _of_spec_kit}


def _text_of(root: Path, path: str) -> str:
    if inside(root, root / path) is None:
        raise Unreadable("is a link that leads out of the project")
    return decode(read_bytes(root / path, LIST_BYTES))


def _citing_lines(lines: Sequence[str]) -> list[str]:
    """Other text around a task may be about anything, such as the order of all the stories."""
    return [line for line in lines if _LABEL.search(line)]


def _words_of_tasks(root: Path, spec: SpecStatus) -> dict[str, str]:
    list_text = _text_of(root, spec.path)
    bullets = details_of(list_text, spec.spec.tasks)
    around = surroundings_of(list_text, spec.spec.tasks)
    introductions = introductions_of(list_text, spec.spec.tasks)
    cited_above = {text: _citing_lines(text.split("\n")) for text in set(introductions.values())}
    words = {}
    for task in spec.spec.tasks:
        heading, below = around.get(task.line, ("", []))
        above = cited_above[introductions[task.line]] if task.line in introductions else []
        words[task.id] = " | ".join([heading, *above, task.title, *bullets[task.line], *_citing_lines(below)])
    return words


def _requirements_beside(root: Path, spec: SpecStatus) -> Requirements:
    folder = posixpath.dirname(spec.path)
    found: list[Requirement] = []
    unread = []
    try:
        words_of_tasks = _words_of_tasks(root, spec)
        names = sorted(file.name for file in (root / folder).iterdir() if file.name.lower() in _FINDERS)
    except (Unreadable, OSError) as error:
        return Requirements(unread=[f"{spec.path}: {error}"])
    for name in names:
        path = posixpath.join(folder, name)
        try:
            found += _FINDERS[name.lower()](path, _text_of(root, path), words_of_tasks)
        except Unreadable as error:
            unread.append(f"{path} {error}")
    if names and not found and not unread:
        unread.append(f'{posixpath.join(folder, names[0])} has no heading such as "Requirement 1" or "User Story 1"')
    return Requirements([requirement._replace(list_path=spec.path) for requirement in found], unread)


def requirements_of(root: Path, specs: Sequence[SpecStatus]) -> Requirements:
    of_each = [_requirements_beside(root, spec) for spec in specs]
    return Requirements(
        found=[requirement for one in of_each for requirement in one.found],
        unread=[why for one in of_each for why in one.unread],
    )
