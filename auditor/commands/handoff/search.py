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
_MOST_POINTERS = 5


def _terms(text: str, single_characters: bool) -> Iterator[str]:
    for word in _WORD.finditer(text.casefold()):
        if run := word[1]:  # Chinese has no spaces, so pairs of characters stand in for words
            yield from (run[at : at + 2] for at in range(len(run) - 1))
            yield from run if single_characters or len(run) == 1 else ()
        elif word[0] not in _FILLER:
            yield _ENDING.sub("", word[0])


def _sections(document: Document) -> Iterator[tuple[Pointer, Counter[str]]]:
    lines = re.split(r"\r\n|\r|\n", document.text)
    starts = [0, *(number for number, line in enumerate(lines) if number and re.match(r"#{1,6}\s", line))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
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
            damping = 1.2 * (0.25 + 0.75 * terms.total() / mean_length)
            scores[number] = scores.get(number, 0) + rarity * terms[term] / (terms[term] + damping)
    return [sections[number][0] for number in sorted(scores, key=lambda n: (-scores[n], n))[:_MOST_POINTERS]]
