"""Times, as epoch milliseconds."""

import re
import time
from datetime import datetime

from auditor.model.phrases import shorten

# 10^11 is the year 5138 in seconds and 1973 in milliseconds, so no real time is near the line.
FIRST_MS = 10**11
LAST_MS = 253_402_300_799_999  # the end of the year 9999
_EPOCH = re.compile(r"\d{1,20}(?:\.\d{1,20})?")


def now_or(given: int | None) -> int:
    return time.time_ns() // 1_000_000 if given is None else given


def parse_time(value: object) -> int:
    """Reads epoch ms, epoch seconds, or ISO 8601 with a zone. The ValueError's message names the cause."""
    if isinstance(value, str) and _EPOCH.fullmatch(value.strip()):
        value = float(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        if not 0 <= value <= LAST_MS:
            raise ValueError("the time is out of range for epoch seconds or milliseconds")
        is_seconds = value < FIRST_MS
        return round(value * 1000 if is_seconds else value)
    shown = shorten(str(value), 40)
    try:
        spelled = str(value).strip().upper().replace("/", "-").replace(" UTC", "Z").replace(" GMT", "Z")
        moment = datetime.fromisoformat(spelled)
    except ValueError:
        raise ValueError(f'"{shown}" is not epoch time, nor ISO 8601 such as 2026-01-31T08:00:00Z') from None
    if moment.tzinfo is None:
        raise ValueError(f'"{shown}" has no time zone, so it is ambiguous; add Z or an offset such as +08:00')
    milliseconds = round(moment.timestamp() * 1000)
    return max(0, min(LAST_MS, milliseconds))
