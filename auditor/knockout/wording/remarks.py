"""What else a task says: that it wants tests or a stub, that it was put off, which tools and documents it means."""

from auditor.knockout.languages.conventions import DOC_COMMENTS, LAUNCHERS, OTHER_LAUNCHERS, PROGRAM_NAMES
from auditor.knockout.wording.phrases import (
    ACTION_VERBS,
    ADJECTIVES,
    BEHAVIOUR_VERBS,
    CONFIRM,
    DOCS,
    LINKS,
    MAKE,
    REMOVE,
    verb_and_object,
)

WANTS_STUB = (
    r"^(?:stub|scaffold)\b|^(?:add|create|write|define|implement|provide|leave|set ?up)\b"
    rf" {ADJECTIVES}(?:stubs?|stubbed|placeholders?(?! text)|skeletons?|no-?op|scaffold\w*)\b"
    r"|\b(?:as|with) (?:an? )?(?:empty )?(?:stubs?|placeholders?|no-?op)\b|\(stubs?\b"
    r"|^make\b.{0,60}\b(?:answer|return|respond with) (?:an? |http )*501\b"
    r"|(?:创建|添加|预留).{0,30}(?:占位|骨架|桩|空实现)|(?:スタブ|雛形|スケルトン)[をの]?(?:作成|追加|用意)"
)
WANTS_NOTHING_DONE = (
    r"^(?:add|create|define|provide) (?:(?:an?|the|default|`[^`]*`,?) )*"
    r"(?:`?no[-_]?op(?![a-z])|(?:that|which) does nothing\b)"
    r"(?!.*\b(?:if|when|unless|for|on|but)\b)"  # then it has work to do in other cases
)
SWITCHES_OFF = r"\b(?:stop \w+ing|no longer|do not|don't|never|disable|suppress)\b"
WANTS_ACTION = rf"^(?:{ACTION_VERBS})\b"
NEW_ROUTE = (
    r"^(?:(?i:add|create|implement|build|expose) (?:(?:an?|the|new|endpoint|route) )*|(?:添加|新增|创建|实现) ?)"
    r"`?(?:GET|POST|PUT|PATCH|DELETE)`? `?(/[A-Za-z0-9_/{}:<>-]+)"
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

# How a task asks for what would otherwise be beside its point.
INCIDENTAL = {
    "text": r"repr|to_?string|string form|readable|\bdisplay\b|\bdebug\b",
    "logging": r"\blog(?:s|ged|ger|ging)?\b|\btrac(?:e|ing)\b|日志|ログ",
    "getter": r"\bgetters?\b|\baccessors?\b",
}
ABOUT_COMMENTS = rf"comments?\b|docstrings?|{DOC_COMMENTS}|inline|注释|文档字符串|コメント|주석"
MAY_TAKE_TEXT_OUT = (
    rf"\b(?:{REMOVE}|replace|rename|move|clean|trim|shorten|no longer|instead|outdated|stale)\b|删除|移除|替换|削除"
)
ABOUT_TESTS = r"\btest|测试|テスト|테스트|اختبار"
ABOUT_DOCS = r"\bdo[ck]umenta|\bdocs\b|文档|ドキュメント|문서|توثيق"
NAMES_DOCS = rf"\bdocument|\b(?:{DOCS})\b|{ABOUT_DOCS}"
PROMISES_TO_COMPUTE = (
    r"\b(?:check|validat|verif|comput|calculat|count|detect|determin|estimat|measur|fetch|load|look ?up|pars|quer)"
    r"|计算|校验|验证|检查|获取|計算|検証|判定|取得"
)

DOCUMENTS = {
    "readme": r"\breadme\b",
    "changelog": r"\bchange ?log\b|更新日志|変更履歴",
    "contributing": r"\bcontributing (?:guide|file|doc)|contributing\.md",
    "license": r"\blicen[cs]e file",
}
TOOLS = {
    "tests": r"\b(?:tests?|suites?)\b|测试|テスト",
    "end-to-end tests": r"\be2e\b|\bend[- ]to[- ]end tests?\b|端到端",
    "a check of coverage": r"\bcoverage\b|覆盖率|カバレッジ",
    "lint": r"\blint(?:ers?|ing)?\b",
    "types": r"\btype[- ]?check|类型检查|型チェック",
    "build": r"\b(?:builds?|compiles?)\b|构建|编译|ビルド",
}
PROGRAMS = rf"\b(?:{PROGRAM_NAMES})\b"
COMMAND = rf"^(?:\w+=\S+ )*(?:{PROGRAM_NAMES}|{LAUNCHERS}|{OTHER_LAUNCHERS}) (?!i\b|install|add)"
FILLERS = f"{LINKS}|a|an|the|and|or|all|any|each|it|its|is|are|be|new|this|their|then|no|not|up|should|must"
LEADING_VERBS = (
    f"{BEHAVIOUR_VERBS}|{MAKE}|{REMOVE}|{CONFIRM}|run|test|refactor|simplify|rename|move|extract|define|make|use|set"
)
