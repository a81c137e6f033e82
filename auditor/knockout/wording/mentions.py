"""The paths and names that a task's words hold."""

import re
from typing import Literal, NamedTuple

from auditor.knockout.languages.conventions import (
    CONFIG_PATH,
    PLATFORM_WORDS,
    PROGRAM_NAMES,
    SOURCE_PATH,
    TEST_PATH,
    is_a_products_name,
)

Sort = Literal["source", "test", "doc", "config", "data", "folder", "name", "command", "elsewhere"]


class Mention(NamedTuple):
    sort: Sort  # `elsewhere` is no part of the project: a URL, a home folder, a product's name
    text: str
    start: int
    end: int


PATH_SORTS = ("source", "test", "doc", "config", "data", "folder")

_DOC = re.compile(r"[^/.]\.(?:mdx?|rst|adoc)$")
_DATA = re.compile(r"[^/.]\.(?:json[lc]?|ya?ml|toml|ini|cfg|conf|xml|csv|tsv|txt|html?|lock|db|sqlite3?|png|svg|pdf)$")
_USUAL_FOLDER = re.compile(r"(?:src|lib|app|tests?|docs?|specs|scripts|packages|internal|cmd|pkg|\.github)/")
_ELSEWHERE = re.compile(r"://|^[~$%@]|^[A-Za-z]:[/\\]|^\.\./|^www\.|^[\w-]+\.(?:com|org|io|net|dev)(?:/|$)")
_PLACE_IN_FILE = re.compile(r"::|:L?\d|#|:(?=[A-Za-z_])")

_TOKEN = re.compile(
    r"`(?P<span>[^`]{1,300}+)`|(?P<bare>(?>[\w.@~$%<>{}*\[\]/:\\#-]|(?<=/)\(\w{1,40}\)(?=/))++)",
    re.ASCII,
)
_IDENTIFIER = re.compile(r"[A-Za-z_$][\w$]*+(?>(?:\.|::)[A-Za-z_$][\w$]*+)*+", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|_[A-Za-z]|\w\w(?:\.|::)[A-Za-z]\w")
_ROUTE = re.compile(r"(?<![\w./])/[\w{:<][\w/{}:<>.-]*+", re.ASCII)
_CALL = re.compile(r"(?<![\w$.])([A-Za-z_$][\w$.]*+)\((?!e?s\))([^()]{0,200}+)\)", re.ASCII)
_ARGUMENTS = re.compile(r"[\w$*.]*+(?:$|[ ]?[,:=])", re.ASCII)
_LONGEST_TOKEN = 300


def _sort_of_path(path: str) -> Sort | None:
    if CONFIG_PATH.search(path):
        return "config"
    if _DOC.search(path):
        return "doc"
    if SOURCE_PATH.search(path):
        return "test" if TEST_PATH.search(path) else "source"
    if _DATA.search(path):
        return "data"
    if path.endswith("/") or _USUAL_FOLDER.match(path):
        return "test" if TEST_PATH.search(path + "/") else "folder"
    return None


def _read_token(token: str, is_code: bool) -> tuple[Sort, str] | None:
    """`is_code` says that it stands in backticks, or before an opening bracket."""
    if not token:
        return None
    if " " in token:
        return ("name" if _CALL.match(token) else "command"), token
    if _ELSEWHERE.search(token) or is_a_products_name(token):
        return "elsewhere", token
    if token.startswith("/") and not SOURCE_PATH.search(token):
        return ("name", token) if _ROUTE.match(token) else None
    path = _PLACE_IN_FILE.split(token)[0].replace("\\", "/").removeprefix("./").lstrip("/")
    if sort := _sort_of_path(path):
        return sort, path
    if is_code or (
        _IDENTIFIER.fullmatch(token) and _LOOKS_LIKE_CODE.search(token) and not PLATFORM_WORDS.fullmatch(token)
    ):
        return "name", token
    return None


def find_mentions(text: str) -> list[Mention]:
    mentions = []
    for match in _TOKEN.finditer(text):
        start, end = match.span()
        if match["span"]:
            found = _read_token(match["span"].strip(), is_code=True)
        else:
            token = match["bare"].rstrip(".:]")
            end = start + len(token)
            if not token or len(token) > _LONGEST_TOKEN:
                continue
            if _is_call(_CALL.match(text, start)):
                found = ("name", token)
            else:
                found = _read_token(token.removeprefix("["), is_code=False)
        if found:
            mentions.append(Mention(*found, start, end))
    return mentions


def _is_call(match: re.Match[str] | None) -> bool:
    """`parse(text)` is one. `login(OAuth only)` and `Login(optional)` are a word and a remark."""
    if not match:
        return False
    name, arguments = match.groups()
    if _sort_of_path(name) and arguments:
        return False
    if not arguments or _LOOKS_LIKE_CODE.search(name):
        return True
    return name.islower() and len(name) > 1 and bool(_ARGUMENTS.match(arguments))


def find_calls(text: str) -> list[tuple[str, int]]:
    """Each name, and where it starts."""
    return [(match[1].rstrip("."), match.start()) for match in _CALL.finditer(text) if _is_call(match)]


def find_names(text: str) -> list[str]:
    return [name for mention in find_mentions(text) for name in names_in(mention, text)]


def names_in(mention: Mention, text: str) -> list[str]:
    names = []
    if mention.sort in PATH_SORTS:
        _, _, inside = text[mention.start : mention.end].partition(":")  # PATH::NAME
        names = _IDENTIFIER.findall(inside)[:1]
    elif mention.sort in ("name", "command"):
        names = _names_in_code(mention.text)
    return [name.replace("::", ".") for name in names]  # a definition's name has dots in every language


def _names_in_code(code: str) -> list[str]:
    routes = _ROUTE.findall(code)
    if routes:
        return routes
    identifiers = _IDENTIFIER.findall(code.partition("(")[0])
    if len(identifiers) == 1 and not code.startswith("-"):
        return identifiers
    called = [name for name, _ in find_calls(code)]
    return [name for name in identifiers if _LOOKS_LIKE_CODE.search(name)] + called


def outline(text: str, mentions: list[Mention]) -> str:
    """The text in lower case, with `<source>`, `<name>` and so on in place of what it mentions."""
    parts = []
    position = 0
    for mention in mentions:
        parts.append(text[position : mention.start])
        if mention.text.endswith("quickstart.md"):
            parts.append("quickstart ")  # to run this one document is a manual step
        parts.append(mention.text if re.fullmatch(PROGRAM_NAMES, mention.text) else f"<{mention.sort}>")
        position = mention.end
    parts.append(text[position:])
    return "".join(parts).lower()
