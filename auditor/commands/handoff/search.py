"""Ranks the sections of a few documents against a query, with BM25."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from auditor.model.document import Document
from auditor.model.log_format import Pointer

_CJK = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(rf"([{_CJK}]+)|[^\W_{_CJK}]+")
_ENDING = re.compile(r"(?<=...)(?:ing|ed|es|e|s)$")
_FILLER = frozenset({"a", "an", "and", "are", "do", "for", "how", "in", "is", "of", "or", "the", "to", "what"})
_HEADING = re.compile(r"#{1,6}\s")
_MOST_POINTERS = 5
_SATURATION = 1.2  # BM25's k1
_LENGTH_WEIGHT = 0.75  # BM25's b


def _terms(text: str, single_characters: bool) -> Iterator[str]:
    for word in _WORD.finditer(text.casefold()):
        if run := word[1]:  # Chinese has no spaces, so pairs of characters stand in for words
            yield from (run[at : at + 2] for at in range(len(run) - 1))
            if single_characters or len(run) == 1:
                yield from run
        elif word[0] not in _FILLER:
            yield _ENDING.sub("", word[0])


def _sections(document: Document) -> Iterator[tuple[Pointer, Counter[str]]]:
    lines = re.split(r"\r\n|\r|\n", document.text)
    starts = [number for number, line in enumerate(lines) if number == 0 or _HEADING.match(line)]
    ends = [*starts[1:], len(lines)]
    for start, end in zip(starts, ends, strict=True):
        terms = Counter(_terms("\n".join(lines[start:end]), single_characters=True))
        yield {"path": document.path, "sha256": document.sha256, "line": start + 1}, terms


def search(documents: Sequence[Document], query: str) -> list[Pointer]:
    sections = [section for document in documents for section in _sections(document)]
    mean_length = sum(terms.total() for _, terms in sections) / max(len(sections), 1)
    scores: dict[int, float] = {}
    for term in sorted(set(_terms(query, single_characters=False))):
        having = [number for number, (_, terms) in enumerate(sections) if term in terms]
        rarity = math.log(1 + (len(sections) - len(having) + 0.5) / (len(having) + 0.5))
        for number in having:
            terms = sections[number][1]
            damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * terms.total() / mean_length)
            scores[number] = scores.get(number, 0) + rarity * terms[term] / (terms[term] + damping)
    best_first = sorted(scores, key=lambda number: (-scores[number], number))
    return [sections[number][0] for number in best_first[:_MOST_POINTERS]]
