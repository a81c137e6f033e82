"""A second reader's reply to a brief, as it was written."""

from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field, StrictBool

from auditor.errors import UsageError
from auditor.model.phrases import printable
from auditor.model.review import BRIEF_TITLE, Opinion, Quote
from auditor.read.files import Unreadable, read_input
from auditor.read.reply import Checksum, parse_reply_as

# JSON can spell half of a character, which nothing can print.
_Text = Annotated[str, BeforeValidator(lambda value: printable(value) if isinstance(value, str) else value)]


class _Quote(BaseModel):
    path: _Text
    line: int | None = None
    text: _Text


class _Answer(BaseModel):
    path: _Text
    task: _Text
    done: StrictBool | None
    why: _Text | None = None
    quotes: Annotated[list[_Quote], Field(fail_fast=True)] | None = None


class _Reply(BaseModel):
    checksum: Checksum
    tasks: list[_Answer] = Field(fail_fast=True)


class Reply(NamedTuple):
    checksum: str
    opinions: list[Opinion]


def read_reply(file: Path) -> Reply:
    data = read_input(file, "reply")
    if not data.strip():
        raise UsageError(f"the reply {file} is empty; see whether the reader ran")
    if data.startswith(BRIEF_TITLE.encode()):
        raise UsageError(f"{file} is the brief; give --review the reader's reply to it")
    try:
        reply = parse_reply_as(_Reply, data, answer_holds='"checksum"')
    except Unreadable as error:
        raise UsageError(f"the reply {file} {error}") from error
    opinions = []
    for answer in reply.tasks:
        if answer.done is not None:  # else the reader could not tell
            quotes = [Quote(quote.path, quote.line or 1, quote.text) for quote in answer.quotes or ()]
            opinions.append(Opinion(answer.path, answer.task, answer.done, answer.why or "", quotes))
    return Reply(reply.checksum, opinions)
