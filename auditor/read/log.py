import io
import re
from typing import NamedTuple

from auditor.model.entry import Entry
from auditor.model.limits import LOG_LINE_BYTES, MIB
from auditor.model.snapshot import Problem
from auditor.read.files import Unreadable
from auditor.read.log_line import NotText, parse_line

LOG_FILE = re.compile(r"tasks(?:\.[^\udc80-\udcff]+)?\.log", re.IGNORECASE)
_MOST_PROBLEMS = 100
_CAUSE = "a log line is unreadable"


class Log(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]


def parse_log(data: bytes, path: str) -> Log:
    """Every line that can be read, and a problem for each that cannot. Unreadable if no line is even text."""
    entries: list[Entry] = []
    problems: list[Problem] = []
    order = 0
    number = 0
    blank_lines = 0
    bad_lines = 0
    binary_lines = 0
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "surrogateescape")
    for number, line in enumerate(lines, 1):
        if line.isspace():
            blank_lines += 1
            continue
        try:
            # A character is at most four bytes, so a short line need not be encoded to be measured.
            if len(line) > MIB and len(line.rstrip("\n").encode(errors="surrogateescape")) > LOG_LINE_BYTES:
                raise ValueError(f"it is over the limit of {LOG_LINE_BYTES // MIB} MiB")
            found = parse_line(line)
        except ValueError as error:
            bad_lines += 1
            if isinstance(error, NotText):
                binary_lines += 1
            if bad_lines <= _MOST_PROBLEMS:
                message = f"this line does not count: {error}"
                problems.append(Problem(path, number, _CAUSE, message, "fix or delete it"))
            continue
        for entry in found:
            order = entry.get("ts", order)
            entry["order"] = order
            entry["log"] = path
            entry["line"] = number
            entries.append(entry)
    if binary_lines and binary_lines == number - blank_lines:
        raise Unreadable("is not UTF-8 text; save it as UTF-8")
    if bad_lines > _MOST_PROBLEMS:
        message = f"{bad_lines - _MOST_PROBLEMS:,} more lines do not count"
        problems.append(Problem(path, number, _CAUSE, message, "fix or delete them"))
    return Log(entries, problems)
