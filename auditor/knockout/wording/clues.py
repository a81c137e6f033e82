"""What a task gives to find its work by, from all that its list says of it."""

import re
from collections.abc import Iterable, Iterator

from auditor.knockout.model import Part, TaskText
from auditor.knockout.wording.mentions import PATH_SORTS, find_mentions, find_names, names_in
from auditor.knockout.wording.roles import is_taken_away, mentions_with_roles

_MOST_LINES_BELOW = 20
_LITERAL = re.compile(r"""["“„「]([^"“”„「」]{3,80})["”」]|(?<!\w)'([^']{3,80})'(?!\w)""")
_PROPERTY = re.compile(r"(?:property|属性|プロパティ)[ _]?(\d+)", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b")
_CALLED_A_FUNCTION = re.compile(r"\b([a-z]\w+) (?:function|method|helper|方法|函数)(?![a-z])", re.ASCII)
_CITATION = ("_Requirements", "_需求", "_要件", "Validates:", "Checkpoint:")


def unique(items: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(items))


def properties_in(text: str) -> list[str]:
    """The numbers in Kiro's "Property N"."""
    return _PROPERTY.findall(text)


def _words_that_may_be_names(title: str) -> list[str]:
    """As in "Add a layout to Hero" and "the login method". A Title In Capitals has none of the first sort."""
    capitalised = _CAPITALISED.findall(title)
    is_in_capitals = 2 * len(capitalised) >= len(title.split()) > 3
    return [*([] if is_in_capitals else capitalised), *_CALLED_A_FUNCTION.findall(title)]


def _without_paths(text: str) -> str:
    kept = []
    position = 0
    for mention in find_mentions(text):
        if mention.sort in (*PATH_SORTS, "elsewhere"):
            kept.append(text[position : mention.start])
            position = mention.end
    return " ".join([*kept, text[position:]])


def _places_in(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        for mention, role in mentions_with_roles(line):
            if mention.sort in PATH_SORTS and role != "reference":
                yield mention.text


def _made_in(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        for mention, role in mentions_with_roles(line):
            if role == "made":
                yield from [mention.text] if mention.sort in PATH_SORTS else names_in(mention, line)[:1]


def _only_referred_to(lines: Iterable[str]) -> list[str]:
    referred_to: list[str] = []
    worked_on: list[str] = []
    for line in lines:
        for mention, role in mentions_with_roles(line):
            (referred_to if role == "reference" else worked_on).extend(names_in(mention, line))
    return list(dict.fromkeys(referred_to).keys() - set(worked_on))


def _paths_that_stay(title: str) -> Iterator[str]:
    for mention, role in mentions_with_roles(title):
        if mention.sort in PATH_SORTS and role != "reference" and not is_taken_away(mention, title):
            yield mention.text


def own_lines(lines: Iterable[str]) -> list[str]:
    """Without those that only cite a requirement."""
    plain = (line.replace("**", "") for line in lines)
    return [line for line in plain if not line.startswith(_CITATION)]


def with_clues(part: Part, text: TaskText) -> Part:
    """`text` has the title without its labels and tags."""
    bullets = own_lines(text.bullets)
    below = own_lines(text.below)[:_MOST_LINES_BELOW]
    above = [text.parent, text.heading]
    speaks_for_it = [text.title, *bullets, *([text.heading] if text.is_alone_under_heading else [])]
    places = unique([*part.work_paths, *_places_in([text.title])])
    places = places or unique(_places_in([*bullets, *below])) or unique(_places_in(above))
    paths = [found.text for line in (text.title, *bullets) for found in find_mentions(line) if found.sort in PATH_SORTS]
    return part._replace(
        places=places,
        other_paths=unique(path for path in paths if path not in places),
        title_paths=unique([*part.work_paths, *_paths_that_stay(text.title)]),
        title_names=unique([*find_names(text.title), *_words_that_may_be_names(text.title)]),
        made=unique(_made_in(speaks_for_it)),
        used=tuple(sorted(_only_referred_to([text.title, *bullets]))),
        names_above=unique(name for line in above for name in find_names(line)),
        literals=unique("".join(found) for line in (text.title, *bullets) for found in _LITERAL.findall(line)),
        properties=unique(properties_in(" ".join([text.title, *bullets]))),
        text=text._replace(
            title=_without_paths(text.title),
            bullets=tuple(map(_without_paths, bullets)),
            below=tuple(map(_without_paths, below)),
            parent=_without_paths(text.parent),
            heading=_without_paths(text.heading),
        ),
    )
