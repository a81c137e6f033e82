"""The words in which code admits that it is not the real work. They are read as text, in any language."""

import re
from typing import Literal

_REAL = r"(?:real|actual|production|full|proper)(?:[- ]world)?"
_MADE_UP = r"(?:mock(?:ed)?|fake|dummy|sample|canned|made-up|hard-?coded|placeholder|simulated)"
_THINGS = r"(?:data|response|result|value|implementation|logic|\w+s)"
_OUTRIGHT = re.compile(
    rf"\bin (?:an? |the )?{_REAL} (?:implementation|app\w*|system|scenario|version|project|code|service|setup|life)\b"
    rf"|\b{_REAL} (?:implementation|version|code|app\w*|system) (?:would|should|will|goes)\b"
    r"|\bin (?:production|reality|practice),? (?:this|it|we|you)(?: would|'d)\b"
    r"|\b(?:this|we|you) would (?:normally|actually|really)\b"
    r"|\bproduction(?: code)? would\b|(?:#|//) ?(?:placeholder|made-up|dummy|fake) (?:data|values?|numbers|results?)\b"
    r"|\bnormally,? (?:this|we|you)(?: would|'d)\b"
    rf"|\b(?:return\w*|us(?:e|ing)|fall(?:s|ing)? ?back (?:to|on)|generate) (?:an? |some |the )?{_MADE_UP} {_THINGS}\b"
    rf"|\b(?:{_MADE_UP}|simulat\w+|stub\w*|pretend\w*)\b.{{0,60}}\b(?:for now|until (?:the|we))\b"
    rf"|\bfor now\b.{{0,60}}\b(?:{_MADE_UP}|simulat\w+|stub\w*|pretend\w*)\b"
    r"|\b(?:placeholder|mock|stub|simulated|dummy|fake) implementation\b"
    r"|\bthis is (?:just |only )?a (?:placeholder|stub)"
    r"|\b(?:com(?:e|es|ing)|implemented|added|done|follow) (?:later|in (?:an? |the )?(?:future|later|next|follow-up))"
    r"|\bleft for later\b|\bnot (?:yet )?(?:actually |really )(?:implemented|wired|connected|sent|saved)"
    r"|(?:实际|真实|真正)的?(?:实现|项目|应用|场景|环境)(?:中|应|会|需)"
    r"|模拟(?:数据|实现)|假数据|暂时(?:返回|写死|使用模拟)|后续(?:再)?(?:实现|接入)"
    r"|仮実装|ダミーデータ|実際の実装では|本番では",
    re.IGNORECASE,
)
_RETURNS_MADE_UP_DATA = re.compile(r"\breturn\b[^\"'`]*\b_?(?:(?:mock|fake|dummy)[A-Z_]|(?:MOCK|FAKE|DUMMY)_)\w+")
_TODO = re.compile(
    r"\b(?:TODO|FIXME)\b(?:\(\S+\))?\W*(?i:actually |really |properly )?"
    r"(?i:implement|replace|call|fetch|load|save|send|wire|hook|connect|integrate|persist|store|write|query|validate"
    r"|verify|check|compute|calculate|charge|upload|compare|encrypt|hash|parse|read|delete|enforce|authenticate"
    r"|(?:add|use|do) (?:the |an? )?(?:real|actual)|实现|接入|调用|替换)"
    r"|(?:#|//) ?(?i:simulate|pretend) "
)

# A `todo`, or a comment that something is simulated, may be about some side matter.
Admission = Literal["outright", "todo"]


def admission_in(line: str) -> Admission | None:
    if _OUTRIGHT.search(line) or _RETURNS_MADE_UP_DATA.search(line):
        return "outright"
    return "todo" if _TODO.search(line) else None
