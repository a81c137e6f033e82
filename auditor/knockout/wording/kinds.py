"""The one table that sorts tasks into kinds."""

from auditor.knockout.languages.conventions import (
    DOC_COMMENTS,
    LAUNCHERS,
    PROGRAM_NAMES,
    REGISTRIES,
    RUNTIMES,
    TYPE_SYSTEMS,
)
from auditor.knockout.model import TaskKind
from auditor.knockout.wording.phrases import (
    ADJECTIVES,
    BEHAVIOUR_VERBS,
    CHECKS,
    CODE_THINGS,
    CONFIG,
    CONFIRM,
    DOCS,
    ENDS,
    JA_MAKE,
    MAKE,
    NAMED_TYPES,
    NOT_AT_RUN_TIME,
    NOT_OF_DATA,
    OLD,
    REMOVE,
    SET_UP,
    TEST_SORTS,
    TESTS,
    TWO_ADJECTIVES,
    TYPES,
    ZH_MAKE,
    ends_on,
    verb_and_object,
)

# The first row that matches decides.
KINDS: tuple[tuple[TaskKind, str], ...] = (
    # A person's step
    ("manual", r"^manual(?:ly)?(?::| (?:\w+ )?(?:test|verif|check|qa|smoke|review|confirm|validat|run|inspect|step))"),
    ("manual", rf"^(?:{CONFIRM}|test|try|run|perform|do)\b.*\b(?:manual(?:ly)?|by hand|visually)\b"),
    ("manual", r"^(?:try|test|check|verify)\b.* (?:on|in) (?:an? |the )?(?:real \w+|i?phone|device|staging|browser)\b"),
    (
        "manual",
        r"^(?:try (?:it|out)|smoke[- ]test|dogfood|walk through|ask the (?:team|maintainer|owner)"
        r"|deploy to|release v\d)\b",
    ),
    (
        "manual",
        rf"^(?:deploy|publish|roll out|ship)\b.* to (?:the )?(?:staging|prod\w*|{REGISTRIES}|<name>$|app store)",
    ),
    (
        "manual",
        r"^deploy(?:$| (?:it|the (?:app|service|site|release)))|^(?:commit|push) (?:and push|(?:all "
        r"|the )?(?:changes|branch)(?:$| and))",
    ),
    ("manual", r"^(?:get|obtain|request|await) .*(?:sign-?off|(?:approval|review|feedback)(?:$| from))"),
    ("manual", r"^(?:open|submit|merge|raise|create) (?:an?|the|draft) (?:draft )?(?:pr|pull request)" + ENDS),
    ("manual", r"^(?:merge (?:the )?(?:branch|pr|to main)|(?:tag|cut|publish) (?:an?|the) (?:\w+ )?release)\b"),
    (
        "manual",
        r"^(?:review|investigate|research|discuss|reproduce):? (?!and |model|service|page|form|endpoint|component)",
    ),
    ("manual", r"^decide (?:whether|on|to|how|between)\b|^(?:audit|inspect) (?:the )?(?:existing|current|code|<\w+>)"),
    ("manual", r"^(?:performance|memory|cpu) (?:validation|profiling)(?:$|:)"),
    ("manual", r"^(?:final |code |peer |security )+(?:review|audit)\b|^sign[- ]off"),
    ("manual", rf"^(?:run|execute|follow|{CONFIRM})\b.{{0,40}}quickstart"),
    (
        "manual",
        r"^(?:手动|手工|人工)(?:测试|验证|检查|确认|验收)|^(?:部署|发布)到|^(?:代码)?(?:审查|评审)|^调研|^提交 ?pr",
    ),
    ("manual", r"(?:手動|目視|実機)で?(?:テスト|確認|検証)|動作確認|(?:本番|ステージング)(?:環境)?[へに]の?デプロイ"),
    ("manual", ends_on("コードレビュー|レビューを(?:受ける|依頼)|調査")),
    # Only to run something
    (
        "check",
        r"^(?:final )?(?:checkpoint|quality gates?)(?:$| ?[-–—:,(\d])|^(?:最终)?检查点|^(?:最終)?チェックポイント",
    ),
    (
        "check",
        rf"^(?:re-?)?(?:run|execute) {TWO_ADJECTIVES}(?:{CHECKS}|verification)(?:{ENDS}| (?:locally|again|-))"
        r"(?! (?:in parallel|when|on (?:save|upload|each|every)))",
    ),
    ("check", rf"^(?:re-?)?run (?:<command>|(?:{PROGRAM_NAMES}|{LAUNCHERS})\b){NOT_AT_RUN_TIME}"),
    (
        "check",
        rf"^(?:{CONFIRM}|all)\b[^,:;]{{0,60}}(?:\b(?:{CHECKS})|<command>) (?:still |all |is |are )*"
        r"(?:pass(?:es|ing)?|green|clean|succeeds?)\b",
    ),
    ("check", rf"^(?:{CHECKS}|<command>) (?:pass(?:es)?|green|clean)\b|^(?:lint|type-?check)(?:$| and |,)"),
    (
        "check",
        rf"^(?:运行|执行|跑) ?(?:<command>|.{{0,20}}(?:测试|检查|{PROGRAM_NAMES}|lint))|(?:测试"
        rf"|{PROGRAM_NAMES}) ?(?:全部|均|都)?通过",
    ),
    ("check", r"テスト(?:を|の)?実行(?:する|$|し)|テストが(?:すべて|全て)?(?:通る|パス|成功)"),
    ("check", rf"^(?:re-?)?run (?:[^,;]{{1,60}}, ){{1,8}}(?:and )?{ADJECTIVES}(?:{CHECKS})$"),
    ("check", ends_on("品質(?:チェック|確認)(?:と.{1,10})?|最終(?:検証|確認)|^(?:最终|代码)*质量检查|^最终验证")),
    # Tests
    ("tests", verb_and_object(f"{MAKE}|implement|build|port", f"{TESTS}|<test>")),
    ("tests", rf"^(?:{MAKE}) (?:[\w-]+ )?(?:(?:{TEST_SORTS}),? ){{1,3}}and (?:\w+ )?tests\b"),
    (
        "tests",
        rf"^(?:(?:{TEST_SORTS}) )+tests?\b"
        r"(?! (?:runner|mode|framework|harness|infrastructure))|^(?:e2e|red|red-first|tests?):|^<test>",
    ),
    ("tests", r"^test (?!mode|runner|data|framework|infrastructure|environment|setup|helpers?|utilit)|^property \d"),
    (
        "tests",
        rf"^(?!(?:{BEHAVIOUR_VERBS}|{REMOVE}|run|move|rename|fix) ){ADJECTIVES}(?:{TEST_SORTS}) tests?{ENDS}",
    ),
    ("tests", rf"^(?:{MAKE}) (?:{TEST_SORTS}), (?:[^,;]{{1,30}}, ){{0,4}}(?:and )?{ADJECTIVES}tests{ENDS}"),
    ("tests", r"^(?:単体|ユニット|統合|結合|e2e) ?テストで.{1,40}(?:検証|確認)(?:する)?$"),
    ("tests", r"^tests (?:for|of|in|that)\b"),
    ("tests", r"^cover .* with (?:\w+ ){0,2}tests?\b"),
    ("tests", rf"^(?:为.{{1,40}}?)?(?:{ZH_MAKE}|实现)[^,:;(并]{{0,40}}测试(?:用例|文件)? ?(?:$|[,:;(。<])"),
    ("tests", r"^(?:单元|集成|属性|契约|端到端)测试|^测试(?!模式|环境|框架|数据|覆盖率)"),
    (
        "tests",
        ends_on(f"(?:单元|集成|属性|契约|端到端|性能|场景)测试|テスト(?:ケース|コード)?(?:{JA_MAKE}|[をの]?実装)?"),
    ),
    # Docs
    ("docs", rf"^(?:{MAKE}) {ADJECTIVES}(?:specs|specifications?) and {ADJECTIVES}(?:{DOCS}){ENDS}"),
    ("docs", r"^(?:document (?!model|upload|service|store|parser|class|search)|docs?:|documentation\b)"),
    ("docs", r"^(?:describe|explain|mention|clarify|reword|proofread|write up)\b(?!.*\b(?:message|output|response)\b)"),
    ("docs", verb_and_object(MAKE, DOCS) + r"(?! (?:when|after|on every)\b)"),
    ("docs", rf"^(?:(?:api|user|developer|migration|usage|<doc>) )?(?:{DOCS}){ENDS}"),
    (
        "docs",
        rf"^(?:{MAKE}) {ADJECTIVES}comments? (?:explaining|describing|that explains?|(?:to|in) <(?:source|name)>)",
    ),
    (
        "docs",
        rf"^(?:{MAKE}|note|record|list) [^,;]{{0,80}} (?:in|to) (?:the )?(?:\w+ )?(?:readme|changelog"
        rf"|docs|documentation){ENDS}",
    ),
    (
        "docs",
        rf"^(?:(?:为|在).{{1,40}}?)?(?:{ZH_MAKE})[^,:;(]{{0,40}}"
        r"(?:文档|说明|指南|注释|手册|教程|readme|changelog|更新日志|文档字符串) ?(?:$|[,:;(。<]|中)",
    ),
    (
        "docs",
        rf"^(?:{ZH_MAKE}) ?<doc>|^[^ ,:]{{0,8}}(?:指南|手册)$|^文档(?:更新|化|编写|:)|^在 ?(?:readme|<doc>|文档)",
    ),
    (
        "docs",
        ends_on(
            rf"(?:ドキュメント|ガイド|手順書|readme|changelog|<doc>|docstring|{DOC_COMMENTS}) ?{JA_MAKE}"
            r"|ドキュメント化|文書化"
        ),
    ),
    ("docs", r"^(?:readme|changelog|<doc>|ドキュメント) ?に"),
    # Work that asks for no new behaviour
    ("refactor", r"^(?:refactor|simplify|restructure|reorgani[sz]e|tidy|inline <name>)\b|^(?:重构|简化)|リファクタ"),
    ("refactor", r"\b(?:no|without(?: any)?) (?:behaviou?r(?:al)? changes?|chang\w+ (?:its |in |of )?behaviou?r)"),
    (
        "refactor",
        verb_and_object("rename|extract|split|consolidate|deduplicate|clean ?up", CODE_THINGS)
        + NOT_AT_RUN_TIME
        + NOT_OF_DATA,
    ),
    ("refactor", rf"^(?:extract|split|pull) .* (?:into|to) {ADJECTIVES}(?:{CODE_THINGS}){ENDS}"),
    (
        "refactor",
        r"^(?:code )?clean ?up(?:$| and refactor)|^rename \w+ to (?:\w+$|<name>)|^(?:remove"
        r"|reduce) (?:code )?duplication",
    ),
    ("refactor", r"^(?:重命名|提取|抽取|拆分).{0,30}(?:<name>|函数|方法|模块)|^清理代码|^代码(?:清理|重构)"),
    ("refactor", ends_on("共通化|関数の(?:分割|抽出)|リネーム")),
    (
        "removal",
        rf"^(?:{REMOVE}|clean ?up) (?:the |all |any )?(?:{OLD})\b(?! (?:sessions|tokens|records|rows"
        rf"|entries|accounts|users|uploads)){NOT_AT_RUN_TIME}",
    ),
    (
        "removal",
        verb_and_object(
            REMOVE,
            rf"{CODE_THINGS}|<doc>|<config>|<folder>|dependenc(?:y|ies)|tests?|flag|option|command|endpoint|support",
        )
        + NOT_AT_RUN_TIME
        + NOT_OF_DATA,
    ),
    ("removal", r"^(?:删除|移除|清理) ?(?:<(?:source|test|doc|name|folder)>|.{0,6}(?:未使用|废弃|无用|旧的?代码))"),
    ("removal", r"(?:未使用|不要な|非推奨).{0,20}削除(?:する)?$"),
    ("removal", r"<(?:source|name)> ?(?:関数|メソッド|クラス|モジュール|ファイル)?[をの]? ?削除(?:する)?$"),
    ("move", verb_and_object("move|relocate", f"{CODE_THINGS}|<doc>|<folder>|tests|types|constants") + NOT_AT_RUN_TIME),
    (
        "move",
        r"^(?:move|relocate) .* (?:to|into) <(?:source|test|doc)>|^(?:移动|迁移) ?<"
        r"|^[将把].*移动?[到至] ?<|> ?[にへ]移動",
    ),
    (
        "config",
        verb_and_object(f"{MAKE}|{SET_UP}|upgrade|pin|bump", CONFIG)
        + r"(?<!task dependencies)(?! between)"
        + NOT_AT_RUN_TIME,
    ),
    (
        "config",
        r"^install .{1,60} (?:packages?|librar(?:y|ies))$"
        r"|^bump .*version|^(?:bump|pin|upgrade) (?:\S+ ){1,2}(?:to|at) \W*v?\d|^(?:bump|pin"
        rf"|upgrade) .*<config>|^(?:require|target|drop) (?:{RUNTIMES}|<elsewhere>) ?\W*\d",
    ),
    (
        "config",
        rf"^(?:add|install) .* (?:as an? |to (?:the )?)(?:\w+ )?dependenc|^(?:{SET_UP}) (?:{PROGRAM_NAMES}"
        rf"|linting|{TYPE_SYSTEMS})\b",
    ),
    (
        "config",
        r"^(?:添加|安装|更新|升级|配置).{0,30}(?:依赖项?|版本号|<config>) ?(?:$|[,:(])|^配置 ?(?:ci"
        rf"|{PROGRAM_NAMES})",
    ),
    ("config", ends_on(rf"(?:依存関係|依存パッケージ|<config>) ?{JA_MAKE}|(?:ci|ci/cd|lint|{PROGRAM_NAMES}) ?の?設定")),
    (
        "types",
        verb_and_object(f"{MAKE}|define|declare", f"{TYPES}|{NAMED_TYPES}") + "(?! and (?:helpers|functions|logic))",
    ),
    ("types", verb_and_object("define|declare", "types?|interfaces?|protocols?")),
    ("types", r"^(?:add|create) (?:an? |the )?(?:types|(?:interface|type|protocol) <name>)" + ENDS),
    (
        "types",
        r"^(?:定义|添加|补充).{0,30}(?:类型注解|类型定义|类型提示|枚举|常量)|^定义.{0,30}(?:接口|类型) ?(?:$|[,:(])",
    ),
    ("types", ends_on(rf"型定義(?:{JA_MAKE})?|(?:型|インターフェース|定数)[をの]?定義")),
    (
        "setup",
        verb_and_object(
            f"create|add|establish|{SET_UP}",
            r"(?:project|directory|folder|package|module|repo\w*) (?:structure|layout)"
            r"|skeleton|scaffold(?:ing)?|empty (?:<name> |\w+ )?(?:package|module)|<folder>(?: \w+)?",
        )
        + NOT_AT_RUN_TIME,
    ),
    (
        "setup",
        r"^scaffold\b|^(?:set ?up|initiali[sz]e) (?:the |an? )?(?:\S+ )?(?:project|repo|repository|package|monorepo)"
        + ENDS,
    ),
    ("setup", r"^(?:创建|建立|搭建|初始化).{0,30}(?:目录结构|项目结构|包结构|骨架|脚手架)|^(?:初始化项目|项目初始化)"),
    ("setup", r"(?:ディレクトリ|プロジェクト|フォルダ)(?:構造|構成|の?初期化|の?セットアップ)|雛形"),
)

