"""Holds a second reader to a receipt: the checksum must be that of this content, and each quote must be in its file."""

import os
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from auditor.errors import UsageError
from auditor.judge.quotes import QuotedFile
from auditor.knockout.change.checksum import content_checksum
from auditor.knockout.change.files import Files
from auditor.model.phrases import shorten
from auditor.model.review import MOST_QUOTES, Opinion, Quote, Review
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey, id_key
from auditor.read.discover import is_record
from auditor.read.files import Unreadable
from auditor.read.review import read_reply

_LONGEST_PATH = 200  # in a message


class _DoesNotCount(Exception):
    """The message says why an answer does not count."""


def _from_root(root: Path, written: str) -> str:
    """By its text alone, so that no path in a reply is ever followed."""
    return Path(os.path.relpath(os.path.join(root, written.strip().replace("\\", "/")), root)).as_posix()


class _Quotes:
    def __init__(self, files: Files, lists: Sequence[str]) -> None:
        self._files = files
        self._is_list_or_log = is_record(lists)
        self._file = cache(lambda path: QuotedFile(files.content(files.now, path).decode("utf-8-sig", "replace")))

    def _at_its_true_line(self, quote: Quote) -> Quote:
        path = _from_root(self._files.root, quote.path)
        shown = shorten(quote.path, _LONGEST_PATH)
        if path not in self._files.now:
            raise _DoesNotCount(f"it quotes {shown}, which is no file of the project")
        try:
            line = self._file(path).line_of(quote.text, quote.line)
        except Unreadable as error:
            raise _DoesNotCount(f"it quotes {shown}, which {error}") from error
        if line is None:
            raise _DoesNotCount(f'it quotes "{shorten(quote.text)}", which is not in {shown}')
        return Quote(path, line, quote.text)

    def checked(self, opinion: Opinion) -> Opinion:
        if len(opinion.quotes) > MOST_QUOTES:
            raise _DoesNotCount(f"it has more than the limit of {MOST_QUOTES} quotes")
        quotes = [self._at_its_true_line(quote) for quote in opinion.quotes]
        of_work = [quote for quote in quotes if not self._is_list_or_log(quote.path)]
        if opinion.is_done and not of_work:
            raise _DoesNotCount("it is called done with no quote of its work")
        return opinion._replace(quotes=of_work)


def load_review(root: Path, specs: Sequence[SpecStatus], file: Path) -> Review:
    reply = read_reply(file)
    lists = [spec.path for spec in specs]
    files = Files(root, lists, file)
    if reply.checksum != content_checksum(files, lists, file):
        raise UsageError(
            f"the reply {file} is a review of other content: its checksum is not that of the tasks and files here. "
            "Untracked files count too. Undo what has changed since the brief, or have a new brief read"
        )
    keys = {}
    for spec in specs:
        for status in spec.tasks:
            for written in (status.id, f"{spec.spec.name}:{status.id}"):
                keys[spec.path, id_key(written)] = (spec.path, status.id)
    answers: dict[TaskKey, Opinion] = {}
    unknown_tasks = []
    for opinion in reply.opinions:
        key = keys.get((_from_root(root, opinion.path), id_key(opinion.task)))
        if key is None:
            unknown_tasks.append(f"{shorten(opinion.task)} in {shorten(opinion.path, _LONGEST_PATH)}")
        elif key not in answers or (answers[key].is_done and not opinion.is_done):  # of two answers, the doubt stands
            answers[key] = opinion
    quotes = _Quotes(files, lists)
    opinions = {}
    refused = {}
    for key, opinion in answers.items():
        try:
            opinions[key] = quotes.checked(opinion)
        except _DoesNotCount as why:
            doubt = "" if opinion.is_done else f'the reader calls it not done ("{shorten(opinion.why, 200)}"), but '
            refused[key] = f"{doubt}{why}"
    return Review(file, opinions, refused, unknown_tasks)
