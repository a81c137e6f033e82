"""Kiro gives a test task a line `Property 3: Title`, and its agent copies that line into the test."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from auditor.judge.leads.material import ListedTask, Material, quote
from auditor.model.lead import Lead

_IN_TASK = re.compile(r"(?:^|\*\*|, )Property (\d{1,3}) ?[:：](?:\*\*)? ?([^*]{3,200})")
_IN_SOURCE = re.compile(r"P(?:roperty|ROPERTY)[ _#]{0,2}(\d{1,3})(.{0,200})")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_A-Za-z]")
_FILLERS = frozenset(["a", "an", "and", "are", "for", "in", "is", "of", "on", "the", "to", "with"])
_STEM_LETTERS = 5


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
        if match := _IN_TASK.search(line):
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
            if 2 * len(stems & label_stems) > len(stems):
                return True
            if wanted.listed.feature and wanted.listed.feature in self._sources[path]:
                return True
        return False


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

    leads = []
    for wanted in missing:
        if wanted.listed.is_examined:
            label = quote(f"Property {wanted.number}: {wanted.title}")
            message = f"{label} is in no test, though {labelled} of {len(properties)} ticked properties are"
            leads.append(wanted.listed.lead("missing_property_test", message))
    return leads
