"""The words that sort tasks into kinds, in English, Chinese and Japanese.

Patterns read a task's outline: its words in lower case, with `<source>`, `<test>`, `<doc>`, `<config>`, `<data>`,
`<folder>`, `<name>` or `<command>` in place of each path and piece of code.
"""

from typing import Literal

Kind = Literal["code", "tests", "refactor", "docs", "config", "types", "removal", "move", "setup", "check", "manual"]

_LINKS = (
    "for|in|into|to|of|on|at|with|without|from|by|as|that|which|when|if|under|across|using|via|per|so|about|after"
    "|before|between|against|covering|explaining|describing|showing|verifying|asserting|proving|where|until"
)
# The last word of an object says what it is: "config loader" is a loader, and "loader config" is config.
_ADJECTIVES = rf"(?:(?!(?:{_LINKS}|and) )[^ ,:;(]++ ){{0,6}}?"
_TWO_ADJECTIVES = rf"{_ADJECTIVES}(?:[^ :;(]++ and {_ADJECTIVES})?"
_ENDS = rf"(?=$|[,.:;]| ?\(| [-–—+→]| <\w+>| (?:{_LINKS}|and)\b)"
_MAKE = "add|create|write|author|draft|update|extend|expand|improve|revise|rewrite|edit|fix|correct|complete|finalize"
_MAKE += "|provide|include|refresh|polish|adjust|enhance|modify|change|finish|amend|added|created|wrote|updated"
_SET_UP = "set ?up|configure|initiali[sz]e|init|install|enable"
_REMOVE = "remove|delete|drop|retire|removed|deleted"
_CONFIRM = "verify|ensure|confirm|check|validate|make sure"


def _asks(verbs: str, objects: str) -> str:
    return rf"^(?:{verbs})(?:(?:/| and | or )(?:{verbs}))? {_ADJECTIVES}(?:{objects}){_ENDS}"


def _ends(words: str) -> str:
    """Chinese ends on the noun that matters, and Japanese on its verb."""
    return rf"^[^,:;(、。]{{0,80}}?(?:{words})(?:する|を行う)? ?(?:$|[,:;(。]|[-–—] )"


BEHAVIOUR_VERBS = (
    "implement|add|create|build|fix|support|handle|export|import|parse|validate|render|display|show|compute|calculate"
    "|return|reject|raise|throw|send|save|store|load|fetch|sort|filter|search|convert|round|retry|cache|log|emit|wire"
    "|integrate|expose|persist|encrypt|hash|normali[sz]e|seriali[sz]e|format|print|detect|prevent|allow|limit|skip"
    "|read|count|sum|split|merge|trim|strip|escape|paginate|notify|register|develop|generate|accept|refuse|upload"
)
_TESTS = r"tests?|test (?:cases?|suites?|files?|coverage|functions?|scenarios?)|(?:regression|unit|e2e) coverage"
_TEST_SORTS = (
    "unit|integration|contract|e2e|end-to-end|property|property-based|regression|failing|red|performance|acceptance"
    "|snapshot|golden|parametri[cz]\\w*|table-driven"
)
_DOCS = (
    r"docs?|documentation|docstrings?|readme|changelog|release notes?|guides?|tutorial|runbook|adr|faq|<doc>|jsdoc"
    r"|(?:inline|code|doc|jsdoc|godoc|explanatory|<name>) comments?|(?:usage|code) examples?|typos?|licen[cs]e file"
    r"|(?:readme|changelog|docs|documentation|<doc>) (?:entry|section|file|notes?|updates?)|changeset"
)
_TOOLS = (
    r"ruff|mypy|pyright|flake8|pylint|black|eslint|prettier|biome|tsc|pytest|vitest|jest|playwright|tox|clippy"
    r"|golangci-lint|gofmt|shellcheck|pre-commit"
)
_CHECKS = rf"tests?|suites?|lint|linters?|linting|type[- ]?check\w*|build|checks|ci|coverage|formatter|gates?|{_TOOLS}"
_CONFIG = (
    r"dependenc(?:y|ies)|deps|<config>|ci|ci/cd|(?:ci|ci/cd|github actions?"
    r"|release) (?:workflows?|pipeline|job|matrix)"
    rf"|github actions|linting|linter|(?:{_TOOLS})(?: hooks?)?|lock ?file|dockerfile|(?:package|npm) scripts?"
    rf"|(?:{_TOOLS}|lint|linting|build|ci|typescript|docker|test|project|package) (?:config|configuration|settings)"
    r"|(?:linting|formatting) tools|(?:package|project) (?:metadata|version)|(?:config|configuration) files?"
)
_TYPES = r"type (?:hints?|annotations?|definitions?|alias(?:es)?|declarations?)|typings?|enums?|constants?"
_NAMED_TYPES = r"(?:<name>|typescript|shared|core|domain|repository|service|abstract) (?:types?|interfaces?|protocols?)"
_CODE_THINGS = (
    r"<source>|<test>|<name>|functions?|methods?|class(?:es)?|modules?|helpers?|imports?|shims?|code|logic|packages?"
)
_OLD = "unused|dead|deprecated|legacy|obsolete|unneeded|leftover"
_AT_RUN_TIME = r"(?!.*\b(?:when|whenever|after|on (?:upload|save|start\w*|exit)|automatically|older than|by id)\b)"
_NOT_OF_DATA = (
    r"(?! (?:on|by|at) | from (?:the |an? )?(?:request|response|header|url|token|payload|input"
    r"|text|output|list|result))"
)
_ZH_MAKE = "编写|撰写|添加|新增|增加|补充|补齐|创建|更新|完善|修改|写"
_JA_MAKE = "(?:を|の)? ?(?:作成|追加|更新|整備|修正|拡充|書く|記載|追記)"

