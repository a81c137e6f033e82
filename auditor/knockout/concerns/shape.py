from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from auditor.knockout.measured import Measured
from auditor.knockout.model import ChangedTest, ChangeTask, Line, Passage, Piece, Target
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


def likeliest_owners(target: Target, ownership: Ownership) -> list[ChangeTask]:
    """Its owners, or else those of its sharers that have a word in it, or else all of those."""
    links = ownership.links_to(target)
    sharers = [link.task for link in links]
    fitting = [task for task in sharers if ownership.fits.between(task, target).title_words]
    return [link.task for link in links if not link.is_shared] or fitting or sharers


def writers_of(line: Line, target: Target, ownership: Ownership) -> list[ChangeTask]:
    """In a function that several tasks edit, each answers for its own statements."""
    text = line.text.strip()
    links = ownership.links_to(target)
    by_statement = [link.task for link in links if any(text in statement.text for statement in link.statements)]
    with_only_statements = {link.task for link in links if link.statements}
    return by_statement or [task for task in likeliest_owners(target, ownership) if task not in with_only_statements]


def own_lines(suspect: Suspect) -> dict[Line, bool]:
    """Those that the task added to the product's code, each with whether another task could as well have."""
    lines = {}
    for target in suspect.work.links:
        if isinstance(target, Piece) or (isinstance(target, Passage) and target.role == "code"):
            for line in target.added:
                writers = writers_of(line, target, suspect.ownership)
                if suspect.task in writers:
                    lines[line] = len(writers) > 1
    return lines
