"""Reads the requirements that stand beside a list, and finds the tasks of that list which cite each."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from auditor.judge.citations import criteria_cited, functional_cited, stories_cited, with_citing_tasks
from auditor.model.limits import LIST_BYTES
from auditor.model.requirement import Requirement, Requirements
from auditor.model.status import SpecStatus
from auditor.read.details import details_of, surroundings_of
from auditor.read.files import Unreadable, decode, inside, read_bytes
from auditor.read.requirements import criteria_in, functional_requirements_in, stories_in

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


def _words_of_tasks(root: Path, spec: SpecStatus) -> dict[str, str]:
    list_text = _text_of(root, spec.path)
    bullets = details_of(list_text, spec.spec.tasks)
    around = surroundings_of(list_text, spec.spec.tasks)
    words = {}
    for task in spec.spec.tasks:
        heading, below = around.get(task.line, ("", []))
        # The lines after a list's last task may be about anything, such as the order of all the stories.
        cited_below = [line for line in below if any(criteria_cited(line))]
        words[task.id] = " | ".join([heading, task.title, *bullets[task.line], *cited_below])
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
    return Requirements([requirement._replace(list_path=spec.path) for requirement in found], unread)


def requirements_of(root: Path, specs: Sequence[SpecStatus]) -> Requirements:
    of_each = [_requirements_beside(root, spec) for spec in specs]
    return Requirements(
        found=[requirement for one in of_each for requirement in one.found],
        unread=[why for one in of_each for why in one.unread],
    )
