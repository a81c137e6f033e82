"""What a spec requires, and which of its tasks cite each thing."""

from collections.abc import Sequence
from typing import NamedTuple

# Patterns for the words that come before a number, in the languages that specs are written in.
REQUIREMENT = (
    r"requirements?|req\.?|requisitos?|exigences?|anforderung(?:en)?|требовани[ея]|要件|需求|要求|요구사항"
    r"|المتطلب(?:ات)?"
)
STORY = r"user story|story|historia de usuario|用户故事|用戶故事|使用者故事|ユーザーストーリー|사용자 스토리"


class Requirement(NamedTuple):
    path: str
    line: int
    id: str  # "2.3" for a criterion, "US1" for a story, or "FR-001"
    text: str
    list_path: str = ""
    tasks: Sequence[str] = ()  # the IDs of those that cite it


class Requirements(NamedTuple):
    found: Sequence[Requirement] = ()
    unread: Sequence[str] = ()  # for each file that could not be read, its path and why
