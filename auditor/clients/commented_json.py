"""Reads and edits JSON that has comments, as Gemini CLI's settings may. An edit keeps every comment."""

import json
import re
from typing import Any, NamedTuple

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"?|(?P<comment>//[^\r\n]*|/\*.*?(?:\*/|\Z))', re.DOTALL)
_NOT_SPACE = re.compile(r"\S")
_DECODER = json.JSONDecoder()


class Layout(NamedTuple):
    indent: str
    line_end: str


class _Item(NamedTuple):
    """A member of an object or an element of a list, and where it stands in the text."""

    name: str | None
    value: Any
    start: int
    value_start: int
    end: int


def _blanked(match: re.Match[str]) -> str:
    if match["comment"]:
        return re.sub(r"[^\r\n]", " ", match[0])
    return match[0]


def without_comments(text: str) -> str:
    """Spaces take each comment's place, so everything else stays on its line and column."""
    return _STRING_OR_COMMENT.sub(_blanked, text)


def _next_mark(plain: str, position: int) -> int:
    mark = _NOT_SPACE.search(plain, position)
    return mark.start() if mark else len(plain)


def _items(plain: str, opening: int) -> list[_Item]:
    items = []
    position = _next_mark(plain, opening + 1)
    while plain[position] not in "]}":
        start = position
        name = None
        if plain[opening] == "{":
            name, name_end = _DECODER.raw_decode(plain, position)
            colon = _next_mark(plain, name_end)
            position = _next_mark(plain, colon + 1)
        value, end = _DECODER.raw_decode(plain, position)
        items.append(_Item(name, value, start, position, end))
        position = _next_mark(plain, end)
        if plain[position] == ",":
            position = _next_mark(plain, position + 1)
    return items


class _Container:
    """One object or list in the text. Each edit returns the whole new text."""

    def __init__(self, text: str, opening: int, depth: int, layout: Layout) -> None:
        self.text = text
        self.plain = without_comments(text)
        self.opening = opening
        self.depth = depth
        self.layout = layout
        self.items = _items(self.plain, opening)

    def _new_line(self, depth: int) -> str:
        return self.layout.line_end + self.layout.indent * depth

    def _comments_between(self, start: int, end: int) -> str:
        matches = _STRING_OR_COMMENT.finditer(self.text, start, end)
        return "".join(match["comment"] + self._new_line(self.depth + 1) for match in matches if match["comment"])

    def _with_last_item(self, label: str, value: Any) -> str:
        new_line = self._new_line(self.depth + 1)
        written = json.dumps(value, indent=self.layout.indent, ensure_ascii=False)
        added = new_line + label + written.replace("\n", new_line)
        last_end = self.items[-1].end if self.items else self.opening + 1
        closing = _next_mark(self.plain, last_end)
        comments = self.text[last_end:closing].rstrip()
        space = self.text[last_end + len(comments) : closing] or self._new_line(self.depth)
        comma = "," if self.items else ""
        return self.text[:last_end] + comma + comments + added + space + self.text[closing:]

    def _without(self, item: _Item) -> str:
        before = self.text[: item.start]
        after = self.text[item.end :]
        if item is not self.items[-1]:
            comma = _next_mark(self.plain, item.end)
            after = self.text[item.end : comma] + self.text[comma + 1 :]
        elif len(self.items) > 1:
            comma = _next_mark(self.plain, self.items[-2].end)
            before = self.text[:comma] + self.text[comma + 1 : item.start]
        before += self._comments_between(item.start, item.end)
        if after.startswith(("\r", "\n")):  # so that no empty line is left
            before = before.rstrip()
        return before + after

    def _with_changed(self, item: _Item, wanted: Any) -> str:
        if isinstance(wanted, (dict, list)) and type(item.value) is type(wanted):
            return _Container(self.text, item.value_start, self.depth + 1, self.layout).step_towards(wanted)
        comments = self._comments_between(item.value_start, item.end)
        return self.text[: item.value_start] + comments + json.dumps(wanted, ensure_ascii=False) + self.text[item.end :]

    def _step_in_object(self, wanted: dict[Any, Any]) -> str:
        for item in self.items:
            if item.name not in wanted:
                return self._without(item)
            if item.value != wanted[item.name]:
                return self._with_changed(item, wanted[item.name])
        present = {item.name for item in self.items}
        missing = next(name for name in wanted if name not in present)
        return self._with_last_item(f"{json.dumps(missing, ensure_ascii=False)}: ", wanted[missing])

    def _step_in_list(self, wanted: list[Any]) -> str:
        if len(self.items) < len(wanted):
            return self._with_last_item("", wanted[len(self.items)])
        for position, wanted_value in enumerate(wanted):
            item = self.items[position]
            if item.value == wanted_value:
                continue
            if len(self.items) > len(wanted):
                return self._without(item)
            return self._with_changed(item, wanted_value)
        return self._without(self.items[-1])

    def step_towards(self, wanted: Any) -> str:
        """Adds, removes or changes one item."""
        if isinstance(wanted, dict):
            return self._step_in_object(wanted)
        return self._step_in_list(wanted)


def edited_to(text: str, wanted: dict[str, Any], layout: Layout) -> str:
    """`text` must hold one JSON object, or nothing but comments."""
    if not without_comments(text).strip():
        text += layout.line_end + "{}" + layout.line_end
    opening = _next_mark(without_comments(text), 0)
    while json.loads(without_comments(text)) != wanted:
        text = _Container(text, opening, 0, layout).step_towards(wanted)
    return text
