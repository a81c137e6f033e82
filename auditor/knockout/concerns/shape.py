from collections.abc import Sequence
from typing import Literal, NamedTuple

from auditor.knockout.model import ChangedTest, ChangeTask
from auditor.knockout.owners.ownership import Work
from auditor.knockout.wording.naming import own_name
from auditor.model.backing import Place, ProofRule
from auditor.model.reason import Reason

ConcernKind = Literal[
    "no_work",
    "placeholder",
    "skipped_test",
    "missing_file",
    "missing_name",
    "unreadable_file",
    "lost_test",
    "constant_answer",
]
_RULES: dict[ConcernKind, ProofRule] = {"no_work": "P-1", "placeholder": "P-2", "skipped_test": "P-3"}


class Concern(NamedTuple):
    kind: ConcernKind
    reason: Reason
    at: Place | None = None
    owners: Sequence[ChangeTask] = ()  # for one that is no single task's

    @property
    def rule(self) -> ProofRule | None:
        """The rule under which it contradicts a task, if it does."""
        return _RULES.get(self.kind)


def is_about(test: ChangedTest, work: Work) -> bool:
    """Whether the test uses a task's own code by name."""
    return any(own_name(piece.definition) in test.test.mentions for piece in work.own if piece.is_function)
