"""What a task does with each name and path that it gives: makes it, works in it, or only refers to it.

A mention is a place of work unless something says otherwise, so that a task in any language has its places.
"""

import re
from collections.abc import Iterator
from typing import Literal

from auditor.knockout.wording.mentions import PATH_SORTS, Mention, find_mentions
from auditor.knockout.wording.phrases import LINKS
from auditor.knockout.wording.places import AT_RUN_TIME, EXAMPLE, NEW_FEATURE, NOUN_FOLLOWS, WRITES_FILES

MentionRole = Literal["made", "place", "reference"]

_NEARBY = 120  # characters on each side of a mention
_MAKES = re.compile(
    r"(?:^|[.;:,] | and | [-–—] )(?:add|create|implement|define|write|introduce|build|declare)(?:e?d)?(?: or update)? "
    rf"(?:(?!(?:{LINKS}|or) )[^ ;:(]+ ){{0,4}}\(?$"
    r"|(?:新增|添加|实现|创建|新建|定义|编写)[^在中的为,;:]{0,8}$"
)
_THINGS = (
    "function|method|class|component|hook|helper|constant|model|service|module|file|type|interface|enum|test|command"
    "|endpoint|route|field|column|table|setting|option"
)
# In "Add `renew` validation", the name is only where the work goes.
_ENDS_THE_OBJECT = re.compile(rf"$|[^ a-z]| [^a-z]| (?:{LINKS}|and|(?:{_THINGS})(?:e?s)?)\b")
_MAKES_AFTER = re.compile(
    r" ?(?:関数|メソッド|クラス)?を(?:実装|作成|追加|定義)| ?(?:함수|클래스)?[을를]? ?(?:구현|생성)"
)
_REFERS = re.compile(
    r"(?:\b(?:call(?:s|ing)?|us(?:e|es|ing)|via|like|similar to|same as|as in|from|extend(?:s|ing)|based on|instead of"
    r"|rather than|such as|see|cf\.?|mirror\w*|follow\w*|reus\w+|match(?:es|ing)|after|before|next to|not|no|without|or"
    r"|formerly|per|(?:point|link)(?:s|ing)? to|(?:defined|described|found|listed|specified|shown) in)"
    r"|调用|使用|参考|参照|类似|例如|如)(?: (?:the|an?|new|existing))* ?$"
)
_TAKES_AWAY = re.compile(r"(?:\b(?:remov|delet|drop|renam|replac|mov|migrat)\w*|删除|移除)(?: \w+){0,3} ?$")
IS_A_PATTERN = re.compile(r"[*{}<>$…]|\.\.\.|path/to/|(?:^|/)(?:foo|bar|xxx)|NNN|XXX|YYYY")
CLAUSE_END = re.compile(r"[;。]|\. | [-–—] ")
_IN_SOURCES = re.compile(r"(?:^|/)src/[^.]*$")
_CALLS_ARGUMENTS = re.compile(r"^\([^()]{0,200}\)")


def _is_used_at_run_time(mention: Mention, clause: str, after: str) -> bool:
    """Such as a file that the program writes. No source file is, and no folder of sources."""
    if mention.sort not in PATH_SORTS or mention.sort in ("source", "test") or _IN_SOURCES.search(mention.text):
        return False
    is_worked_on = re.search(NEW_FEATURE, clause) and re.search(NOUN_FOLLOWS, after)
    return bool(is_worked_on or re.search(AT_RUN_TIME, clause))


def _role_of(mention: Mention, text: str) -> MentionRole:
    before = text[max(0, mention.start - _NEARBY) : mention.start].lower()
    after = _CALLS_ARGUMENTS.sub("", text[mention.end : mention.end + _NEARBY].lower())
    clause = CLAUSE_END.split(before)[-1]
    is_one_of_several = after.startswith((" or ", " (or ", " 或", "或"))
    is_a_pattern = mention.sort in PATH_SORTS and IS_A_PATTERN.search(mention.text)
    if is_one_of_several or is_a_pattern or _REFERS.search(clause) or re.search(EXAMPLE, before):
        return "reference"
    if _is_used_at_run_time(mention, clause, after) or (mention.sort in PATH_SORTS and re.search(WRITES_FILES, clause)):
        return "reference"
    if (_MAKES.search(before) and _ENDS_THE_OBJECT.match(after)) or _MAKES_AFTER.match(after):
        return "made"
    return "place"


def mentions_with_roles(text: str) -> Iterator[tuple[Mention, MentionRole]]:
    for mention in find_mentions(text):
        yield mention, _role_of(mention, text)


def is_taken_away(mention: Mention, text: str) -> bool:
    """Whether the task removes, renames or replaces it, so that it is rightly nowhere."""
    return _TAKES_AWAY.search(text[max(0, mention.start - _NEARBY) : mention.start].lower()) is not None
