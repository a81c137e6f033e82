"""Reads one log line: ours, or one in any of the spellings that agents' own scripts use."""

import re
from typing import Any, get_args

from pydantic_core import SchemaValidator, ValidationError, from_json
from pydantic_core import core_schema as cs

from auditor.model.entry import LOG_VERSION, Entry, Event
from auditor.model.phrases import shorten
from auditor.read.clock import FIRST_MS, LAST_MS, parse_time

_EVENTS = get_args(Event)
_FLAGS = ("done", "finalize_ok", "finalize_skipped")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "none": False, "null": False}
_PAIR = re.compile(r"""([\w.-]++)=("(?:[^"\\]|\\.)*+"|'[^']*+'|[^\s"']\S*+|)(?:[\s,;]++|$)""")
_NUMERIC_TASK = re.compile(r'"task"\s*+:\s*+([\d.]++)', re.IGNORECASE)

_TEXT = cs.str_schema()
_POINTER = cs.typed_dict_schema(
    {
        "path": cs.typed_dict_field(_TEXT),
        "sha256": cs.typed_dict_field(_TEXT),
        "line": cs.typed_dict_field(cs.int_schema(), required=False),
    }
)
_DETAILS: dict[str, cs.CoreSchema] = {
    **dict.fromkeys(["id", "wording", "list", "reason", "stage", "query", "documents"], _TEXT),
    **dict.fromkeys(["check", "definition", "outcome", "tree", "verdict", "receipt"], _TEXT),
    **dict.fromkeys(["checks", "tests", "files", "repros", "wordings", "uncollected"], cs.dict_schema(_TEXT, _TEXT)),
    **dict.fromkeys(["withdrawn", "isolated", "completes"], cs.bool_schema()),
    "task": cs.str_schema(min_length=1),
    **dict.fromkeys(["tasks", "require", "paths", "reproduced"], cs.list_schema(_TEXT)),
    "sealed_tests": cs.dict_schema(_TEXT, cs.list_schema(_TEXT)),
    "hidden": cs.int_schema(),
    "twin": cs.list_schema(cs.int_schema(ge=1), min_length=2, max_length=2),
    "pointers": cs.list_schema(_POINTER),
}


def _validator(required: dict[str, cs.CoreSchema]) -> SchemaValidator:
    fields = {
        name: cs.typed_dict_field(schema, required=name in required) for name, schema in (_DETAILS | required).items()
    }
    return SchemaValidator(cs.typed_dict_schema(fields, config=cs.CoreConfig(strict=True)))


# Nearly every line is one that we wrote, and this reads it in one call.
_OURS = _validator(
    {
        "v": cs.literal_schema([LOG_VERSION]),
        "ts": cs.int_schema(ge=FIRST_MS, le=LAST_MS),
        "event": cs.literal_schema(list(_EVENTS)),
        "id": _TEXT,
    }
)


class NotText(ValueError):
    pass


def _pairs(line: str) -> dict[str, Any]:
    fields = {}
    position = 0
    while position < len(line):
        pair = _PAIR.match(line, position)
        if not pair:
            raise ValueError("it is neither a JSON object nor key=value pairs; quote a value that has spaces")
        quoted = pair[2][:1] in ('"', "'")
        fields[pair[1]] = pair[2][1:-1] if quoted else pair[2].rstrip(",;")
        position = pair.end()
    return fields


def _fields(line: str) -> dict[str, Any]:
    if "\0" in line or re.search("[\udc80-\udcff]", line):
        raise NotText("it is not UTF-8 text")
    if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
        raise ValueError("it is a merge conflict marker; keep the lines of both sides")
    if not line.startswith("{"):
        fields = _pairs(line)
    else:
        try:
            fields = from_json(line.removesuffix(","))
        except ValueError as error:
            raise ValueError(f"it is not one whole JSON object ({error})".replace("line 1 ", "")) from None
    return {name.strip().lower(): value for name, value in fields.items()}


def _task(fields: dict[str, Any], line: str) -> str | None:
    # Passing over `task_id` would turn one task's finalize into a trace for the whole spec.
    task = next((fields[name] for name in ("task", "task_id", "taskid") if fields.get(name) is not None), None)
    if task is None and "tasks" in fields and "v" not in fields:
        raise ValueError('it has "tasks" and no "task"; write a line for each task')
    if isinstance(task, float) and (written := _NUMERIC_TASK.search(line)):
        return written[1]  # 1.10 is not 1.1
    if task is not None and (type(task) not in (str, int, float) or not str(task).strip()):
        raise ValueError("its task is not an ID")
    return None if task is None else str(task).strip()


def _events(fields: dict[str, Any]) -> list[str]:
    named = str(fields.get("event") or "").strip().lower()
    events = [named] if named in _EVENTS and named not in fields.keys() & _FLAGS else []
    for flag in _FLAGS:
        truth = _TRUTH.get(str(fields.get(flag, False)).strip().lower())
        if truth is None:
            raise ValueError(f'its {flag} is "{shorten(str(fields[flag]), 20)}", not true or false')
        if truth:
            events.append(flag)
    return events or ([] if named and named not in _EVENTS else ["note"])


def _details(fields: dict[str, Any]) -> dict[str, Any]:
    if "v" not in fields:  # not our format, so a field with one of our names may mean anything
        return {name: fields[name] for name in ("reason", "stage") if isinstance(fields.get(name), str)}
    given = {name: value for name, value in fields.items() if value is not None and name != "task"}
    try:
        details: dict[str, Any] = _DETAILS_ONLY.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"its {first['loc'][0]} is malformed ({first['msg'].lower()})") from None
    return {**details, "v": LOG_VERSION}


_DETAILS_ONLY = _validator({})


def _any_spelling(line: str) -> list[Any]:
    fields = _fields(line.strip().lstrip("\ufeff"))
    if str(fields.get("v", LOG_VERSION)).removesuffix(".0") != str(LOG_VERSION):
        version = shorten(str(fields["v"]), 20)
        raise ValueError(f"its format is v{version} and this auditor reads v{LOG_VERSION}; upgrade the auditor")
    events = _events(fields)
    if not events:
        return []
    entry = _details(fields)
    if fields.get("ts") is not None:
        entry["ts"] = parse_time(fields["ts"])
    if task := _task(fields, line):
        entry["task"] = task
    return [{**entry, "event": event} for event in events]


def parse_line(line: str) -> list[Entry]:
    """The entries on a line, yet to be given their place. A ValueError says why the line is unreadable."""
    try:
        return [_OURS.validate_json(line)]
    except ValidationError:
        return _any_spelling(line)
