"""The links between tasks and a change, and what they add up to for each task."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from auditor.knockout.languages import language_of
from auditor.knockout.languages.kit.digests import hashed
from auditor.knockout.measured import Hit
from auditor.knockout.model import Change, ChangedTest, ChangeTask, Link, Passage, Piece, Target
from auditor.knockout.owners.fit import Fits
from auditor.knockout.owners.places import NamedPlaces
from auditor.knockout.owners.turns import Turns
from auditor.model.backing import Strength

STRONGEST_FIRST: tuple[Strength, ...] = get_args(Strength)


@dataclass(frozen=True)
class Work:
    """What is linked to one task."""

    links: Mapping[Target, Link]

    def _targets(self, is_shared: bool) -> list[Target]:
        return [target for target, link in self.links.items() if link.is_shared == is_shared]

    @cached_property
    def own(self) -> list[Piece]:
        return [target for target in self._targets(is_shared=False) if isinstance(target, Piece)]

    @cached_property
    def shared(self) -> list[Piece]:
        return [target for target in self._targets(is_shared=True) if isinstance(target, Piece)]

    @cached_property
    def pieces(self) -> list[Piece]:
        return [*self.own, *self.shared]

    @cached_property
    def own_tests(self) -> list[ChangedTest]:
        return [target for target in self._targets(is_shared=False) if isinstance(target, ChangedTest)]

    @cached_property
    def shared_tests(self) -> list[ChangedTest]:
        return [target for target in self._targets(is_shared=True) if isinstance(target, ChangedTest)]

    @cached_property
    def tests(self) -> list[ChangedTest]:
        return [*self.own_tests, *self.shared_tests]

    @cached_property
    def passages(self) -> list[Passage]:
        return [target for target in self._targets(is_shared=False) if isinstance(target, Passage)]

    @cached_property
    def digests_of_passages(self) -> dict[str, str]:
        """Of the words that it added to each file that we cannot parse."""
        words: dict[str, list[str]] = defaultdict(list)
        for passage in sorted(self.passages, key=lambda passage: passage.line):
            if not language_of(passage.path) or passage.role == "comment":
                words[passage.path] += passage.text.split()
        return {path: hashed(its_words) for path, its_words in words.items()}

    @cached_property
    def firm(self) -> list[Target]:
        """All that is more than a guess."""
        return [target for target, link in self.links.items() if link.strength != "guessed" or not link.is_shared]

    @cached_property
    def paths_with_its_code(self) -> set[str]:
        return {piece.path for piece in self.own}

    @cached_property
    def names_its_code(self) -> bool:
        return any(self.links[piece].rule in ("named", "logged") for piece in self.pieces)

    @cached_property
    def has_pointed_code(self) -> bool:
        """Whether it has code that only --code gave it."""
        return any(self.links[piece].rule == "pointed_at" for piece in self.own)

    def answers_for(self, target: Target) -> bool:
        """Whether a fault in it can block the task. Words that match are not enough for that."""
        link = self.links.get(target)
        return link is not None and not link.is_shared and link.strength != "matched"


def _weakness(link: Link) -> tuple[bool, bool, int]:
    return link.is_shared, not link.statements, STRONGEST_FIRST.index(link.strength)


@dataclass(frozen=True)
class Ownership:
    tasks: Sequence[ChangeTask]
    change: Change
    places: NamedPlaces
    fits: Fits
    turns: Turns
    hits: Collection[Hit] = ()  # from a run, if there has been one
    links: Sequence[Link] = ()

    def plus(self, links: Iterable[Link]) -> "Ownership":
        more = list(links)
        return replace(self, links=[*self.links, *more]) if more else self

    @cached_property
    def _work(self) -> Mapping[ChangeTask, Work]:
        """Where two rules link a task to one thing, the narrower link wins, and then the stronger."""
        by_task: dict[ChangeTask, dict[Target, Link]] = {task: {} for task in self.tasks}
        for link in self.links:
            earlier = by_task[link.task].get(link.target)
            if earlier is None or _weakness(link) < _weakness(earlier):
                by_task[link.task][link.target] = link
        return {task: Work(links) for task, links in by_task.items()}

    def of(self, task: ChangeTask) -> Work:
        return self._work[task]

    @cached_property
    def _links_by_target(self) -> Mapping[Target, list[Link]]:
        by_target = defaultdict(list)
        for work in self._work.values():
            for target, link in work.links.items():
                by_target[target].append(link)
        return dict(by_target)

    def links_to(self, target: Target) -> list[Link]:
        return self._links_by_target.get(target, [])

    def holders(self, target: Target) -> list[ChangeTask]:
        return [link.task for link in self.links_to(target)]

    def is_held_whole(self, target: Target) -> bool:
        """Of a function, some statements may be held while the rest are free."""
        return any(not link.statements for link in self.links_to(target))

    @cached_property
    def unowned(self) -> list[Piece]:
        return [piece for piece in self.change.pieces if not self.is_held_whole(piece)]

    @cached_property
    def unparsed_work(self) -> list[Passage]:
        """The passages outside the specs' folders, in files that have no pieces."""
        work = (passage for passage in self.change.passages if not self.change.files[passage.path].is_in_specs)
        return [passage for passage in work if passage.role == "comment" or not self.fits.is_beside_pieces(passage)]

    @cached_property
    def claiming(self) -> list[ChangeTask]:
        """The tasks that are claimed in this change."""
        return [task for task in self.tasks if task.claim]

    @cached_property
    def claiming_coders(self) -> list[ChangeTask]:
        return [task for task in self.claiming if task.writes_code]

    @cached_property
    def may_own_code(self) -> list[ChangeTask]:
        return [task for task in self.tasks if task.may_own_code]

    @cached_property
    def _tests_by_name_used(self) -> Mapping[str, list[ChangedTest]]:
        by_name = defaultdict(list)
        for test in self.change.tests:
            for name in test.test.mentions:
                by_name[name].append(test)
        return dict(by_name)

    def tests_naming(self, name: str) -> list[ChangedTest]:
        return self._tests_by_name_used.get(name, [])

    def has_own_code(self, task: ChangeTask) -> bool:
        return any(piece.is_function for piece in self.of(task).own)

    def has_code(self, task: ChangeTask) -> bool:
        """A constant that it names is not yet the work of a task."""
        return any(piece.is_function or piece.definition.kind == "statement" for piece in self.of(task).pieces)


LinkRule = Callable[[Ownership], Iterable[Link]]