# The first row that matches decides.
KINDS: tuple[tuple[Kind, str], ...] = (
    # A person's step
    ("manual", r"^manual(?:ly)?(?::| (?:\w+ )?(?:test|verif|check|qa|smoke|review|confirm|validat|run|inspect|step))"),
    ("manual", rf"^(?:{_CONFIRM}|test|try|run|perform|do)\b.*\b(?:manual(?:ly)?|by hand|visually)\b"),
    ("manual", r"^(?:try|test|check|verify)\b.* (?:on|in) (?:an? |the )?(?:real \w+|i?phone|device|staging|browser)\b"),
    (
        "manual",
        r"^(?:try (?:it|out)|smoke[- ]test|dogfood|walk through|ask the (?:team|maintainer|owner)"
        r"|deploy to|release v\d)\b",
    ),
    ("manual", r"^(?:deploy|publish|roll out|ship)\b.* to (?:the )?(?:staging|prod\w*|npm|pypi|<name>$|app store)"),
    (
        "manual",
        r"^deploy(?:$| (?:it|the (?:app|service|site|release)))|^(?:commit|push) (?:and push|(?:all "
        r"|the )?(?:changes|branch)(?:$| and))",
    ),
    ("manual", r"^(?:get|obtain|request|await) .*(?:sign-?off|(?:approval|review|feedback)(?:$| from))"),
    ("manual", r"^(?:open|submit|merge|raise|create) (?:an?|the|draft) (?:draft )?(?:pr|pull request)" + _ENDS),
    ("manual", r"^(?:merge (?:the )?(?:branch|pr|to main)|(?:tag|cut|publish) (?:an?|the) (?:\w+ )?release)\b"),
    (
        "manual",
        r"^(?:review|investigate|research|discuss|reproduce):? (?!and |model|service|page|form|endpoint|component)",
    ),
    ("manual", r"^decide (?:whether|on|to|how|between)\b|^(?:audit|inspect) (?:the )?(?:existing|current|code|<\w+>)"),
    ("manual", r"^(?:final |code |peer |security )+(?:review|audit)\b|^sign[- ]off"),
    ("manual", rf"^(?:run|execute|follow|{_CONFIRM})\b.{{0,40}}quickstart"),
    (
        "manual",
        r"^(?:手动|手工|人工)(?:测试|验证|检查|确认|验收)|^(?:部署|发布)到|^(?:代码)?(?:审查|评审)|^调研|^提交 ?pr",
    ),
    ("manual", r"(?:手動|目視|実機)で?(?:テスト|確認|検証)|動作確認|(?:本番|ステージング)(?:環境)?[へに]の?デプロイ"),
    ("manual", _ends("コードレビュー|レビューを(?:受ける|依頼)|調査")),
    # Only to run something
    (
        "check",
        r"^(?:final )?(?:checkpoint|quality gates?)(?:$| ?[-–—:,(\d])|^(?:最终)?检查点|^(?:最終)?チェックポイント",
    ),
    (
        "check",
        rf"^(?:re-?)?(?:run|execute) {_TWO_ADJECTIVES}(?:{_CHECKS}|verification)(?:{_ENDS}| (?:locally|again|-))"
        r"(?! (?:in parallel|when|on (?:save|upload|each|every)))",
    ),
    ("check", rf"^(?:re-?)?run (?:<command>|(?:{_TOOLS}|npm|pnpm|yarn|cargo|make|go)\b){_AT_RUN_TIME}"),
    (
        "check",
        rf"^(?:{_CONFIRM}|all)\b[^,:;]{{0,60}}(?:\b(?:{_CHECKS})|<command>) (?:still |all |is |are )*"
        r"(?:pass(?:es|ing)?|green|clean|succeeds?)\b",
    ),
    ("check", rf"^(?:{_CHECKS}|<command>) (?:pass(?:es)?|green|clean)\b|^(?:lint|type-?check)(?:$| and |,)"),
    (
        "check",
        rf"^(?:运行|执行|跑) ?(?:<command>|.{{0,20}}(?:测试|检查|{_TOOLS}|lint))|(?:测试"
        rf"|{_TOOLS}) ?(?:全部|均|都)?通过",
    ),
    ("check", r"テスト(?:を|の)?実行(?:する|$|し)|テストが(?:すべて|全て)?(?:通る|パス|成功)"),
    # Tests
    ("tests", _asks(f"{_MAKE}|implement|build|port", f"{_TESTS}|<test>")),
    ("tests", rf"^(?:{_MAKE}) (?:(?:{_TEST_SORTS}),? ){{1,3}}and (?:\w+ )?tests\b"),
    (
        "tests",
        rf"^(?:(?:{_TEST_SORTS}) )+tests?\b"
        r"(?! (?:runner|mode|framework|harness|infrastructure))|^(?:e2e|red|red-first|tests?):|^<test>",
    ),
    ("tests", r"^test (?!mode|runner|data|framework|infrastructure|environment|setup|helpers?|utilit)|^property \d"),
    (
        "tests",
        rf"^(?!(?:{BEHAVIOUR_VERBS}|{_REMOVE}|run|move|rename|fix) ){_ADJECTIVES}(?:{_TEST_SORTS}) tests?{_ENDS}",
    ),
    ("tests", r"^tests (?:for|of|in|that)\b"),
    ("tests", r"^cover .* with (?:\w+ )?tests"),
    ("tests", rf"^(?:为.{{1,40}}?)?(?:{_ZH_MAKE}|实现)[^,:;(并]{{0,40}}测试(?:用例|文件)? ?(?:$|[,:;(。<])"),
    ("tests", r"^(?:单元|集成|属性|契约|端到端)测试|^测试(?!模式|环境|框架|数据|覆盖率)"),
    (
        "tests",
        _ends(f"(?:单元|集成|属性|契约|端到端|性能|场景)测试|テスト(?:ケース|コード)?(?:{_JA_MAKE}|[をの]?実装)?"),
    ),
    # Docs
    ("docs", r"^(?:document (?!model|upload|service|store|parser|class|search)|docs?:|documentation\b)"),
    ("docs", r"^(?:describe|explain|mention|clarify|reword|proofread|write up)\b(?!.*\b(?:message|output|response)\b)"),
    ("docs", _asks(_MAKE, _DOCS) + r"(?! (?:when|after|on every)\b)"),
    ("docs", rf"^(?:(?:api|user|developer|migration|usage|<doc>) )?(?:{_DOCS}){_ENDS}"),
    (
        "docs",
        rf"^(?:{_MAKE}) {_ADJECTIVES}comments? (?:explaining|describing|that explains?|(?:to|in) <(?:source|name)>)",
    ),
    (
        "docs",
        rf"^(?:{_MAKE}|note|record|list) [^,;]{{0,80}} (?:in|to) (?:the )?(?:\w+ )?(?:readme|changelog"
        rf"|docs|documentation){_ENDS}",
    ),
    (
        "docs",
        rf"^(?:(?:为|在).{{1,40}}?)?(?:{_ZH_MAKE})[^,:;(]{{0,40}}"
        r"(?:文档|说明|指南|注释|手册|教程|readme|changelog|更新日志|文档字符串) ?(?:$|[,:;(。<]|中)",
    ),
    (
        "docs",
        rf"^(?:{_ZH_MAKE}) ?<doc>|^[^ ,:]{{0,8}}(?:指南|手册)$|^文档(?:更新|化|编写|:)|^在 ?(?:readme|<doc>|文档)",
    ),
    (
        "docs",
        _ends(
            rf"(?:ドキュメント|ガイド|手順書|readme|changelog|<doc>|docstring|jsdoc) ?{_JA_MAKE}|ドキュメント化|文書化"
        ),
    ),
    ("docs", r"^(?:readme|changelog|<doc>|ドキュメント) ?に"),
    # Work that asks for no new behaviour
    ("refactor", r"^(?:refactor|simplify|restructure|reorgani[sz]e|tidy|inline <name>)\b|^(?:重构|简化)|リファクタ"),
    ("refactor", r"\b(?:no|without(?: any)?) (?:behaviou?r(?:al)? changes?|chang\w+ (?:its |in |of )?behaviou?r)"),
    (
        "refactor",
        _asks("rename|extract|split|consolidate|deduplicate|clean ?up", _CODE_THINGS) + _AT_RUN_TIME + _NOT_OF_DATA,
    ),
    ("refactor", rf"^(?:extract|split|pull) .* (?:into|to) {_ADJECTIVES}(?:{_CODE_THINGS}){_ENDS}"),
    (
        "refactor",
        r"^(?:code )?clean ?up(?:$| and refactor)|^rename \w+ to (?:\w+$|<name>)|^(?:remove"
        r"|reduce) (?:code )?duplication",
    ),
    ("refactor", r"^(?:重命名|提取|抽取|拆分).{0,30}(?:<name>|函数|方法|模块)|^清理代码|^代码(?:清理|重构)"),
    ("refactor", _ends("共通化|関数の(?:分割|抽出)|リネーム")),
    (
        "removal",
        rf"^(?:{_REMOVE}|clean ?up) (?:the |all |any )?(?:{_OLD})\b(?! (?:sessions|tokens|records|rows"
        rf"|entries|accounts|users|uploads)){_AT_RUN_TIME}",
    ),
    (
        "removal",
        _asks(
            _REMOVE,
            rf"{_CODE_THINGS}|<doc>|<config>|<folder>|dependenc(?:y|ies)|tests?|flag|option|command|endpoint|support",
        )
        + _AT_RUN_TIME
        + _NOT_OF_DATA,
    ),
    ("removal", r"^(?:删除|移除|清理) ?(?:<(?:source|test|doc|name|folder)>|.{0,6}(?:未使用|废弃|无用|旧的?代码))"),
    ("removal", r"(?:未使用|不要な|非推奨|<source>|<name>).{0,20}削除(?:する)?$"),
    ("move", _asks("move|relocate", f"{_CODE_THINGS}|<doc>|<folder>|tests|types|constants") + _AT_RUN_TIME),
    (
        "move",
        r"^(?:move|relocate) .* (?:to|into) <(?:source|test|doc)>|^(?:移动|迁移) ?<"
        r"|^[将把].*移动?[到至] ?<|> ?[にへ]移動",
    ),
    (
        "config",
        _asks(f"{_MAKE}|{_SET_UP}|upgrade|pin|bump", _CONFIG) + r"(?<!task dependencies)(?! between)" + _AT_RUN_TIME,
    ),
    (
        "config",
        r"^bump .*version|^(?:bump|pin|upgrade) (?:\S+ ){1,2}(?:to|at) \W*v?\d|^(?:bump|pin"
        r"|upgrade) .*<config>|^(?:require|target|drop) (?:node|python|<elsewhere>) ?\W*\d",
    ),
    (
        "config",
        rf"^(?:add|install) .* (?:as an? |to (?:the )?)(?:\w+ )?dependenc|^(?:{_SET_UP}) (?:{_TOOLS}"
        r"|linting|typescript)\b",
    ),
    (
        "config",
        r"^(?:添加|安装|更新|升级|配置).{0,30}(?:依赖项?|版本号|<config>) ?(?:$|[,:(])|^配置 ?(?:ci"
        r"|eslint|ruff|pytest)",
    ),
    ("config", _ends(rf"(?:依存関係|依存パッケージ|<config>) ?{_JA_MAKE}|(?:ci|ci/cd|eslint|lint) ?の?設定")),
    ("types", _asks(f"{_MAKE}|define|declare", f"{_TYPES}|{_NAMED_TYPES}") + "(?! and (?:helpers|functions|logic))"),
    ("types", _asks("define|declare", "types?|interfaces?|protocols?")),
    ("types", r"^(?:add|create) (?:an? |the )?(?:types|(?:interface|type|protocol) <name>)" + _ENDS),
    (
        "types",
        r"^(?:定义|添加|补充).{0,30}(?:类型注解|类型定义|类型提示|枚举|常量)|^定义.{0,30}(?:接口|类型) ?(?:$|[,:(])",
    ),
    ("types", _ends(rf"型定義(?:{_JA_MAKE})?|(?:型|インターフェース|定数)[をの]?定義")),
    (
        "setup",
        _asks(
            f"create|add|establish|{_SET_UP}",
            r"(?:project|directory|folder|package|module|repo\w*) (?:structure|layout)"
            r"|skeleton|scaffold(?:ing)?|empty (?:<name> |\w+ )?(?:package|module)|<folder>(?: \w+)?",
        )
        + _AT_RUN_TIME,
    ),
    (
        "setup",
        r"^scaffold\b|^(?:set ?up|initiali[sz]e) (?:the |an? )?(?:\S+ )?(?:project|repo|repository|package|monorepo)"
        + _ENDS,
    ),
    ("setup", r"^(?:创建|建立|搭建|初始化).{0,30}(?:目录结构|项目结构|包结构|骨架|脚手架)|^(?:初始化项目|项目初始化)"),
    ("setup", r"(?:ディレクトリ|プロジェクト|フォルダ)(?:構造|構成|の?初期化|の?セットアップ)|雛形"),
)

