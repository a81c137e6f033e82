"""Whether a path or a call is where the work goes, or is only mentioned."""

from auditor.knockout.wording.phrases import LINKS, MAKE

# What stands before a path that the work goes in.
EDITS_FILE = (
    rf"(?:^|(?:[,;.:]| and) )(?:{MAKE}|implement|refactor|simplify|configure|build|wire|align|scaffold|set ?up)"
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
NOUN_FOLLOWS = rf"^ ?(?!(?:{LINKS}|and|file|section|entry)\b)[^\W\d]"
EXAMPLE = r"\b(?:e\.g\.|i\.e\.)(?:\(\)|[^;)])*$"
WHEN_IT_RUNS = (
    r"^ (?:file )?(?:when|on|at|after|for each|for every|automatically|during|support|pars|load|read|generat)"
)
WRITES_FILES = r"\b(?:generates|writes|creates|emits|outputs|saves|copies|looks? for|scans|finds|searches)\b"
EDITS_FILE_AFTER = r"^ ?(?:を(?:作成|更新|修正|実装)|に.{0,40}(?:追加|実装|追記))"
AUTHORS = rf"^(?:(?:{MAKE}|document|describe|explain|note|record|configure|bump|pin|set|mention|move)\b|in $|在|$)"
PROJECT_FOLDER = r"^(?:src|lib|app|tests?|docs?|specs|scripts|packages|internal|cmd|pkg|backend|frontend|\.github)/"
BEFORE_LAST_PATH = r"(?:[-–—:(]|(?<!from)(?<!with)(?<!using)(?<!for)(?<!of)(?<!by)(?<!via)(?<!delete)(?<!remove) ) ?$"
BEFORE_OTHERS_CALL = (
    r"\b(?:like|e\.g\.,?|as in|similar to|same as|instead of|rather than|using|via|replace|mirroring) `?$"
)
