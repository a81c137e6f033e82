"""The hash of a task's wording, and the hashes that it may have had before a formatter ran or a remark was added.

A log holds only the hash, so the way back to a closure is to undo such edits and hash each result.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations, islice

HEADING = "# "  # starts the `markdown` of a task that is a heading
_MOST_REMARKS = 8
_MOST_MIXES = 64
_LONGEST_REMARK = 160
_LONGEST_TITLE = 4000

_DONE = r"done|completed?|finished|implemented|fixed|merged|shipped|resolved|verified|已?完成|完了|済み?"
_CHECK = r"[✅✓✔☑√]\ufe0f?|:(?:white|heavy)_check_mark:"
_HEX = r"[0-9a-f]{7,40}"
_HASH = rf"(?:(?:commits?|sha|checkpoint):? ?|@)`?{_HEX}`?|(?<=[(\[`]){_HEX}|(?=\d*[a-f])(?=[a-f]*\d){_HEX}"
_PULL = r"(?:(?:PR|MR|pull request):? ?[#!]?|GH-|\\?[#!])\d{1,7}"
_URL = r"https?://[^\s()<>]+/(?:pull|commits?|merge_requests)/[0-9a-f]+"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = rf"\d{{4}}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[/.]\d\d?[/.]\d{{4}}|(?:{_MONTH} \d\d?,?|\d\d? {_MONTH}) \d{{4}}"
_DATE = rf"(?:{_DAY})(?:[ T]\d\d:\d\d(?::\d\d)?Z?)?"
_FACT = rf"(?:{_URL}|{_DATE}|{_PULL}|{_HASH})(?![0-9a-z])"
_FILLER = r"[-–—:：,，;.。!()（）\[\]<>*_`\\/|→ ]"
_PIECE = rf"(?:{_CHECK}|(?:see )?{_FACT}|(?:status: ?)?(?:{_DONE})(?![a-z])(?: (?:in|on|at|via|by)(?= ))?)"
_REMARK = rf"{_FILLER}*+(?>{_PIECE}{_FILLER}*+)++"
_REMARK_STARTS = r"(?<! ) |(?<=[^ ])[(（\[，,;:：✅✓✔☑]"

_ESCAPE = r"\\([!-/:-@\[-`{-~])"
# Each is what a formatter writes, and what may have stood there.
_REWRITES = (
    (_ESCAPE, r"\1"),
    (r"\\(?= |$)", ""),  # two spaces at the end of a line
    (r"(?<![_\\])(?:(?<![A-Za-z0-9])_(?=[^\s_])|(?<=[^\s])_(?![A-Za-z0-9_]))|___", "*"),
    (r"(?<![*\\])(?:\*(?=[^\s*])|(?<=[^\s])\*(?!\*))|\*\*\*", "_"),
    (r"<(\w+://[^\s<>]+|[^\s<>@]+@[^\s<>]+)>", r"\1"),
    (r"(?<=\]\()([^\s()]+) \"([^\"]*)\"(?=\))", r"\1 '\2'"),
    (r"(?<=\]\()([^\s()<>]+)(?=\))", r"<\1>"),
    (r"\[([^\[\]]+)\]\(([^\s()]+)\)", r"(\1)[\2]"),
    (r"(?<=[A-Za-z0-9])_(?=[A-Za-z0-9])|(?<!\\)[#!]", r"\\\g<0>"),
    (r"&(?!\w+;)", "&amp;"),
    (r"\\?<(?!\w+://)", "&lt;"),
    (r"(?<!-)\\?>", "&gt;"),
    ("©", "&copy;"),
    ("—", "&mdash;"),
    ("→", "&rarr;"),
)
_CODE_SPAN = r"``.+?``|`[^`]+`"
_HEADING_ENDS = (*",;:!，；：！", *("#" * level for level in range(1, 7)))

_Edit = tuple[int, int, str]  # start, end, and what stood there
_compiled = cache(re.compile)  # few runs need these patterns, so none is compiled at start-up


def wording_hash(title: str) -> str:
    """For a title with no white space but spaces. Logs hold this hash, so what it ignores can never change."""
    plain = title.replace(" ", "").replace("**", "").replace("__", "")
    plain = unicodedata.normalize("NFC", plain).casefold().rstrip(".。✅✓✔\ufe0f")
    return hashlib.sha256(plain.encode()).hexdigest()[:16]


def _without_remarks(text: str) -> list[str]:
    """The text, and then what is left as each remark is taken off its end."""
    remark = _compiled(_REMARK, re.IGNORECASE)
    starts = _compiled(_REMARK_STARTS).finditer(text, max(1, len(text) - _LONGEST_REMARK))
    shorter = [text[: start.start()] for start in starts if remark.fullmatch(text, start.start())]
    return [text, *reversed(shorter[:_MOST_REMARKS])]


def _edits_by_kind(text: str) -> list[list[_Edit]]:
    spans = list(_compiled(_CODE_SPAN).finditer(text))
    prose = _compiled(_CODE_SPAN).sub(lambda span: "\0" * len(span[0]), text)
    kinds = []
    for pattern, template in _REWRITES:
        matches = _compiled(pattern).finditer(prose)
        kinds.append([(*match.span(), match.expand(template)) for match in matches if "\0" not in match[0]])
    kinds.append([(*span.span(), f"`{span[0]}`") for span in spans])
    return [edits for edits in kinds if edits]


def _mixes(groups: list[list[_Edit]]) -> Iterator[list[_Edit]]:
    for size in range(1, len(groups) + 1):
        for chosen in combinations(groups, size):
            yield [edit for group in chosen for edit in group]


def _apply(text: str, edits: list[_Edit]) -> str:
    pieces = []
    copied_to = 0
    for start, end, earlier in sorted(edits):
        if start >= copied_to:
            pieces += [text[copied_to:start], earlier]
            copied_to = end
    return "".join(pieces) + text[copied_to:]


def _before_formatting(text: str) -> Iterator[str]:
    """A formatter treats all places of one kind alike. Pairs and single places serve a title of mixed styles."""
    yield text
    kinds = _edits_by_kind(text)
    places = [[edit] for edits in kinds for edit in edits]
    pairs = [edits[first : first + 2] for edits in kinds for first in range(0, len(edits), 2)]
    for groups in (kinds, pairs, places):
        for edits in islice(_mixes(groups), _MOST_MIXES):
            emphasis_marks = sum(earlier in ("*", "_") and text[start] != "\\" for start, _, earlier in edits)
            if emphasis_marks % 2 == 0:
                yield _apply(text, edits)


@lru_cache(maxsize=4096)
def earlier_wordings(markdown: str) -> tuple[str, ...]:
    """The hashes that a task with this `markdown` may have had, its own first."""
    if len(markdown) > _LONGEST_TITLE:
        return ()
    first_line, _, wrapped = markdown.removeprefix(HEADING).partition("\n")
    titles = _without_remarks(f"{first_line} {wrapped}".rstrip())
    if wrapped:
        titles += [f"{shorter} {wrapped}" for shorter in _without_remarks(first_line)[1:]]
    spellings = [spelling for title in titles for spelling in _before_formatting(title)]
    if markdown.startswith(HEADING):
        spellings += [spelling + end for spelling in spellings[:_MOST_MIXES] for end in _HEADING_ENDS]
    return tuple(dict.fromkeys(map(wording_hash, dict.fromkeys(spellings))))


def gist(title: str) -> str:
    """A hash without markup or remarks. It is too loose to bind a closure."""
    # The number in `Fix issue #12` is all that tells it from the next task.
    titles = _without_remarks(title)
    shortest = next((text for text in titles if _compiled(r" #\d+$").search(text)), titles[-1])
    return wording_hash(_compiled(r"[*_\\<>`]").sub("", shortest))
