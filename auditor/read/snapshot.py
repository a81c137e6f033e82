import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.model.config import Config
from auditor.model.phrases import join_limited, printable
from auditor.model.snapshot import Problem, Snapshot, Spec
from auditor.read.discover import LINK_TO_A_FOLDER, LINK_TO_NOTHING, discover, select_lists, spec_names
from auditor.read.layouts import find_layouts
from auditor.read.project import Project
from auditor.read.spec import read_spec
from auditor.system import git

FEWEST_LISTS_TO_CACHE = 100  # with fewer, the cache saves about as much time as it takes


class Reading(NamedTuple):
    specs: list[Spec]
    not_opened: list[Problem]  # places that may hide a list or a log
    unmatched: list[Problem]  # globs in `specs` that match no list
    files: list[str]  # all that are tracked or not ignored


def _is_under(path: str, scope: str) -> bool:
    return scope in (".", path) or path.startswith(f"{scope}/")


def not_opened_problems(reasons: Mapping[str, str]) -> list[Problem]:
    problems = []
    for path, reason in sorted(reasons.items()):
        message = f"this cannot be opened ({reason}), so a task list or a log may have been missed"
        fix = "make it readable; or, for a folder that holds no task list, add it to .gitignore or `exclude`"
        if reason in (LINK_TO_A_FOLDER, LINK_TO_NOTHING):
            fix = "put the folder itself in place of the link; or add the link to .gitignore or `exclude`"
        problems.append(Problem(printable(path), None, "a place cannot be opened", message, fix))
    return problems


def unmatched_problems(project: Project, patterns: Sequence[str]) -> list[Problem]:
    problems = []
    for pattern in patterns:
        message = f'"{pattern}" in `specs` matches no task list'
        problems.append(Problem(project.config_name, None, "a glob matches no list", message, "correct or remove it"))
    return problems


def _read_through_cache(project: Project, scopes: Sequence[str], names: Mapping[str, str]) -> list[Spec]:
    from auditor.read.list_cache import ListCache  # only a large audit loads it

    lists = ListCache(project.root, scopes)
    specs = [read_spec(project.root, path, name, lists.parse) for path, name in names.items()]
    lists.save()
    return specs


def read_project(project: Project, scopes: Sequence[str] = (), *, use_cache: bool = False) -> Reading:
    """The project's specs, or only those in `scopes`: folders and lists, from the root.

    An agent can write to the cache, so nothing that blocks or closes may set `use_cache`.
    """
    found = discover(project.root, project.config, scopes)
    named_outright = {scope for scope in scopes if not (project.root / scope).is_dir()}
    names = spec_names(sorted({*found.lists, *named_outright}))

    def is_in_scope(path: str) -> bool:
        return not scopes or any(_is_under(path, scope) for scope in scopes)

    names = {path: name for path, name in names.items() if is_in_scope(path)}
    if use_cache and len(names) >= FEWEST_LISTS_TO_CACHE:
        specs = _read_through_cache(project, scopes, names)
    else:
        specs = [read_spec(project.root, path, name) for path, name in names.items()]
    not_opened = {path: reason for path, reason in found.not_opened.items() if is_in_scope(path)}
    unmatched = found.unmatched if is_in_scope(".") else []
    return Reading(specs, not_opened_problems(not_opened), unmatched_problems(project, unmatched), found.files)


def read_specs(project: Project) -> list[Spec]:
    return read_project(project).specs


def _lists_of_other_tools(project: Project, scope: str) -> tuple[str, str] | None:
    """A message that names them, and a fix."""
    layouts = [layout for layout in find_layouts(project) if any(_is_under(path, scope) for path in layout.lists)]
    if not layouts:
        return None
    tools = join_limited(dict.fromkeys(layout.tool for layout in layouts))
    lists = [path for layout in layouts for path in layout.lists if _is_under(path, scope)]
    message = f"no task list was read, but there are lists of {tools}: {printable(join_limited(lists, 3))}"
    if project.config_file is None:
        return message, "run `auditor init`, which puts them in `specs`; or name one: `auditor audit FILE`"
    globs = ", ".join(json.dumps(layout.glob) for layout in layouts)
    return message, f"put {globs} in `specs` in {project.config_name}"


def no_list_found(project: Project, scope: str = ".") -> Problem:
    patterns = ", ".join(project.config.specs) or "`specs`"
    message = f"no task list was found (looked for {patterns}, outside ignored, excluded and vendored folders)"
    fix = "run this where there is a tasks.md, or set `specs` in auditor.toml"
    ignored_lists = select_lists(git.ignored_files(project.root), project.config)
    ignored_here = [path for path in ignored_lists if _is_under(path, scope)]
    if ignored_here:
        message = f"no task list was found, and git ignores {printable(join_limited(ignored_here, 3))}"
        fix = "stop ignoring it, or spell its folder out in `specs` in auditor.toml"
    elif other_tools := _lists_of_other_tools(project, scope):
        message, fix = other_tools
    place = project.config_name if scope == "." else printable(scope)
    return Problem(place, None, "no list was found", message, fix)


def has_no_list_at_all(project: Project) -> bool:
    """False where `specs` or git's ignore rules only miss the lists that there are."""
    if discover(project.root, Config(exclude=project.config.exclude)).lists or find_layouts(project):
        return False
    return not select_lists(git.ignored_files(project.root), project.config)


def take_snapshot(
    project: Project, specs: Sequence[Spec], now: int, scopes: Sequence[str] = (), problems: Sequence[Problem] = ()
) -> Snapshot:
    all_problems = list(problems)
    for scope in scopes or ["."]:
        if not any(_is_under(spec.path, scope) for spec in specs):
            all_problems.append(no_list_found(project, scope))
    return Snapshot(project.config, now, specs, all_problems, project.config_name)
