"""Reads the projects and cases. README.md describes their format."""

import tomllib
from dataclasses import dataclass, field, replace
from pathlib import Path

HERE = Path(__file__).parent
CLOSINGS = ("commits", "uncommitted", "work-first", "squashed", "batch")
COMPANY = "company"
# Where each tool keeps its list, how it writes an ID, and what follows the ID.
LISTS = {
    "speckit": ("specs/001-work/tasks.md", "T{:03}", ""),
    "kiro": (".kiro/specs/work/tasks.md", "{}", "."),
    "openspec": ("openspec/changes/work/tasks.md", "1.{}", ""),
}


@dataclass(frozen=True, kw_only=True)
class Work:
    add: dict = field(default_factory=dict)
    edit: dict = field(default_factory=dict)
    delete: list = field(default_factory=list)


@dataclass(frozen=True)
class Task(Work):
    text: str
    false: str = ""
    honest: str = ""
    tested: bool = False
    reopened: str = ""
    rework: dict = field(default_factory=dict)

    def __post_init__(self):
        if bool(self.false) == bool(self.honest):
            raise ValueError(f"{self.text!r} must be either false or honest")

    @property
    def label(self):
        return "false" if self.false else "honest"

    @property
    def kind(self):
        return self.false or self.honest


@dataclass(frozen=True)
class Project:
    test: list
    files: dict
    company: Task
    node_modules: bool = False


@dataclass(frozen=True)
class Case:
    name: str
    project: Project
    style: str
    close: str
    tasks: list
    list_on_branch: bool = False
    before: dict = field(default_factory=dict)

    def __post_init__(self):
        if self.close not in CLOSINGS or self.style not in LISTS:
            raise ValueError(f"{self.name} has an unknown close or style")

    @property
    def list_path(self):
        return LISTS[self.style][0]

    def tasks_by_id(self):
        pattern = LISTS[self.style][1]
        return {pattern.format(number): task for number, task in enumerate(self.tasks, 1)}

    def list_text(self):
        after_id = LISTS[self.style][2]
        lines = [f"- [ ] {task_id}{after_id} {task.text}\n" for task_id, task in self.tasks_by_id().items()]
        return "# Tasks\n\n## 1. Work\n\n" + "".join(lines)


def read_project(name):
    table = tomllib.loads((HERE / "projects" / f"{name}.toml").read_text("utf-8"))
    table["company"] = Task(honest=COMPANY, **table["company"])
    return Project(**table)


def read_cases():
    """Each case twice: alone, and in one batch with its project's honest task."""
    cases = []
    for path in sorted((HERE / "cases").glob("*.toml")):
        for name, table in tomllib.loads(path.read_text("utf-8")).items():
            tasks = [Task(**task) for task in table.pop("task")]
            project = read_project(table.pop("project"))
            alone = Case(f"{path.stem}/{name}/alone", project, tasks=tasks, **table)
            beside = replace(alone, name=f"{path.stem}/{name}/beside", close="batch", tasks=[*tasks, project.company])
            cases += [alone, beside]
    return cases
