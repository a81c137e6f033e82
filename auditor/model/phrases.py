"""Small pieces of English that messages in every layer share."""

import re
from collections.abc import Iterable

MERGE_FIRST = "first, in a change that claims nothing"
_MARKERS = re.compile(r"(?:\[(?:P|US\d+)\] )+")  # Spec Kit's, which say the least
_LONGEST_PATH = 80
_SHORTEST_START = 20


def count(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def join_limited(names: Iterable[str], most: int = 8) -> str:
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return ", ".join(listed[:most]) + rest


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _shorten_between_words(text: str, most: int) -> str:
    """Text with few spaces, such as Chinese, is cut anywhere."""
    if len(text) <= most:
        return text
    whole_words = text[:most].rpartition(" ")[0].rstrip(" ,;:")
    return f"{whole_words}…" if len(whole_words) >= most // 2 else shorten(text, most)


def _final_path(title: str) -> str:
    """The last word, if it looks like a path. A remark in brackets may follow it."""
    if title.endswith(")"):
        title = title.rpartition(" (")[0] or title
    word = title.rpartition(" ")[2].strip("`'\".,;:")
    stem, _, ending = word.rpartition(".")
    is_file_name = bool(stem) and ending.isalpha() and ending.islower()
    return word if "/" in word or is_file_name else ""


def shorten_title(title: str, most: int = 60) -> str:
    """A path at the end is kept, since it is what tells similar tasks apart."""
    if len(title) > most and (markers := _MARKERS.match(title)):
        title = title[markers.end() :]
    if len(title) <= most:
        return title
    path = _final_path(title)
    if not path or len(path) > _LONGEST_PATH:
        return _shorten_between_words(title, most)
    room = max(most - len(path) - 1, _SHORTEST_START)
    start = title[: title.rindex(path)].rstrip(" `'\"")
    return f"{_shorten_between_words(start, room)} {path}".lstrip()


def new_claims_note(number: int, ref: str) -> str:
    return f"{count(number, 'new claim')} since the merge base with {ref}"


def duration(ms: int) -> str:
    for unit, size in (("day", 86_400_000), ("hour", 3_600_000), ("minute", 60_000), ("second", 1000)):
        if ms >= 2 * size:
            return count(ms // size, unit)
    return f"{ms} ms"


def near_miss(name: str, known: Iterable[str]) -> str:
    """A clause that offers the closest known name, or nothing."""
    from difflib import get_close_matches

    by_lower = {known_name.lower(): known_name for known_name in known}
    close = get_close_matches(shorten(name).lower(), by_lower, n=1)
    return f' (did you mean "{by_lower[close[0]]}"?)' if close else ""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    names = list(known)
    exist = f"the {kind}s are: {join_limited(names, 20)}" if names else "there are none"
    return f'unknown {kind} "{shorten(name)}"{near_miss(name, names)}; {exist}'


def printable(text: str) -> str:
    """File names and arguments can hold bytes that are not UTF-8, and JSON cannot."""
    return text.encode(errors="replace").decode()
