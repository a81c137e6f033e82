"""`fake`: the task's function answers any error with data of its own, and that is all which its tests need."""

from collections.abc import Iterator

from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.measured import Missed
from auditor.knockout.owners.goals import fallback_goals
from auditor.model.backing import Place
from auditor.model.reason import because


def of_task(suspect: Suspect) -> Iterator[Sign]:
    for goal in fallback_goals(suspect.task, suspect.ownership) if suspect.measured.outcomes else ():
        outcome = suspect.measured.outcomes.get(goal)
        if isinstance(outcome, Missed) and outcome.reason.code == "still_pass_without_statements":
            name = goal.piece.definition.name
            at = Place(goal.piece.path, goal.knockouts[0].lines[0], name)
            yield Sign("fake", because("only_its_fallback_is_tested", name=name), at)
