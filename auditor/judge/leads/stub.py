"""A placeholder in the function or test that a task names, or that carries its ID."""

import re
from collections import defaultdict

from auditor.judge.leads.functions import defined_name
from auditor.judge.leads.material import ListedTask, Material, is_test_file, quote
from auditor.judge.leads.placeholders import Placeholder, placeholders_in
from auditor.model.lead import Lead
from auditor.model.task import id_key

_EXPECTS_STUB = re.compile(
    r"\b(?:stub|placeholder|skeleton|scaffold|no-?op\b|interface|abstract|protocol|trait\b|signature|todo\b(?! list))"
    r"|not ?implemented|占位|骨架|桩|空实现|接口|基类|抽象|スタブ|雛形|スケルトン",
    re.IGNORECASE,
)
_FILE_NAME = re.compile(r"[\w./\[\]-]++", re.ASCII)
_NAME = re.compile(r"(?<![\w/])\w++(?![/-]|\.\w)", re.ASCII)
_LOOKS_LIKE_CODE = re.compile(r"[a-z][A-Z]|[a-z]_[a-z]")
_ONLY_USES = re.compile(
    r"\b(?:call\w*|us(?:e|es|ing)|via|from|like|tests?|verify|remove|delete)\b|调用|测试", re.IGNORECASE
)


def _names_file(listed: ListedTask, path: str) -> bool:
    for line in [listed.task.title, *listed.details]:
        for word in _FILE_NAME.findall(line):
            if f"/{path}".endswith("/" + word.removeprefix("./").rstrip(".")):
                return True
    return False


def _named_functions(title: str) -> list[str]:
    """The names before the first word that makes them something that the task only uses."""
    own_part = _ONLY_USES.split(title)[0]
    names = []
    for name in _NAME.findall(own_part):
        if _LOOKS_LIKE_CODE.search(name) or f"{name}(" in own_part or f"`{name}`" in own_part:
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


def _is_only_definition(placeholder: Placeholder, material: Material) -> bool:
    """A stub with a namesake may be a base class's method, or a fallback for another platform."""
    if not material.has_every_source:
        return False
    name = placeholder.function or ""
    definitions = 0
    for path, text in material.sources.items():
        if name in text and (path == placeholder.path or not is_test_file(path)):
            definitions += sum(defined_name(line) == name for line in text.split("\n") if name in line)
    return definitions == 1


def find(material: Material) -> list[Lead]:
    by_id: dict[str, list[ListedTask]] = defaultdict(list)
    by_function: dict[str, list[ListedTask]] = defaultdict(list)
    for listed in material.tasks:
        by_id[id_key(listed.task.label)].append(listed)
        if listed.is_examined:
            for name in _named_functions(listed.task.title):
                by_function[name].append(listed)

    leads: dict[tuple[str, int], Lead] = {}
    for path, text in material.sources.items():
        for placeholder in placeholders_in(path, text):
            owners = []
            for task_id in placeholder.task_ids:
                owners += _owners_by_id(placeholder, by_id[id_key(task_id)], material)
            for listed in by_function[placeholder.function or ""]:
                if _names_file(listed, path) or _is_only_definition(placeholder, material):
                    owners.append(listed)

            message = f"{path}:{placeholder.line} {placeholder.problem}: {quote(placeholder.text)}"
            for listed in owners:
                if listed.is_examined and not _EXPECTS_STUB.search(listed.task.title):
                    leads.setdefault((listed.path, listed.task.line), listed.lead("stub", message))
    return list(leads.values())
