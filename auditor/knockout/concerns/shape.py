from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.knockout.measured import Measured
from auditor.knockout.model import ChangedTest, ChangeTask, Line, Link, Passage, Piece
from auditor.knockout.owners.earlier import Earlier, earlier_work
from auditor.knockout.owners.fit import roles_for
from auditor.knockout.owners.ownership import Ownership, Work
from auditor.knockout.wording.naming import own_name
from auditor.model.backing import ConcernKind, Place, ProofRule
from auditor.model.reason import Reason

# The first four contradict a task. A `ConcernKind` makes it doubtful, and a `gap` leaves some of it unchecked.
SignKind = Literal["no_work", "placeholder", "skipped_test", "silenced_test", "gap"] | ConcernKind
_RULES: dict[SignKind, ProofRule] = {
    "no_work": "P-1",
    "placeholder": "P-2",
    "skipped_test": "P-3",
    "silenced_test": "P-5",
}
_SOME = 0.2  # of the weight of a title's words


class Sign(NamedTuple):
    """Something that was found against a task."""

    kind: SignKind
    reason: Reason
    at: Place | None = None
    owners: Sequence[ChangeTask] = ()  # for one that was found in the change as a whole
    is_note: bool = False  # it changes no status
    needs_a_word: bool = False  # of a gap: no edit could close it

    @property
    def rule(self) -> ProofRule | None:
        """The rule under which it contradicts a task, if it does."""
        return _RULES.get(self.kind)


@dataclass(frozen=True)
class Suspect:
    """A task, with what is known of its work."""

    task: ChangeTask
    ownership: Ownership
    measured: Measured  # it is empty before any run

    @property
    def work(self) -> Work:
        return self.ownership.of(self.task)

    @cached_property
    def earlier(self) -> Earlier | None:
        """Its work in the base, if the change has none that is surely its own."""
        if self.work.firm or self.task.owns_nothing:
            return None
        return earlier_work(self.task, self.ownership)

    @cached_property
    def may_be_in_the_change(self) -> bool:
        """Whether its turn has work of the right sort that it may have done."""
        task, ownership = self.task, self.ownership
        if self.work.links or (task.writes_code and any(ownership.turns.wrote(task, one) for one in ownership.unowned)):
            return True
        for passage in ownership.unparsed_work:
            if passage.role in roles_for(task.part) and ownership.turns.wrote(task, passage):
                is_left = passage.role in ("code", "test") and not ownership.holders(passage)
                if is_left or ownership.fits.between(task, passage).share >= _SOME:
                    return True
        return False


def is_about(test: ChangedTest, work: Work) -> bool:
    """Whether the test uses a task's own code by name."""
    return any(own_name(piece.definition) in test.test.mentions for piece in work.own if piece.is_function)


def is_its_own_line(line: Line, link: Link, ownership: Ownership) -> bool:
    """In a function that several tasks edit, each answers for its own statements."""
    text = line.text.strip()
    if link.statements:
        return any(text in statement.text for statement in link.statements)
    anothers = (statement for other in ownership.links_to(link.target) for statement in other.statements)
    return not link.is_shared and not any(text in statement.text for statement in anothers)


def own_lines(suspect: Suspect) -> Iterator[Line]:
    """Those that the task added to the product's code."""
    for target, link in suspect.work.links.items():
        if isinstance(target, Piece) or (isinstance(target, Passage) and target.role == "code"):
            yield from (line for line in target.added if is_its_own_line(line, link, suspect.ownership))
