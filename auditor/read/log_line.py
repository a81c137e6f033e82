"""Reads one log line: ours, or one in any of the spellings that agents' own scripts use."""

import re
from typing import Any

from pydantic_core import ValidationError, from_json

from auditor.model.entry import LOG_VERSION, Entry
from auditor.model.phrases import shorten
from auditor.read.clock import parse_time
from auditor.read.log_schema import DETAILS, EVENTS, OUR_LINE

_FLAGS = ("done", "finalize_ok", "finalize_skipped")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "none": False, "null": False}
_PAIR = re.compile(r"""([\w.-]++)=("(?>[^"\\]|\\.)*+"|'[^']*+'|[^\s"']\S*+|)(?:[\s,;]++|$)""")
_NUMERIC_TASK = re.compile(r'"task"\s*+:\s*+([\d.]++)', re.IGNORECASE)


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
    given = [fields[name] for name in ("task", "task_id", "taskid") if fields.get(name) is not None]
    if not given:
        if "tasks" in fields and "v" not in fields:
            raise ValueError('it has "tasks" and no "task"; write a line for each task')
        return None
    task = given[0]
    if isinstance(task, float) and (written := _NUMERIC_TASK.search(line)):
        return written[1]  # 1.10 is not 1.1
    if type(task) not in (str, int, float) or not str(task).strip():
        raise ValueError("its task is not an ID")
    return str(task).strip()


def _events(fields: dict[str, Any]) -> list[str]:
    named = str(fields.get("event") or "").strip().lower()
    has_own_flag = named in _FLAGS and named in fields  # the flag decides, as in `event=done done=false`
    events = []
    if named in EVENTS and not has_own_flag:
        events.append(named)
    for flag in _FLAGS:
        truth = _TRUTH.get(str(fields.get(flag, False)).strip().lower())
        if truth is None:
            raise ValueError(f'its {flag} is "{shorten(str(fields[flag]), 20)}", not true or false')
        if truth:
            events.append(flag)
    is_unknown_event = bool(named) and named not in EVENTS
    if not events and not is_unknown_event:
        events.append("note")
    return events


def _details(fields: dict[str, Any]) -> dict[str, Any]:
    if "v" not in fields:  # not our format, so a field with one of our names may mean anything
        return {name: fields[name] for name in ("reason", "stage") if isinstance(fields.get(name), str)}
    given = {name: value for name, value in fields.items() if value is not None and name != "task"}
    try:
        details: dict[str, Any] = DETAILS.validate_python(given)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"its {first['loc'][0]} is malformed ({first['msg'].lower()})") from None
    return {**details, "v": LOG_VERSION}


def _any_spelling(line: str) -> list[Any]:
    fields = _fields(line.strip().lstrip("\ufeff"))
    if str(fields.get("v", LOG_VERSION)).removesuffix(".0") != str(LOG_VERSION):
        version = shorten(str(fields["v"]), 20)
        if not version[:1].isdigit():
            raise ValueError(f'its "v" is no version number; write {LOG_VERSION}, or leave it out')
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
        return [OUR_LINE.validate_json(line)]
    except ValidationError:
        return _any_spelling(line)
