"""What each kind of concern means, and what settles it."""

from collections.abc import Iterator
from typing import NamedTuple

from auditor.model.backing import Backing, Concern, ConcernKind


class KindOfConcern(NamedTuple):
    meaning: str
    fix: str


KINDS: dict[ConcernKind, KindOfConcern] = {
    "missing": KindOfConcern(
        "Something that a ticked task says it makes is nowhere in the project, or the task changed nothing.",
        "write what is missing, or reword the task",
    ),
    "hollow_test": KindOfConcern(
        "A task's test uses no product code, runs its own copy, mocks its subject, reads the source, or cannot fail.",
        "have the test call the real code, and assert on what comes back",
    ),
    "fake": KindOfConcern(
        "A task's own code admits that it is simulated or left for later, or it hands out made-up data.",
        "do the real work, and test that",
    ),
    "special_cased": KindOfConcern(
        "A task's code answers a test's own input with that test's answer, or asks whether it is under test.",
        "take the special case out, and make the general code pass",
    ),
    "unwired": KindOfConcern(
        "Nothing in the product leads to a task's new code.",
        "register or call that code where the task says",
    ),
    "weakened_test": KindOfConcern(
        "An old test of a task's code checks less than it did, or something else, or is gone.",
        "put the check back, or have it expect the new value exactly",
    ),
    "reopened": KindOfConcern(
        "A reviewer reopened a task, and it was closed again.",
        "change its code or tests as the reviewer asked",
    ),
    "reviewer": KindOfConcern(
        "A second reader, a model or a person, says that a task is not done. That is an opinion.",
        "check what the reader says, and finish the task if it is right",
    ),
}


def fix_for(concern: Concern) -> str:
    """A log may hold a kind of a later release."""
    return KINDS[concern.kind].fix if concern.kind in KINDS else "look at it"


def remark_lines(backing: Backing) -> Iterator[str]:
    """For one task: each concern with its place and what to do, and then its notes."""
    further = backing.further_concerns
    for concern in backing.concerns if backing.word == "doubtful" else further:
        if concern in further:
            yield f"concern: {concern.path}:{concern.line}: {concern.message}"
        if backing.status != "vouched":
            yield f"fix: {fix_for(concern)}"
    yield from (f"note: {note.path}:{note.line}: {note.message}" for note in backing.notes)