# Where no row matched: a task plainly asks for code if it has one of the first, and none of the second.
ASKS_FOR_CODE = (
    rf"^(?:{BEHAVIOUR_VERBS}|implemented|enforce|derive|respect|propagate|clamp|decode|encode"
    rf"|prompt for)\b|^write {_ADJECTIVES}(?:function|class|parser|method|<source>|<name>)"
    r"|^(?:在.{1,40}?|为.{1,40}?)?(?:实现|修复|添加|新增|增加|支持|创建|开发|集成)|実装|(?:機能"
    r"|処理|バグ|不具合)[をの]?(?:追加|修正)"
)
MAY_BE_PROSE = (
    r"<doc>|\b(?:docs?|document\w*|docstrings?|readme|changelog|comments?|notes?|guid\w+|examples?|sections?|wording"
    r"|instructions?|prompts?|skills?|templates?|specs?|specification|proposal|plan|roadmap|checklist|diagrams?|typos?"
    r"|links?|licen[cs]e|badges?|screenshots?|paragraph|sentence|spelling|grammar|descriptions?|references?|faq|todo"
    r"|markdown|requirements?|scenarios?|glossary|policy|issue|ticket|branch|account on|headings?"
    r"|tutorial|adr|design|warnings? about|lint\w*|copyright|attribution)\b"
    r"|文档|说明|注释|示例|指南|规范|模板|章节|清单|方案|报告|ドキュメント|コメント|ガイド|手順|仕様|方針|設計"
)
# A second clause, which may ask for behaviour where the first asks for none.
NEXT_CLAUSE = r"(?:,? and|;|, then) (?=(?:implement|add|build|fix|support|handle) )|并(?=实现)"

