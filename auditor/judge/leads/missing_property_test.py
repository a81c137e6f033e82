"""Kiro gives a test task a line `Property 3: Title`, and its agent copies that line into the test."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from auditor.judge.leads.material import ListedTask, Material, is_test_file, quote
from auditor.model.lead import Lead

_IN_TASK = re.compile(r"(?:^|\*\*|, )Property (\d{1,3}) ?[:：](?:\*\*)? ?([^*]{3,200})")
_IN_SOURCE = re.compile(r"P(?:roperty|ROPERTY)[ _#]{0,2}(\d{1,3})(.{0,200})")
_NAME = r"""([^("'`\n]{1,200})"""
# A pattern that starts with a plain word is searched for many times faster than one that starts with a choice.
_TEST_NAMES = [re.compile(rf"{word} (?=[Tt]est|prop){_NAME}") for word in ("def", "fn", "func", "void")]
_TEST_NAMES += [re.compile(rf"""{word}\(["'`]{_NAME}""") for word in ("it", "test", "describe")]
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]")
_FILLERS = frozenset(["a", "an", "and", "are", "for", "in", "is", "of", "on", "the", "to", "with"])
_STEM_LETTERS = 5
_TEST_STEMS = frozenset(["test", "shoul", "prop", "prope"])


class Property(NamedTuple):
    listed: ListedTask
    number: str
    title: str


def _stems(text: str) -> frozenset[str]:
    """So that `test_sortsRows` has the words of "Sort rows"."""
    words = [word.lower() for word in _WORD.findall(text)]
    return frozenset(word.removesuffix("s")[:_STEM_LETTERS] for word in words if word not in _FILLERS)


def _properties_of(listed: ListedTask) -> list[Property]:
    found = []
    for line in [listed.task.title, *listed.details]:
        if "Property" in line and (match := _IN_TASK.search(line)):
            found.append(Property(listed, match[1], match[2].strip()))
    return found


class Labels:
    """The `Property N` labels in the sources."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self._sources = sources
        self._by_number: dict[str, list[tuple[str, frozenset[str]]]] = defaultdict(list)
        self._titles: set[frozenset[str]] = set()
        for path, text in sources.items():
            for number, title in _IN_SOURCE.findall(text):
                stems = _stems(title)
                self._by_number[number].append((path, stems))
                self._titles.add(stems)

    def has(self, wanted: Property) -> bool:
        stems = _stems(wanted.title)
        if stems in self._titles:
            return True
        for path, label_stems in self._by_number[wanted.number]:
            if not wanted.title.isascii() and label_stems and "".join(label_stems).isascii():
                return True  # it may be a translation
            if 2 * len(stems & label_stems) > len(stems):
                return True
            if wanted.listed.feature and wanted.listed.feature in self._sources[path]:
                return True
        return False


def _without_named_tests(missing: list[Property], sources: Mapping[str, str]) -> list[Property]:
    """A test without a label can still be called after its property."""
    names = set()
    for path, text in sources.items():
        if is_test_file(path):
            for pattern in _TEST_NAMES:
                names.update(pattern.findall(text))
    lower_names = [(name.lower(), name) for name in names]

    unnamed = []
    for wanted in missing:
        stems = _stems(wanted.title)
        longest = max(stems, key=lambda stem: (len(stem), stem), default="")
        if not any(_is_called_after(name, stems) for lower, name in lower_names if longest in lower):
            unnamed.append(wanted)
    return unnamed


def _is_called_after(test_name: str, stems: frozenset[str]) -> bool:
    name_stems = _stems(test_name)
    if "prope" in name_stems:
        return stems <= name_stems
    return stems - _TEST_STEMS == name_stems - _TEST_STEMS


def find(material: Material) -> list[Lead]:
    if not material.has_every_source:
        return []
    properties = []
    for listed in material.tasks:
        if listed.task.ticked:
            properties += _properties_of(listed)
    if not any(wanted.listed.is_examined for wanted in properties):
        return []

    labels = Labels(material.sources)
    missing = [wanted for wanted in properties if not labels.has(wanted)]
    labelled = len(properties) - len(missing)
    if labelled <= len(missing):
        return []  # this project does not label its tests, so a missing label says nothing

    examined = [wanted for wanted in missing if wanted.listed.is_examined]
    if not examined:
        return []

    by_task: dict[tuple[str, int], list[Property]] = defaultdict(list)
    for wanted in _without_named_tests(examined, material.sources):
        by_task[wanted.listed.path, wanted.listed.task.line].append(wanted)
    return [_lead(of_task, f"{labelled} of {len(properties)}") for of_task in by_task.values()]


def _lead(missing: list[Property], share: str) -> Lead:
    labels = " or ".join(quote(f"Property {wanted.number}: {wanted.title}") for wanted in missing)
    return missing[0].listed.lead("missing_property_test", f"no test has {labels}; {share} ticked properties have one")
