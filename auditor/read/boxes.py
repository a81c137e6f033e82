"""Where a box may stand on a line."""

import re
from functools import lru_cache

_MARK = r"(?P<mark>[ ]?(?:[xXｘＸ_]|[^\w\]］】\\]\ufe0f?)?[ ]?)"
# Bold that goes on past the box is left open, which the wording hash does not see.
_BOX = rf"(?>\*\*|__|\\)?+[\[［【]{_MARK}\\?+[\]］】](?>(?:\*\*|__)(?=[\s|]|$))?+"
_SPACE = r"[ \t\u00a0\u3000]"
_TIGHT_BOX = r"[\[［【][ xX✓✔✅☑√]\ufe0f?[\]］】](?![(\[])"  # straight after its bullet
# Matches the start of every line. `[x](…)` and `[x][ref]` are links, but `[x][P]` is a box and a marker.
LINE_START = re.compile(
    rf"""(?P<indent>[ \t\u00a0\u3000\ufeff>]*+)
    (?:(?P<heading>\#{{1,6}}){_SPACE}++)?
    (?>(?P<marker>[-*+]|\d{{1,9}}[.)])(?:{_SPACE}++|(?={_TIGHT_BOX}))(?:>{_SPACE}*+)?){{0,9}}+
    (?:(?P<number>\d{{1,9}}(?>\.\d{{1,9}}){{1,9}}+)\.?{_SPACE}++(?=(?:\*\*|\\)?[\[［【]))?
    (?:{_BOX}(?!\(|\[(?![A-Z][A-Z0-9]{{0,5}}\]))(?P<star>\\?\*(?!\*(?!\*)))?)?""",
    re.VERBOSE,
)
_CELL = re.compile(rf"(?:^|(?<=\|))[ \t>]*+{_BOX}[ \t]*+(?=\||$)")
_TICKS = frozenset("xXｘＸ✓✔✅☑√☒🗸🗹")


def box_in_cell(line: str) -> re.Match[str] | None:
    return _CELL.search(line) if "|" in line else None


def find_box(line: str) -> re.Match[str] | None:
    """The match whose group `mark` is the inside of this line's box, if the line is a task."""
    start = LINE_START.match(line)
    if start and start["mark"] is not None and (start["heading"] or start["marker"] or start["number"]):
        return start
    return box_in_cell(line)


@lru_cache(maxsize=64)
def is_tick(mark: str) -> bool:
    return mark.strip(" \ufe0f") in _TICKS