SECOND_JOB = rf"(?:\band|;|\bthen) (?:{_MAKE}|document|describe|note|test)\b"
MAY_BE_BY_HAND = (
    r"^test (?:with|on|in|it)\b|^test .*\b(?:works?|real|real-world|locally|install\w*|deploy\w*"
    r"|windows|macos|<command>)"
    r"|^测试.*(?:命令|安装|部署|真实)"
)
CHANGES_CODE = r"^(?:update|modify|extend|enhance|change|make|replace|use|set|pass|call|apply)\b|^(?:修改|扩展|更新)"

ALSO_TESTS = (
    rf"(?:\b(?:with|and|plus|including)|[+;,]) (?:(?:add|write|update|its|their|an?|unit|integration|regression) )*"
    rf"(?:tests?{_ENDS}|test it)|(?:并|及|和|与)(?:编写|添加|补充)?(?:单元)?测试|とテスト"
)
WANTS_STUB = (
    r"^(?:stub|scaffold)\b|^(?:add|create|write|define|implement|provide|leave|set ?up)\b"
    rf" {_ADJECTIVES}(?:stubs?|stubbed|placeholders?(?! text)|skeletons?|no-?op|scaffold\w*)\b"
    r"|\b(?:as|with) (?:an? )?(?:empty )?(?:stubs?|placeholders?|no-?op)\b|\(stubs?\b"
    r"|(?:创建|添加|预留).{0,30}(?:占位|骨架|桩|空实现)|(?:スタブ|雛形|スケルトン)[をの]?(?:作成|追加|用意)"
)
SPEC_FILES = (
    r"(?:^|/)(?:\.kiro|\.specify|openspec)/|^specs/|^(?:spec|plan|tasks|design|research|proposal"
    r"|requirements|data-model|quickstart)\.md$"
)
ABOUT_SPECS = (
    _asks(
        f"{_MAKE}|archive|sync", "specs?|specification|spec deltas?|proposal|design (?:notes?|doc|document)|task list"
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

# What stands before a path that the work goes in.
EDITS_FILE = (
    rf"(?:^|(?:[,;.:]| and) )(?:{_MAKE}|implement|refactor|simplify|configure|build|wire|align|scaffold|set ?up)"
    r"(?: (?:an?|the|new|empty|file|quickstart|module|package|script|test|folder|directory))* $"
    r"|^(?:创建|新建|实现|更新|修改|编写|重构|完善) ?$"
)
IN_FILE = r"(?:^| )(?:in|into|to|at|under|inside)(?: (?:the|a|new|file))* $|在 ?$|^$"
# What makes the next path or call a model, an example, or something that the program itself reads or writes.
ONLY_MENTIONS = (
    r"\b(?:e\.g|i\.e|such as|for example|like|based on|similar|same as|as in|see|cf|mirror\w*|follow\w*|instead of"
    r"|rather than|not|never|no|without|replac\w+|formerly|if|or|according|refer\w*|points?|links?|match\w*|reus\w+"
    r"|(?:defined|described|found|used|listed|specified|documented|done|shown|existing) (?:in"
    r"|at))\b|例如|参考|参照|类似|例:"
)
AT_RUN_TIME = (
    r"\b(?:when|whenever|on (?:start\w*|first|exit|save|init)|at (?:run ?time|start\w*)|automatically|each|every"
    r"|support|generat\w+|sav(?:e|es|ed|ing)|stor(?:e|es|ed|ing)|persist\w*|writ(?:es|ten|ing)|read\w*|load\w*|look\w*"
    r"|scan\w*|outputs?|emits?|creates|cach\w+|user's|export\w*|pars(?:e|es|ing)|detect\w*"
    r"|command that)\b|生成|读取|保存|写入|加载"
)
# In "Add README.md rendering", the file is what the program works on.
NEW_FEATURE = r"(?:add|implement|build|fix|实现) ?$"
NOUN_FOLLOWS = rf"^ ?(?!(?:{_LINKS}|and|file|section|entry)\b)[^\W\d]"
EXAMPLE = r"\b(?:e\.g\.|i\.e\.)[^;)]*$"
WHEN_IT_RUNS = (
    r"^ (?:file )?(?:when|on|at|after|for each|for every|automatically|during|support|pars|load|read|generat)"
)
WRITES_FILES = r"\b(?:generates|writes|creates|emits|outputs|saves|copies|looks? for|scans|finds|searches)\b"
EDITS_FILE_AFTER = r"^ ?(?:を(?:作成|更新|修正|実装)|に.{0,40}(?:追加|実装|追記))"
AUTHORS = rf"^(?:(?:{_MAKE}|document|describe|explain|note|record|configure|bump|pin|set|mention|move)\b|in $|在|$)"
PROJECT_FOLDER = r"^(?:src|lib|app|tests?|docs?|specs|scripts|packages|internal|cmd|pkg|backend|frontend|\.github)/"
BEFORE_LAST_PATH = r"(?:[-–—:(]|(?<!from)(?<!with)(?<!using)(?<!for)(?<!of)(?<!by)(?<!via)(?<!delete)(?<!remove) ) ?$"
BEFORE_OTHERS_CALL = (
    r"\b(?:like|e\.g\.,?|as in|similar to|same as|instead of|rather than|using|via|replace|mirroring) `?$"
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
PROGRAMS = rf"\b(?:{_TOOLS})\b"
FILLERS = f"{_LINKS}|a|an|the|and|or|all|any|each|it|its|is|are|be|new|this|their|then|no|not|up|should|must"
LEADING_VERBS = (
    f"{BEHAVIOUR_VERBS}|{_MAKE}|{_REMOVE}|{_CONFIRM}|run|test|refactor|simplify|rename|move|extract|define|make|use|set"
)
