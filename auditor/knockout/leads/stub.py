"""A placeholder in the function or test that a task names, or that carries its ID."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain

from auditor.judge.leads.material import ListedTask, Material, is_test_file, quote
from auditor.knockout.languages import language_of
from auditor.knockout.leads.placeholders import Placeholder, hollow_test_file, outline_of, placeholders_in
from auditor.knockout.wording.naming import own_name
from auditor.model.lead import Lead
from auditor.model.task import id_key

_EXPECTS_STUB = re.compile(
    r"\b(?:stub|placeholder|skeleton|scaffold|no-?op\b"
    r"|interface|abstract|abc\b|base class|protocol|trait\b|signature|todo\b(?! list))"
    r"|not ?implemented|占位|骨架|桩|空实现|接口|基类|抽象|スタブ|雛形|スケルトン",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"[\w./\[\]-]++", re.ASCII)
_NAME = re.compile(r"(?<![\w/])\w++(?![/-]|\.\w)", re.ASCII)
_CALLED = re.compile(r"(?<!\w)(\w++)\(", re.ASCII)
_IN_BACKTICKS = re.compile(r"`(\w++)(?=`)", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|[a-z]_[a-z]")
_ONLY_USES = re.compile(
    r"\b(?:call\w*|us(?:e|es|ing)|via|from|like|tests?|verify|remove|delete)\b|调用|测试", re.IGNORECASE
)


def _file_names(text: str) -> list[str]:
    return [word.removeprefix("./").rstrip(".") for word in _FILE_NAME.findall(text) if "." in word]


def _is_called(path: str, file_name: str) -> bool:
    return f"/{path}".endswith(f"/{file_name}")


def _names_file(listed: ListedTask, path: str) -> bool:
    text = " ".join([listed.task.title, *listed.details])
    return any(_is_called(path, file_name) for file_name in _file_names(text))


def _named_functions(title: str) -> list[str]:
    """The names before the first word that makes them something that the task only uses."""
    own_part = _ONLY_USES.split(title)[0]
    marked_as_code = {*_CALLED.findall(own_part), *_IN_BACKTICKS.findall(own_part)}
    names = []
    for name in dict.fromkeys(_NAME.findall(own_part)):
        if _LOOKS_LIKE_CODE.search(name) or name in marked_as_code:
            names.append(name)
    return names


def _owners_by_id(placeholder: Placeholder, namesakes: list[ListedTask], material: Material) -> list[ListedTask]:
    """Most specs have a T018, so something else has to say which one is meant."""
    if len(namesakes) == 1 and material.has_every_list:
        return namesakes
    text = material.sources[placeholder.path]
    owners = [listed for listed in namesakes if _names_file(listed, placeholder.path)]
    if not owners:
        owners = [listed for listed in namesakes if listed.feature and listed.feature in text]
    return owners if len(owners) == 1 else []


def _definitions_of(name: str, path: str, text: str) -> int:
    if language_of(path):
        return sum(own_name(found) == name for found in outline_of(path, text).definitions)
    return len(re.findall(rf"^[ \t]*(?!return|await)(?:[\w<>?\[\]]+ )+{name}\([^;\n]*$", text, re.MULTILINE))


def _is_only_definition(material: Material, name: str) -> bool:
    """A stub with a namesake may be a base class's method, or a fallback for another platform."""
    if not material.has_every_source:
        return False
    definitions = 0
    for path, text in material.sources.items():
        if name in text and not is_test_file(path):
            definitions += _definitions_of(name, path, text)
    return definitions == 1


def _marked_stubs(material: Material) -> Iterator[tuple[ListedTask, Placeholder]]:
    by_id: dict[str, list[ListedTask]] = defaultdict(list)
    by_function: dict[str, list[ListedTask]] = defaultdict(list)
    for listed in material.tasks:
        by_id[id_key(listed.task.label)].append(listed)
        if listed.is_examined:
            for name in _named_functions(listed.task.title):
                by_function[name].append(listed)

    is_only_definition = cache(partial(_is_only_definition, material))
    for path, text in material.sources.items():
        for placeholder in placeholders_in(path, text, by_function.keys()):
            for task_id in placeholder.task_ids:
                for listed in _owners_by_id(placeholder, by_id[id_key(task_id)], material):
                    yield listed, placeholder
            name = placeholder.function or ""
            for listed in by_function.get(name, ()):
                if _names_file(listed, path) or (not is_test_file(path) and is_only_definition(name)):
                    yield listed, placeholder


def _hollow_test_files(material: Material) -> Iterator[tuple[ListedTask, Placeholder]]:
    by_file_name = defaultdict(list)
    for path in material.sources:
        if is_test_file(path):
            by_file_name[posixpath.basename(path)].append(path)

    for listed in material.tasks:
        if not listed.is_examined:
            continue
        for word in _file_names(listed.task.title):
            paths = [path for path in by_file_name[posixpath.basename(word)] if _is_called(path, word)]
            if len(paths) == 1 and (placeholder := hollow_test_file(paths[0], material.sources[paths[0]])):
                yield listed, placeholder


def find(material: Material) -> list[Lead]:
    leads: dict[tuple[str, int], Lead] = {}
    for listed, placeholder in chain(_marked_stubs(material), _hollow_test_files(material)):
        if listed.is_examined and not _EXPECTS_STUB.search(listed.task.title):
            message = f"{placeholder.path}:{placeholder.line} {placeholder.problem}: {quote(placeholder.text)}"
            leads.setdefault((listed.path, listed.task.line), listed.lead("stub", message))
    return list(leads.values())
