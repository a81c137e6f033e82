"""What a task's words ask for."""

import re
from collections.abc import Sequence

from auditor.judge.leads.says_skipped import skip_remark
from auditor.knockout.model import Part, TaskKind, TaskText
from auditor.knockout.wording import kinds, places, remarks
from auditor.knockout.wording.clues import own_lines, unique, with_clues
from auditor.knockout.wording.mentions import PATH_SORTS, Mention, find_calls, find_mentions, find_names, outline
from auditor.knockout.wording.roles import CLAUSE_END, IS_A_PATTERN
from auditor.read.wording import find_tags

_OPENING = 400  # characters of a title that decide its kind, and that are searched for where its work goes
_LABEL = re.compile(r"^(?>\W{0,3}\[[^\[\]]{1,30}\](?!\()|[-–—:：✅\s])++")
_KIND_OF_COMMIT = re.compile(r"^(feat|fix|refactor|perf|chore|docs|test|build|ci|style|types)\(([^()]{1,40})\)!?: ")
_ASKS_FOR_A_TEST = re.compile(r"\W*(?:test|write (?:\w+ )?tests?) ", re.IGNORECASE)
_STORY = re.compile(r"\((?:WP|US|FR-?)\d[^()]{0,30}\)|[✅✓✔]")
_TAG = re.compile(
    r"[(（](?:(?:check|test|file|repro) ?[:：](?>[^()（）]|\([^()]{0,200}+\)){1,2000}+|receipt)[)）]", re.IGNORECASE
)
_LINK = re.compile(r"\[([^\[\]]{1,200}+)\]\([^()]{1,300}+\)")
_PLACE_FIRST = re.compile(r"^(?:in <\w+>[,:]? |<(?:source|name)>: )")
_TOPIC = re.compile(r"^[\w -]{1,24}: ")
_EITHER_OR = re.compile(r"(?<!\S)\S++ or (?:the )?\S++")  # "README or CHANGELOG" asks for neither in particular
_ASCII_MARKS = str.maketrans("（），：；", "(),:;")
_KIND_OF_FILE: dict[str, TaskKind] = {"test": "tests", "doc": "docs", "config": "config"}


def read_part(task: TaskText) -> Part:
    title = task.title
    marked = " ".join(_TAG.sub("", title).replace("**", "").split())
    text = _own_words(marked)
    mentions = find_mentions(text)
    opening = _opening(text, mentions)
    work = _work_mentions(text, mentions)
    kind, is_plain = _kind_of(opening, work)
    details = own_lines(task.bullets)
    if kind == "code" and not work and _only_ask_for_tests(details):
        kind, is_plain = "tests", True
    if kind in ("check", "manual", "removal"):
        work = []  # what is run, read or deleted is no place for new work

    tagged = [tag.value for tag in find_tags(title) if tag.kind == "file"]
    work_paths = unique([mention.text for mention in work] + tagged)
    names = [name for line in (text, *details) for name in find_names(line)]

    part = Part(
        kind,
        is_plain,
        wants_stub=_has(remarks.WANTS_STUB, opening),
        wants_action=kind == "code" and _has(remarks.WANTS_ACTION, opening),
        is_about_specs=_is_about_specs(opening, work_paths),
        skip_remark=skip_remark(marked),
        work_paths=work_paths,
        documents=_named_in(remarks.DOCUMENTS, _EITHER_OR.sub(" ", text)),
        tools=_tools(" ".join([text, *details])) if kind == "check" else (),
        calls=_own_calls(text),
        new_routes=_new_routes([text, *details]) if kind == "code" else (),
        names=unique(names),
        words=_other_words(text, mentions),
    )
    part = with_clues(part, task._replace(title=text, parent=_own_words(task.parent)))
    return _of_the_kind_that_it_names(part, opening, task)


def _new_routes(lines: Sequence[str]) -> tuple[str, ...]:
    return unique(route for line in lines for route in re.findall(remarks.NEW_ROUTE, line))


def _only_ask_for_tests(bullets: Sequence[str]) -> bool:
    return len(bullets) > 1 and all(_ASKS_FOR_A_TEST.match(bullet) for bullet in bullets)


def _kind_above(task: TaskText) -> Part | None:
    """Under "Update README.md", a subtask such as "Explain the flags" is more of that work."""
    parent = read_part(TaskText(task.parent)) if task.parent else None
    return parent if parent and parent.kind in ("docs", "config", "tests") else None


def _of_the_kind_that_it_names(part: Part, opening: str, task: TaskText) -> Part:
    """Where its verbs leave a task's kind in doubt, as they do in most languages, its paths and commands decide."""
    if part.is_plain:
        return part
    if parent := _kind_above(task):
        return part._replace(kind=parent.kind, is_about_specs=part.is_about_specs or parent.is_about_specs)
    title = _own_words(task.title)
    mentions = find_mentions(title)
    sorts = {mention.sort for mention in mentions if mention.text in part.title_paths}
    if len(sorts) == 1 and not _has(kinds.SECOND_JOB, opening):
        return part._replace(kind=_KIND_OF_FILE.get(sorts.pop(), part.kind))
    if mentions and all(mention.sort == "command" and _has(remarks.COMMAND, mention.text) for mention in mentions):
        return part._replace(kind="check")
    return part


def _has(pattern: str, text: str) -> bool:
    return re.search(pattern, text) is not None


def _own_words(title: str) -> str:
    """Without `[P] [US1]` and the like."""
    text = _LINK.sub(r"\1", title)
    text = _STORY.sub("", text)
    text = _KIND_OF_COMMIT.sub(r"\1 \2: ", _LABEL.sub("", text))
    return text.translate(_ASCII_MARKS).strip()


