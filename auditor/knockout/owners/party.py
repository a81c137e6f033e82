"""A task, while we work out what in a change is its own."""

from dataclasses import dataclass, field
from functools import cached_property

from auditor.knockout.model import ChangedTest, Unit
from auditor.knockout.wording.parts import Ask
from auditor.model.backing import Claim, Links
from auditor.model.gate import TaskKey
from auditor.model.task import Task


@dataclass(eq=False)
class Party:
    path: str  # of its list
    task: Task
    ask: Ask
    claim: Claim | None  # None for an open or a skipped task, which only keeps what it names from the others
    step: int | None = None
    is_examined: bool = False
    is_skipped: bool = False
    is_late: bool = False  # the files that it was to make were made after its list, and before this change

    files: list[str] = field(default_factory=list)  # the changed files that it names, or that stand in for those
    folders: list[str] = field(default_factory=list)  # the changed files in the folders that it names
    absent_routes: list[str] = field(default_factory=list)  # those that it says it adds, and the change lacks
    own: list[Unit] = field(default_factory=list)
    shared: list[Unit] = field(default_factory=list)
    pointed: list[Unit] = field(default_factory=list)  # those of `own` that only --code gave it
    own_tests: list[ChangedTest] = field(default_factory=list)
    shared_tests: list[ChangedTest] = field(default_factory=list)

    @property
    def key(self) -> TaskKey:
        return self.path, self.task.id

    @property
    def links(self) -> Links:
        if self.claim and self.claim.links:
            return self.claim.links
        return Links()

    @property
    def has_logged_links(self) -> bool:
        return "own" in self.links

    @cached_property
    def logged(self) -> dict[str, str]:
        return {**self.links.get("shared", {}), **self.links.get("own", {})}

    @property
    def writes_code(self) -> bool:
        return self.ask.kind in ("code", "refactor")

    @property
    def writes_tests(self) -> bool:
        return self.ask.kind == "tests"

    @property
    def has_code(self) -> bool:
        return bool(self.own or self.shared)

    @property
    def has_tests(self) -> bool:
        return bool(self.own_tests or self.shared_tests)
