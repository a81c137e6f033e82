"""The pieces that the other patterns are built from."""

from auditor.knockout.languages.conventions import DOC_COMMENTS, PROGRAM_NAMES, REGISTRIES, TYPE_SYSTEMS

LINKS = (
    "for|in|into|to|of|on|at|with|without|from|by|as|that|which|when|if|under|across|using|via|per|so|about|after"
    "|before|between|against|covering|explaining|describing|showing|verifying|asserting|proving|where|until"
)
# The last word of an object says what it is: "config loader" is a loader, and "loader config" is config.
ADJECTIVES = rf"(?:(?!(?:{LINKS}|and) )[^ ,:;(]++ ){{0,6}}?"
TWO_ADJECTIVES = rf"{ADJECTIVES}(?:[^ :;(]++ and {ADJECTIVES})?"
ENDS = rf"(?=$|[,.:;]| ?\(| [-–—+→]| <\w+>| (?:{LINKS}|and)\b)"
MAKE = "add|create|write|author|draft|update|extend|expand|improve|revise|rewrite|edit|fix|correct|complete|finalize"
MAKE += "|provide|include|refresh|polish|adjust|enhance|modify|change|finish|amend|added|created|wrote|updated"
SET_UP = "set ?up|configure|initiali[sz]e|init|install|enable"
REMOVE = "remove|delete|drop|retire|removed|deleted"
CONFIRM = "verify|ensure|confirm|check|validate|make sure"


def verb_and_object(verbs: str, objects: str) -> str:
    return rf"^(?:{verbs})(?:(?:/| and | or )(?:{verbs}))? {ADJECTIVES}(?:{objects}){ENDS}"


def ends_on(words: str) -> str:
    """Chinese ends on the noun that matters, and Japanese on its verb."""
    return rf"^[^,:;(、。]{{0,80}}?(?:{words})(?:する|を行う)? ?(?:$|[,:;(。]|[-–—] )"


# No type or constant can do these by itself.
ACTION_VERBS = (
    "handle|parse|validate|render|display|show|compute|calculate|return|reject|raise|throw|send|save|load|fetch|sort"
    "|filter|search|convert|round|retry|cache|log|emit|persist|encrypt|hash|normali[sz]e|seriali[sz]e|format|print"
    "|detect|prevent|skip|read|count|sum|split|merge|trim|strip|escape|paginate|notify|refuse|upload"
)
BEHAVIOUR_VERBS = (
    f"{ACTION_VERBS}|implement|add|create|build|fix|support|export|import|store|wire|integrate|expose|allow|limit"
    "|register|develop|generate|accept"
)
TESTS = r"tests?|test (?:cases?|suites?|files?|coverage|functions?|scenarios?)|(?:regression|unit|e2e) coverage"
TEST_SORTS = (
    "unit|integration|contract|e2e|end-to-end|property|property-based|regression|failing|red|performance|acceptance"
    "|snapshot|golden|parametri[cz]\\w*|table-driven"
)
DOCS = (
    r"docs?|documentation|docstrings?|readme|changelog|release notes?|guides?|tutorial|runbook|adr|faq|<doc>"
    rf"|{DOC_COMMENTS}|(?:inline|code|doc|{DOC_COMMENTS}|explanatory|<name>) comments?"
    r"|(?:usage|code) examples?|typos?|licen[cs]e file"
    r"|(?:readme|changelog|docs|documentation|<doc>) (?:entry|section|file|notes?|updates?)|changeset"
)
CHECKS = (
    rf"tests?|suites?|lint|linters?|linting|type[- ]?check\w*|build|checks|ci|coverage|formatter|gates?|{PROGRAM_NAMES}"
)
CONFIG = (
    r"dependenc(?:y|ies)|deps|<config>|ci|ci/cd|(?:ci|ci/cd|github actions?"
    r"|release) (?:workflows?|pipeline|job|matrix)"
    rf"|github actions|linting|linter|(?:{PROGRAM_NAMES})(?: hooks?)?|lock ?file|dockerfile"
    rf"|(?:package|{REGISTRIES}) scripts?"
    rf"|(?:{PROGRAM_NAMES}|lint|linting|build|ci|{TYPE_SYSTEMS}|docker|test|project|package)"
    r" (?:config|configuration|settings)"
    r"|(?:linting|formatting) tools|(?:package|project) (?:metadata|version)|(?:config|configuration) files?"
)
TYPES = r"type (?:hints?|annotations?|definitions?|alias(?:es)?|declarations?)|typings?|enums?|constants?"
NAMED_TYPES = (
    rf"(?:<name>|{TYPE_SYSTEMS}|shared|core|domain|repository|service|abstract) (?:types?|interfaces?|protocols?)"
)
CODE_THINGS = (
    r"<source>|<test>|<name>|functions?|methods?|class(?:es)?|modules?|helpers?|imports?|shims?|code|logic|packages?"
)
OLD = "unused|dead|deprecated|legacy|obsolete|unneeded|leftover"
NOT_AT_RUN_TIME = r"(?!.*\b(?:when|whenever|after|on (?:upload|save|start\w*|exit)|automatically|older than|by id)\b)"
NOT_OF_DATA = (
    r"(?! (?:on|by|at) | from (?:the |an? )?(?:request|response|header|url|token|payload|input"
    r"|text|output|list|result))"
)
ZH_MAKE = "编写|撰写|添加|新增|增加|补充|补齐|创建|更新|完善|修改|写"
JA_MAKE = "(?:を|の)? ?(?:作成|追加|更新|整備|修正|拡充|書く|記載|追記)"
