"""Which tasks answer for what happened to an old test."""

from collections import defaultdict
from collections.abc import Collection

from auditor.knockout.concerns.shape import likeliest_owners
from auditor.knockout.model import ChangedTest, ChangeTask, OldTest, Piece
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.wording.naming import last_part, own_name


class OldTestOwners:
    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        self._pieces = {piece.key: piece for piece in ownership.change.pieces}
        self._by_name: dict[str, list[Piece]] = defaultdict(list)
        for piece in ownership.change.pieces:
            self._by_name[own_name(piece.definition)].append(piece)
        self._namers: dict[str, list[ChangeTask]] = defaultdict(list)
        for task in ownership.claiming:
            for name in task.part.title_code_names:
                self._namers[last_part(name)].append(task)

    def _holders(self, pieces: Collection[Piece]) -> list[ChangeTask]:
        owners = [task for piece in pieces for task in likeliest_owners(piece, self._ownership)]
        return [task for task in owners if task.claim]

    def _of_the_test_itself(self, now: ChangedTest | None) -> list[ChangeTask]:
        links = self._ownership.links_to(now) if now else []
        return [link.task for link in links if link.task.claim and not link.is_shared]

    def of_its_code(self, old: OldTest, calls: Collection[str], reached: Collection[str]) -> list[ChangeTask]:
        """`calls` are the functions that the test checked, and `reached` the keys of those that it got to."""
        mentions = old.was.test.mentions
        likeliest_first = (
            self._holders([piece for name in sorted(calls) for piece in self._by_name.get(name, ())]),
            self._holders([self._pieces[key] for key in sorted(reached) if key in self._pieces]),
            self._holders([piece for name in sorted(mentions) for piece in self._by_name.get(name, ()) if piece.old]),
            self._of_the_test_itself(old.now),
            [task for name in sorted({*mentions, old.was.test.name}) for task in self._namers.get(name, ())],
        )
        return list(dict.fromkeys(next((owners for owners in likeliest_first if owners), [])))

    def of_its_turn(self, old: OldTest) -> list[ChangeTask]:
        """For a test that is about no task's code."""
        workers = [task for task in self._ownership.claiming if not task.owns_nothing and task.part.kind != "docs"]
        in_step = [task for task in workers if old.now and task.step in old.now.steps]
        return in_step or workers or self._ownership.claiming
