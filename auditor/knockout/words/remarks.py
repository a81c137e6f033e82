"""What else a task says: that it wants tests or a stub, that it was put off, which tools and documents it means."""

from auditor.knockout.words.parts import (
    ADJECTIVES,
    BEHAVIOUR_VERBS,
    CONFIRM,
    ENDS,
    LINKS,
    MAKE,
    PROGRAM_NAMES,
    REMOVE,
    verb_and_object,
)

ALSO_TESTS = (
    rf"(?:\b(?:with|and|plus|including)|[+;,]) (?:(?:add|write|update|its|their|an?|unit|integration|regression) )*"
    rf"(?:tests?{ENDS}|test it)|(?:并|及|和|与)(?:编写|添加|补充)?(?:单元)?测试|とテスト"
)
WANTS_STUB = (
    r"^(?:stub|scaffold)\b|^(?:add|create|write|define|implement|provide|leave|set ?up)\b"
    rf" {ADJECTIVES}(?:stubs?|stubbed|placeholders?(?! text)|skeletons?|no-?op|scaffold\w*)\b"
    r"|\b(?:as|with) (?:an? )?(?:empty )?(?:stubs?|placeholders?|no-?op)\b|\(stubs?\b"
    r"|(?:创建|添加|预留).{0,30}(?:占位|骨架|桩|空实现)|(?:スタブ|雛形|スケルトン)[をの]?(?:作成|追加|用意)"
)
SPEC_FILES = (
    r"(?:^|/)(?:\.kiro|\.specify|openspec)/|^specs/|^(?:spec|plan|tasks|design|research|proposal"
    r"|requirements|data-model|quickstart)\.md$"
)
ABOUT_SPECS = (
    verb_and_object(
        f"{MAKE}|archive|sync", "specs?|specification|spec deltas?|proposal|design (?:notes?|doc|document)|task list"
    )
    + r"|^(?:research|decide|investigate) |^archive (?:the |this )?change"
    + r"|^(?:编写|更新|创建|验证).{0,20}(?:规范|设计文档)$"
)

_PUT_OFF = r"skipped|deferred|postponed|descoped|not done|not (?:yet )?implemented(?: yet)?|won'?t do|todo"
_WHY = (
    r" ?[:;–—]| - |, (?:no|not|see|will|needs?)\b| (?:for now|until|because|due to|by user"
    r"|to (?:an? |the )?(?:later|next|follow|future|phase|user|v\d|wp\d|#))"
)
_PUT_OFF_CJK = "待实现|未实现|暂不实现|暂缓|已跳过|已推迟|(?:mvp|暂时|本期) ?跳过|未実装|見送り|後回し"
# Read in the title itself. A remark stands apart, in brackets or after a dash, and is not the start of a phrase.
SKIP_REMARK = (
    rf"(?<!501 )(?<!\w)[(\[](?:{_PUT_OFF})(?:(?:{_WHY})[^()\[\]]{{0,200}})?[)\]]"
    rf"|(?<= [-–—] )(?:{_PUT_OFF})(?:\.?$|(?:{_WHY}).{{0,200}})|^(?:skipped|deferred|postponed):"
    rf"|[(（【](?:[^()（）]{{0,12}}[，,] ?(?=mvp))?(?:{_PUT_OFF_CJK})(?:[:：，,、][^()（）]{{0,100}})?[)）】]"
    r"|[(（](?:跳过|延期|スキップ|保留中)(?:[:：][^()（）]{0,100})?[)）]"
)


DOCUMENTS = {
    "readme": r"\breadme\b",
    "changelog": r"\bchange ?log\b|更新日志|変更履歴",
    "contributing": r"\bcontributing (?:guide|file|doc)|contributing\.md",
    "license": r"\blicen[cs]e file",
}
TOOLS = {
    "tests": r"\b(?:tests?|suites?)\b|测试|テスト",
    "lint": r"\blint(?:ers?|ing)?\b",
    "types": r"\btype[- ]?check|类型检查|型チェック",
    "build": r"\b(?:builds?|compiles?)\b|构建|编译|ビルド",
}
PROGRAMS = rf"\b(?:{PROGRAM_NAMES})\b"
FILLERS = f"{LINKS}|a|an|the|and|or|all|any|each|it|its|is|are|be|new|this|their|then|no|not|up|should|must"
LEADING_VERBS = (
    f"{BEHAVIOUR_VERBS}|{MAKE}|{REMOVE}|{CONFIRM}|run|test|refactor|simplify|rename|move|extract|define|make|use|set"
)