# Where no row matched: a task plainly asks for code if it has one of the first, and none of the second.
ASKS_FOR_CODE = (
    rf"^(?:{BEHAVIOUR_VERBS}|implemented|enforce|derive|respect|propagate|clamp|decode|encode"
    rf"|prompt for)\b|^write {ADJECTIVES}(?:function|class|parser|method|<source>|<name>)"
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

SECOND_JOB = rf"(?:\band|;|\bthen) (?:{MAKE}|document|describe|note|test)\b"
MAY_BE_BY_HAND = (
    r"^test (?:with|on|in|it)\b|^test .*\b(?:works?|real|real-world|locally|install\w*|deploy\w*"
    r"|windows|macos|linux)|^test .*<command>"
    r"|^测试.*(?:命令|安装|部署|真实)"
)
# What is then said of the file, such as "with Markdown sections", is about the program.
WRITES_SOURCE = r"^(?:implement|create) <source>|^implement [^:;]{0,80} in <source>"
CHANGES_CODE = r"^(?:update|modify|extend|enhance|change|make|replace|use|set|pass|call|apply)\b|^(?:修改|扩展|更新)"
# As in "Refactor the search to return all matches".
ASKS_FOR_MORE_THAN_TIDYING = rf"\b(?:to|and|so that it) (?:{BEHAVIOUR_VERBS}|change)s?\b(?! no\b)"
