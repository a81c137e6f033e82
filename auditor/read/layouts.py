"""Where other planning tools keep their task lists, which are not called tasks.md."""

from typing import NamedTuple

from auditor.model.config import Config
from auditor.read.discover import find_lists, select_lists
from auditor.read.project import Project
from auditor.read.spec import read_spec

_TOOL_OF_GLOB = {
    "_bmad-output/implementation-artifacts/[0-9]*.md": "BMAD",
    "_bmad-output/implementation-artifacts/spec-*.md": "BMAD",
    "_bmad-output/implementation-artifacts/tech-spec-*.md": "BMAD",
    "docs/stories/[0-9]*.md": "BMAD",
    "conductor/**/plan.md": "Conductor",  # a track is archived with its folder, and so with its log
    ".ralph/fix_plan.md": "Ralph",
    ".ralph/@fix_plan.md": "Ralph",
    "fix_plan.md": "Ralph",
    "@fix_plan.md": "Ralph",
    "IMPLEMENTATION_PLAN.md": "Ralph",
    "docs/superpowers/plans/*.md": "superpowers",
    # Not `completed/` or `archive/`: a task's file moves there without the log.
    "backlog/tasks/*-*.md": "Backlog.md",
    ".backlog/tasks/*-*.md": "Backlog.md",
}


class Layout(NamedTuple):
    tool: str
    glob: str
    lists: list[str]


def find_layouts(project: Project) -> list[Layout]:
    """Those in which some file holds a task, since a name alone may be chance."""
    every_layout = Config(specs=tuple(_TOOL_OF_GLOB), exclude=project.config.exclude)
    candidates = find_lists(project.root, every_layout)
    layouts = []
    for glob, tool in _TOOL_OF_GLOB.items():
        lists = select_lists(candidates, Config(specs=(glob,)))
        if any(read_spec(project.root, path, path).tasks for path in lists):
            layouts.append(Layout(tool, glob, lists))
    return layouts
