"""Looks for a task's work in the base, since boxes are often ticked after the work was merged."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple

from auditor.knockout.languages.file_kinds import CODE_KINDS, TEST_KINDS, kind_of
from auditor.knockout.model import ChangeTask
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.owners.subject import subject_of
from auditor.knockout.wording.naming import documents_among, is_file_name, last_part
from auditor.knockout.wording.words import stems
from auditor.model.backing import Place

_DEFINES = r"(?:def|class|function|func|fn|fun|const|let|var|interface|type|struct|enum|\)) +\*?"
_NEARBY = 1500  # characters on each side of a word, within which the others are looked for
_MOST_SIGHTINGS = 5  # of a word in one file
_MOST_OF = 2 / 3  # of a task's words


class Earlier(NamedTuple):
    at: Place
    # What shows it: the very name or file, the task's words in what was written since its list was, or its words in
    # older text, or only most of them. `unsearchable` is for work since the list was, and words that no code has.
    by: Literal["name", "recent_words", "old_words", "some_old_words", "unsearchable"]

    @property
    def excuses_an_empty_change(self) -> bool:
        return self.by in ("name", "recent_words", "unsearchable")

    @property
    def is_worth_a_look(self) -> bool:
        return self.by in ("name", "recent_words", "old_words")


def _place(path: str, text: str, position: int) -> Place:
    return Place(path, text.count("\n", 0, position) + 1, "")


def _definition_of(name: str, texts: Mapping[str, str], paths: Iterable[str]) -> Place | None:
    word = last_part(name).lower()
    defining = re.compile(rf"{_DEFINES}{re.escape(word)}\b|^\s*(?:\w+ )*{re.escape(word)}\(.*\{{$", re.MULTILINE)
    for path in paths:
        if word in texts[path] and (found := defining.search(texts[path])):
            return _place(path, texts[path], found.end())
    return None


def _passage_with(words: Collection[str], least: float, texts: Mapping[str, str], paths: Iterable[str]) -> Place | None:
    """Where so many of these words stand close together."""
    needed = least * len(words)
    for path in paths if words else ():
        text = texts[path]
        present = sorted((word for word in words if word in text), key=lambda word: (text.count(word), word))
        if len(present) < needed:
            continue
        position = -1
        for _ in range(min(text.count(present[0]), _MOST_SIGHTINGS)):
            position = text.find(present[0], position + 1)
            nearby = text[max(0, position - _NEARBY) : position + _NEARBY]
            if sum(word in nearby for word in present) >= needed:
                return _place(path, text, position)
    return None


def _kinds_of_file(task: ChangeTask) -> Collection[str]:
    if task.writes_tests:
        return (*TEST_KINDS, "source") if task.part.title_paths else TEST_KINDS
    return ("prose",) if task.part.kind == "docs" else (*CODE_KINDS, "config")


def earlier_work(task: ChangeTask, ownership: Ownership) -> Earlier | None:
    tree = ownership.change.tree
    part = task.part
    texts = tree.texts_at_base
    since_planned = tree.written_since_planned(task.path)
    named = [path for name in part.places for path in ownership.places.everywhere.called(name) if path in texts]
    named += documents_among(part.documents, texts) if part.kind == "docs" else []
    if not named and any(map(is_file_name, part.title_paths)):
        return None  # the base lacks the very file
    kinds = _kinds_of_file(task)
    in_folders = [path for name in part.title_paths for path in ownership.places.files_at(name) if path in texts]
    paths = named or [path for path in in_folders or texts if kind_of(path) in kinds]

    made_names = [name for name in part.made if name in part.title_names]
    defined = [_definition_of(name, texts, paths) for name in made_names]
    if defined and all(defined) and defined[0]:
        return Earlier(defined[0], "name")
    recent = [path for path in paths if path in since_planned]
    for name in (name for name in part.title_code_names if name not in part.used):
        if at := _definition_of(name, texts, [path for path in recent if since_planned[path] == "added"]):
            return Earlier(at, "name")
    if made_names and not any(tree.has_name(last_part(name)) for name in made_names):
        return None
    for path in named:
        is_made = any(path.endswith(name) for name in part.made)
        if is_made or (since_planned.get(path) == "added" and task.is_first_to_name_its_files):
            return Earlier(Place(path, 1, ""), "name")

    names_of_places = stems(" ".join(name for name in part.title_names if name not in part.made))
    subject = stems(part.text.title) if task.writes_code else subject_of(task)
    words = {word for word in (subject - names_of_places) or subject if word.isascii()}
    if at := _passage_with(words, 1 / 2, texts, recent):
        return Earlier(at, "recent_words")
    if recent and 2 * len(words) < max(len(subject - names_of_places), 1):  # too few of its words could be in code
        return Earlier(Place(recent[0], 1, ""), "unsearchable")
    if at := _passage_with(words, _MOST_OF if named else 1, texts, paths):
        return Earlier(at, "old_words")
    at = None if named else _passage_with(words, _MOST_OF, texts, paths)
    return Earlier(at, "some_old_words") if at else None
