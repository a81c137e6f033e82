"""The places where code may hand out an answer that it has not worked out."""

from auditor.knockout.languages.javascript import edits, parsing, syntax
from auditor.knockout.languages.kit.constant_cases import constant_cases_in
from auditor.knockout.languages.kit.edits import insertion
from auditor.knockout.languages.kit.fallbacks import answers_with_own_data
from auditor.knockout.languages.kit.syntax import fields, line_of, required
from auditor.knockout.languages.kit.walks import find_all
from auditor.knockout.languages.shape import ConstantCase, Definition, Fallback

_FAILING = " if (globalThis) throw new Error();"  # with a condition, so that a compiler finds no dead code


def constant_cases(path: str, source: bytes) -> list[ConstantCase]:
    return constant_cases_in(parsing.read(path, source).root)


def fallbacks(path: str, source: bytes, function: Definition) -> list[Fallback]:
    body = syntax.body_of(edits.parsed(path, source).function(function))
    found = []
    for attempt in find_all(body, "try_statement", stop_at=syntax.FUNCTIONS):
        for handler in filter(answers_with_own_data, fields(attempt, "handler")):
            found.append(Fallback(line_of(handler), insertion(required(attempt, "body").start_byte + 1, _FAILING)))
    return found
