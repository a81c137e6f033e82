from collections.abc import Sequence

from auditor.model.phrases import join_limited, printable
from auditor.model.snapshot import Problem, Snapshot, Spec
from auditor.read.discover import find_lists, select_lists, spec_names
from auditor.read.project import Project
from auditor.read.spec import read_spec
from auditor.system import git


def _is_under(path: str, scope: str) -> bool:
    return scope in (".", path) or path.startswith(f"{scope}/")


def read_specs(project: Project, scopes: Sequence[str] = ()) -> list[Spec]:
    """The project's specs, or only those in `scopes`: folders and lists, from the root."""
    lists = find_lists(project.root, project.config, scopes)
    named_outright = {scope for scope in scopes if not (project.root / scope).is_dir()}
    names = spec_names(sorted({*lists, *named_outright}))
    return [
        read_spec(project.root, path, name)
        for path, name in names.items()
        if not scopes or any(_is_under(path, scope) for scope in scopes)
    ]


def no_list_found(project: Project, scope: str = ".") -> Problem:
    patterns = ", ".join(project.config.specs) or "`specs`"
    message = f"no task list was found (looked for {patterns}, outside ignored, excluded and vendored folders)"
    fix = "run this where there is a tasks.md, or set `specs` in auditor.toml"
    if ignored := [
        each for each in select_lists(git.ignored_files(project.root), project.config) if _is_under(each, scope)
    ]:
        message = f"no task list was found, and git ignores {printable(join_limited(ignored, 3))}"
        fix = "stop ignoring it, or name the file itself to `auditor audit`"
    return Problem(project.config_name if scope == "." else printable(scope), None, "no list was found", message, fix)


def take_snapshot(project: Project, specs: Sequence[Spec], now: int, scopes: Sequence[str] = ()) -> Snapshot:
    empty = [each for each in scopes or ["."] if not any(_is_under(spec.path, each) for spec in specs)]
    return Snapshot(project.config, now, specs, [no_list_found(project, scope) for scope in empty], project.config_name)
