"""Code that is seldom what a task is about: logging, a text for people, or a plain getter."""

import re
from collections.abc import Sequence
from typing import Literal

from tree_sitter import Node

from auditor.knockout.languages.kit.bodies import Body, Dialect
from auditor.knockout.languages.kit.syntax import parts
from auditor.knockout.languages.kit.walks import find_all

# `print` and `console.log` are often a program's output. `log.Fatal` ends it.
_LEVEL = r"(?:trace|debug|info|warn|warning|error|exception|critical|log|print|msg)(?:f|ln|w|context)?"
_LOGGER = r"(?:(?:\w+_)?_*(?:s?log|logging)|\w*logger)(?:\(.*?\))?"
_LOGS = re.compile(
    rf"(?:\w+\.)*#?{_LOGGER}\.(?:\w+\(.*\)\.)?{_LEVEL}|(?:(?:log|tracing)::)?{_LEVEL}(?<!print)(?<!println)!"
    r"|console\.(?:debug|trace)",
    re.IGNORECASE | re.DOTALL,
)
_SETS_LOGGING_UP = re.compile(
    r"(?:logging|s?log|structlog|log4js)\.(?:\w+\.)*(?:\w*(?:Config|Handler|Formatter)|configure|[sS]et[A-Z]\w+|New)"
    r"|(?:\w+\.)*(?:get_?[lL]ogger|createLogger)|.*\.(?:setLevel|addHandler|removeHandler|setFormatter)"
    r"|(?:\w*_logger|tracing_subscriber)::.*",
    re.DOTALL,
)
STATEMENT_LISTS = ("block", "statement_block", "statement_list", "switch_case", "switch_default")


def logging_in(body: Body) -> set[Node]:
    """The statements that call a logger, at any depth."""
    statements = [statement for block in find_all(body.node, *STATEMENT_LISTS) for statement in parts(block)]
    return {statement for statement in statements if _LOGS.fullmatch(body.dialect.callee_of(statement))}


def only_logs(statements: Sequence[Node], dialect: Dialect) -> bool:
    callees = map(dialect.callee_of, statements)
    return bool(statements) and all(_LOGS.fullmatch(callee) or _SETS_LOGGING_UP.fullmatch(callee) for callee in callees)


def incidental_kind(body: Body) -> Literal["text", "logging", "getter"] | None:
    if body.is_text:
        return "text"
    if only_logs(body.statements, body.dialect):
        return "logging"
    returns_field = re.fullmatch(rf"{re.escape(body.receiver)}\.#?\w+", body.returned)
    if body.receiver and (returns_field or body.returns_constant):
        return "getter"
    return None
