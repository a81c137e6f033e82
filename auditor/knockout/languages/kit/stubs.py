"""Tells a placeholder from work. A false stub blocks an honest task, so doubt means work."""

import re
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Body
from auditor.knockout.languages.kit.syntax import text

_NOT_IMPLEMENTED = (
    r"not[ _]?(?:yet[ _]?)?implemented|unimplemented|to be implemented|implement (?:me|this|later)\b"
    r"|待实现|未实现|待實現|未實現|未実装"
)
# "todo" is also what many programs are about, and Go has `context.TODO()`. So it counts in capitals, or as a label.
_TODO_LABEL = r"^[^\w\n]*(?:todo|fixme)\s*(?:[:：]|-\s|\(\w+\):|implement|[^\w\n]*$)"
_TODO = rf"(?-i:(?<![A-Za-z\d_.])(?:TODO|FIXME)(?![A-Za-z\d_]))|{_TODO_LABEL}"
_ANY_CASE_OR_LINE = re.IGNORECASE | re.MULTILINE

_UNFINISHED_CODE = re.compile(_NOT_IMPLEMENTED, _ANY_CASE_OR_LINE)
_UNFINISHED_ERROR = re.compile(f"{_NOT_IMPLEMENTED}|{_TODO}", _ANY_CASE_OR_LINE)
_UNFINISHED_OUTPUT = re.compile(f"{_NOT_IMPLEMENTED}|{_TODO_LABEL}", _ANY_CASE_OR_LINE)
_UNFINISHED_PAGE = re.compile(rf"^(?:{_NOT_IMPLEMENTED})|^(?-i:TODO|FIXME) ?[:：-]", re.IGNORECASE)
_LONGEST_TODO = 80
_UNFINISHED_HEADING = re.compile(f"{_TODO}|待实现|未实现|待實現|未實現|未実装", _ANY_CASE_OR_LINE)
_UNFINISHED_NOTE = re.compile(
    rf"{_NOT_IMPLEMENTED}|{_TODO}|placeholder|\bfor now\b|\bstub\b|占位|仮実装", _ANY_CASE_OR_LINE
)
_UNSUPPORTED = re.compile(r"(?:not|n't) support|unsupported|不支持|サポートしていません", re.IGNORECASE)
_MEANS_LATER = re.compile(r"\b(?:yet|later|soon|currently)\b|暂|尚", re.IGNORECASE)
_ASKS_FOR_MORE = re.compile(r"\b(?:add|also|include|too|as well|more|log)\b", re.IGNORECASE)
_ASKS_FOR_THE_WORK = re.compile(r"implement|\b(?:logic|actual\w*|real|code|stub|placeholder|for now)\b", re.IGNORECASE)
_PRINTS = re.compile(r"print|console|log|warn|info", re.IGNORECASE)


def stub_kind(body: Body) -> Literal["not_implemented", "todo", "empty"] | None:
    known = set(body.parameters)
    work = [statement for statement in body.statements if not body.dialect.is_trivial(statement, known)]
    if work:
        only_fails = all(_fails_as_unfinished(statement, body) for statement in work)
        return "not_implemented" if only_fails and not _declines_on_purpose(body) else None
    if _logs_and_is_to_log_more(body):
        return None
    if _has_unfinished_note(body) or _UNFINISHED_HEADING.search(body.comment_above):
        return "todo"
    if body.statements and all(_prints_a_todo(statement, body) for statement in body.statements):
        return "todo"
    is_empty = all(statement.text in (b"return", b"return;") for statement in body.statements)
    return "empty" if is_empty and not body.may_be_empty else None


def notes(body: Body) -> str:
    """Its comments and strings."""
    said = [body.comment_above, *body.dialect.comments_in(body.node), *body.dialect.strings_in(body.node)]
    return "\n".join(dict.fromkeys(filter(None, said))).replace("\r", "")


def _fails_as_unfinished(statement: Node, body: Body) -> bool:
    failure = body.dialect.failure_of(statement)
    if not failure:
        return False
    messages = body.dialect.strings_in(statement)
    return bool(_UNFINISHED_CODE.search(failure)) or any(map(_UNFINISHED_ERROR.search, messages))


def _declines_on_purpose(body: Body) -> bool:
    said = notes(body)
    if not body.may_decline or _UNFINISHED_NOTE.search(said) or _MEANS_LATER.search(said):
        return False
    return bool(_UNSUPPORTED.search(said))


def _has_unfinished_note(body: Body) -> bool:
    marks = _UNFINISHED_NOTE.findall("\n".join(body.dialect.comments_in(body.node)))
    # `placeholder_text` may well say "placeholder".
    return any(mark.isupper() or mark.lower() not in body.name.lower() for mark in marks)


def _logs_and_is_to_log_more(body: Body) -> bool:
    """Logging what it is given may be all its job. Then "TODO: add the address" does not stand in place of that."""
    comments = "\n".join([body.comment_above, *body.dialect.comments_in(body.node)])
    words = {word for statement in body.statements for word in re.findall(r"\w+", text(statement))}
    only_prints = all(_PRINTS.search(body.dialect.callee_of(statement)) for statement in body.statements)
    logs_its_input = only_prints and not words.isdisjoint(body.parameters)
    return logs_its_input and bool(_ASKS_FOR_MORE.search(comments)) and not _ASKS_FOR_THE_WORK.search(comments)


def _prints_a_todo(statement: Node, body: Body) -> bool:
    if not _PRINTS.search(body.dialect.callee_of(statement)):
        return False
    # A program about to-do lists prints its own data in those words.
    if not set(re.findall(r"\w+", text(statement))).isdisjoint(["self", "this", *body.parameters]):
        return False
    return any(map(_UNFINISHED_OUTPUT.search, body.dialect.strings_in(statement)))


def says_unfinished(line: str) -> bool:
    return _UNFINISHED_ERROR.search(line) is not None or "todo!" in line


def shows_only_a_todo(words: str) -> bool:
    """For all the text that a piece of markup shows."""
    return len(words) <= _LONGEST_TODO and bool(_UNFINISHED_PAGE.search(words))
