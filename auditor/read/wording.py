"""What a task's words say: its label, its tags, and the hash that a closure is bound to."""

import re
from functools import cache
from typing import cast

from auditor.model.task import ID_WORDS, Tag, TagKind

_NUMBER = r"\d{1,9}+(?>\.\d{1,9}+){0,9}+"
_CODE = rf"(?:[A-Za-z]{{1,4}}-?)?{_NUMBER}"
_LABEL = re.compile(
    rf"""(?:\*\*|__)?
    (?P<label>(?i:{ID_WORDS})[ ]?{_NUMBER}[a-z]?|{_CODE}(?:[-–]{_CODE})?(?:(?<!\b[a-z]\d)(?<!\b[a-z]\d\d)[a-z])?)
    (?P<end>(?>\\?[.:)*]|__){{0,6}}+)(?:[：、]|(?<=[.:)*])(?![0-9A-Za-z])|(?<=:)|(?=\s)|$)
    (?:[ ]+[-–—](?=\s))?""",
    re.VERBOSE,
)
_PLAIN_LABEL = re.compile(rf"(T?{_NUMBER}) (?=[^\s\-–—])")  # nearly every label, at a third of the cost
_WRAPPED_LABEL = re.compile(rf"\\?[\[`](T-?{_NUMBER})\\?[\]`](:?)(?=\s)")  # only T: `[US1]` marks a story
_CODE_SPAN = re.compile(r"``[^`]*+(?>`[^`]++){0,9}+``|`[^`]*+`")
# A tag follows a space, or a script that is written without any.
_TAG_OPENS = r"(?:(?<![^\s\u3000-\u9fff\uff00-\uffef])\(|(?<=\s\*\*)\(|（)"
_IN_BRACKETS = r"[(（](?>[^()（）]|\([^()]{0,200}+\)){0,200}+[)）]"
_TAG = rf"{_TAG_OPENS}(?:(check|test|file|repro)[ ]?[:：]((?>[^()（）]|{_IN_BRACKETS}){{1,2000}}+)|receipt)[)）]"
_WINDOWS_PATH = re.compile(r"[^/]*\\[A-Za-z0-9]|[^/\\]+\\\*[^/]*$")  # its backslashes escape nothing
_ALMOST_A_TAG = rf"{_TAG_OPENS}[ ]?(?:check|test|file|repro)s?[ ]?[:：]"


@cache
def _tag_pattern(source: str) -> re.Pattern[str]:
    """Their wide ranges of characters are slow to compile, so that waits until a title has a bracket."""
    return re.compile(source, re.IGNORECASE)


def split_label(text: str) -> tuple[str, bool, str]:
    """The leading ID, whether a `*` after it makes the task optional, and the rest."""
    if plain := _PLAIN_LABEL.match(text):
        return plain[1], False, text[plain.end() :]
    match = _LABEL.match(text) or _WRAPPED_LABEL.match(text)
    if not match:
        return "", False, text
    label, end = match.groups()
    title = text[match.end() :].lstrip()
    stars = end.count("*")
    if text.startswith("**") and stars < 2:
        title = f"**{title}"  # the bold goes on past the ID
    is_optional = stars % 2 == 1  # stars in pairs are bold
    return label, is_optional, title


def _outside_code(title: str) -> str:
    """Blanked rather than cut, so that a value in backticks can be read from the same place in the title."""
    return _CODE_SPAN.sub(lambda span: "_" * len(span[0]), title)


def almost_tags(title: str) -> list[str]:
    """The start of each thing that was probably meant as a tag, and is none."""
    text = _outside_code(title)
    real_starts = set()
    for match in _tag_pattern(_TAG).finditer(text):
        is_receipt = not match[1]
        if is_receipt or match[2].strip(" ,，"):
            real_starts.add(match.start())
    openings = _tag_pattern(_ALMOST_A_TAG).finditer(text)
    near_misses = [match[0] for match in openings if match.start() not in real_starts]
    return list(dict.fromkeys(near_misses))


def find_tags(title: str) -> tuple[Tag, ...]:
    tags = []
    for match in _tag_pattern(_TAG).finditer(_outside_code(title)):
        if not match[1]:
            tags.append(Tag("receipt", ""))
            continue
        kind = cast(TagKind, match[1].lower())
        listed = title[match.start(2) : match.end(2)]
        for written in re.split("[,，]", listed):
            value = written.strip().strip("`")
            if "`" not in written and not (kind == "file" and _WINDOWS_PATH.match(value)):
                value = value.replace("\\*", "*").replace("\\_", "_")  # as formatters write them
            if value:
                tags.append(Tag(kind, value))
    return tuple(dict.fromkeys(tags))