def _opening(text: str, mentions: list[Mention]) -> str:
    return outline(text, mentions)[:_OPENING].rstrip(". 。")


def _kind_in_table(clause: str) -> TaskKind | None:
    for kind, pattern in kinds.KINDS:
        if _has(pattern, clause):
            return kind
    return None


def _is_plainly_code(clause: str) -> bool:
    return _has(kinds.ASKS_FOR_CODE, clause) and not _has(kinds.MAY_BE_PROSE, clause)


def _kind_of(opening: str, work: list[Mention]) -> tuple[TaskKind, bool]:
    sentence = _PLACE_FIRST.sub("", opening)
    kind = _kind_in_table(sentence)
    if kind is None and not _has(kinds.ASKS_FOR_CODE, sentence):
        sentence = _TOPIC.sub("", sentence)  # "Backend: add …"
        kind = _kind_in_table(sentence)

    sorts = {mention.sort for mention in work}
    if kind in ("check", "manual") and sorts == {"test"} and not sentence.startswith(("run", "re")):
        return "tests", True
    if kind == "tests":
        # "Test the installer" may be done by hand.
        return (kind, True) if sorts or not _has(kinds.MAY_BE_BY_HAND, sentence) else ("code", False)
    if kind == "check":
        return kind, True
    if kind == "refactor" and _has(kinds.ASKS_FOR_MORE_THAN_TIDYING, sentence):
        return "code", False
    if kind:
        _, *later_clauses = re.split(kinds.NEXT_CLAUSE, sentence)
        for clause in later_clauses:
            if _is_plainly_code(clause) and not _kind_in_table(clause):
                return "code", False
        return kind, True

    if len(sorts) == 1 and not _has(kinds.SECOND_JOB, sentence):
        kind = _KIND_OF_FILE.get(work[0].sort)
        if kind:
            return kind, True
    if "source" in sorts and _has(kinds.WRITES_SOURCE, sentence):
        return "code", True
    if "source" in sorts and _has(kinds.CHANGES_CODE, sentence):
        return "code", not _has(kinds.MAY_BE_PROSE, sentence)
    return "code", _is_plainly_code(sentence)


def _work_mentions(text: str, mentions: list[Mention]) -> list[Mention]:
    work: list[Mention] = []
    for position, mention in enumerate(mentions):
        if mention.start > _OPENING:
            break
        if mention.sort not in PATH_SORTS or IS_A_PATTERN.search(mention.text):
            continue
        before = outline(text[: mention.start], mentions[:position])
        after = text[mention.end : mention.end + _OPENING].lower()
        follows_work = bool(work) and text[work[-1].end : mention.start] in (", ", " and ", ", and ", " + ", "、")
        if follows_work or _is_place_of_work(mention, before, after):
            work.append(mention)
    return work


def _is_place_of_work(mention: Mention, before: str, after: str) -> bool:
    clause = CLAUSE_END.split(before)[-1]
    if (
        _has(places.ONLY_MENTIONS, clause)
        or _has(places.EXAMPLE, before)
        or after.startswith((" or ", " if ", " (or "))
    ):
        return False
    is_code = mention.sort in ("source", "test")
    has_folder = "/" in mention.text
    if not is_code:
        if _has(places.AT_RUN_TIME, clause) or _has(places.WHEN_IT_RUNS, after):
            return False
        if _has(places.NEW_FEATURE, clause) and _has(places.NOUN_FOLLOWS, after):
            return False
        if mention.sort in ("data", "folder") and not _has(places.PROJECT_FOLDER, mention.text):
            return False
    if _has(places.EDITS_FILE, clause) or _has(places.EDITS_FILE_AFTER, after):
        return True
    if not is_code and not _has(places.AUTHORS, before):
        return False
    if _has(places.WRITES_FILES, clause):
        return False
    if _has(places.IN_FILE, clause):
        return True
    ends_line = not after.strip(" .)。")
    return is_code and has_folder and ends_line and _has(places.BEFORE_LAST_PATH, before)


def _is_about_specs(opening: str, work_paths: tuple[str, ...]) -> bool:
    if work_paths:
        return all(_has(remarks.SPEC_FILES, path) for path in work_paths)
    return _has(remarks.ABOUT_SPECS, opening)


def _own_calls(text: str) -> tuple[str, ...]:
    calls = []
    for name, start in find_calls(text):
        just_before = text[max(0, start - 20) : start].lower()
        if not _has(places.BEFORE_OTHERS_CALL, just_before) and not _has(places.EXAMPLE, text[:start].lower()):
            calls.append(name)
    return unique(calls)


def _named_in(table: dict[str, str], text: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in table.items() if re.search(pattern, text, re.IGNORECASE | re.ASCII))


def _tools(text: str) -> tuple[str, ...]:
    programs = re.findall(remarks.PROGRAMS, text.lower(), re.ASCII)
    tools = unique([*_named_in(remarks.TOOLS, text), *programs])
    if tools:
        return tools
    commands = [mention.text for mention in find_mentions(text) if mention.sort == "command"]
    return unique(command.split()[0] for command in commands)


def _other_words(text: str, mentions: list[Mention]) -> tuple[str, ...]:
    starts = [0] + [mention.end for mention in mentions]
    ends = [mention.start for mention in mentions] + [len(text)]
    prose = " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))
    found = re.findall(r"[A-Za-z][A-Za-z0-9]*+", prose)
    if found and text.startswith(found[0]) and re.fullmatch(remarks.LEADING_VERBS, found[0].lower()):
        del found[0]
    return unique(word for word in found if not re.fullmatch(remarks.FILLERS, word.lower()))
