"""The links between tasks and a change, and what they add up to for each task."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from auditor.knockout.model import Change, ChangedFile, ChangedTest, ChangeTask, Link, Piece
from auditor.knockout.wording.naming import is_named, own_name

_NO_CODE = ("tests", "docs", "check", "manual")


@dataclass(frozen=True)
class Work:
    """What is linked to one task."""

    links: Sequence[Link] = ()

    def _pieces(self, is_shared: bool) -> list[Piece]:
        return [link.target for link in self.links if isinstance(link.target, Piece) and link.is_shared == is_shared]

    def _tests(self, is_shared: bool) -> list[ChangedTest]:
        targets = (link.target for link in self.links if link.is_shared == is_shared)
        return [target for target in targets if isinstance(target, ChangedTest)]

    @cached_property
    def own(self) -> list[Piece]:
        return self._pieces(is_shared=False)

    @cached_property
    def shared(self) -> list[Piece]:
        return self._pieces(is_shared=True)

    @cached_property
    def pieces(self) -> list[Piece]:
        return [*self.own, *self.shared]

    @cached_property
    def own_tests(self) -> list[ChangedTest]:
        return self._tests(is_shared=False)

    @cached_property
    def shared_tests(self) -> list[ChangedTest]:
        return self._tests(is_shared=True)

    @cached_property
    def tests(self) -> list[ChangedTest]:
        return [*self.own_tests, *self.shared_tests]

    @cached_property
    def files(self) -> list[str]:
        """The changed files that the task names, or that stand in for those."""
        links = (link for link in self.links if link.rule != "file_in_named_folder")
        return [link.target.path for link in links if isinstance(link.target, ChangedFile)]

    @cached_property
    def files_in_folders(self) -> list[str]:
        return [link.target.path for link in self.links if link.rule == "file_in_named_folder"]

    @cached_property
    def has_pointed_code(self) -> bool:
        """Whether it has code that only --code gave it."""
        return any(link.rule == "pointed_at" and isinstance(link.target, Piece) for link in self.links)


@dataclass(frozen=True)
class Ownership:
    tasks: Sequence[ChangeTask]
    change: Change
    links: Sequence[Link] = ()

    def plus(self, links: Iterable[Link]) -> "Ownership":
        more = list(links)
        return replace(self, links=[*self.links, *more]) if more else self

    @cached_property
    def _work(self) -> Mapping[ChangeTask, Work]:
        """Where two rules link a task to one thing, a link of its own wins over a shared one, and else the first."""
        by_task: dict[ChangeTask, dict[object, Link]] = {task: {} for task in self.tasks}
        for link in self.links:
            earlier = by_task[link.task].get(link.target)
            if earlier is None or (earlier.is_shared and not link.is_shared):
                by_task[link.task][link.target] = link
        return {task: Work(list(links.values())) for task, links in by_task.items()}

    def of(self, task: ChangeTask) -> Work:
        return self._work[task]

    @cached_property
    def _holders(self) -> Mapping[object, list[ChangeTask]]:
        holders: dict[object, list[ChangeTask]] = defaultdict(list)
        for link in self.links:
            holders[link.target].append(link.task)
        return dict(holders)

    def holders(self, target: Piece | ChangedTest) -> list[ChangeTask]:
        return self._holders.get(target, [])

    @cached_property
    def unowned(self) -> list[Piece]:
        return [piece for piece in self.change.pieces if not self.holders(piece)]

    @cached_property
    def claiming(self) -> list[ChangeTask]:
        """The tasks that are claimed in this change."""
        return [task for task in self.tasks if task.claim]

    @cached_property
    def may_own_code(self) -> list[ChangeTask]:
        return [task for task in self.tasks if task.part.kind not in _NO_CODE]

    def others(self, task: ChangeTask) -> list[ChangeTask]:
        return [other for other in self.tasks if other is not task]

    def names(self, task: ChangeTask, piece: Piece) -> bool:
        """Many classes may have a `run`. Where the task's own files have one, that is the one it means."""
        if not is_named(piece.definition, task.part):
            return False
        files = self.of(task).files
        outlines = [self.change.outlines[path] for path in files if path in self.change.outlines]
        names_there = {own_name(definition) for outline in outlines for definition in outline.definitions}
        return piece.path in files or own_name(piece.definition) not in names_there

    @cached_property
    def naming_a_function(self) -> set[ChangeTask]:
        functions = [piece for piece in self.change.pieces if piece.is_function]
        return {task for task in self.may_own_code if any(self.names(task, piece) for piece in functions)}


LinkRule = Callable[[Ownership], Iterable[Link]]
