"""All that reading can tell of a change, and so what is left for the runs to find out."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.concerns import concerns_of, shared_concerns
from auditor.knockout.concerns.shape import Concern
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.model import ChangeTask, CodeGoal, Goal
from auditor.knockout.owners.by_step import possible_authors
from auditor.knockout.owners.goals import Goals, goal_since_base, goals_of
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan import worth_trying
from auditor.model.reason import because


class ChangeReading(NamedTuple):
    ownership: Ownership
    concerns: Mapping[ChangeTask, Sequence[Concern]]  # it has every task that is examined
    shared_concerns: Sequence[Concern]
    goals: Mapping[ChangeTask, Goals] = {}  # it has those that reading does not contradict
    unowned_goals: Sequence[CodeGoal] = ()  # for code that is no one task's own

    def against(self, task: ChangeTask) -> Concern | None:
        """What contradicts the task. One that points at its code has answered the charge of no work."""
        is_pointed = self.ownership.of(task).has_pointed_code
        concerns = (concern for concern in self.concerns[task] if concern.rule)
        return next((concern for concern in concerns if not (is_pointed and concern.kind == "no_work")), None)

    @property
    def all_goals(self) -> list[Goal]:
        of_tasks = [goal for goals in self.goals.values() for goal in goals.all]
        return list(dict.fromkeys([*of_tasks, *self.unowned_goals]))

    @property
    def planned_knockouts(self) -> list[Knockout]:
        return [knockout for goal in self.all_goals if isinstance(goal, CodeGoal) for knockout in goal.knockouts]

    @property
    def needs_checks(self) -> bool:
        """Whether a task only asks to run a check."""
        return any(task.part.kind == "check" for task in self.goals)


def _unowned_goals(ownership: Ownership, goals: Mapping[ChangeTask, Goals]) -> list[CodeGoal]:
    covered = {goal.piece for of_task in goals.values() for goal in of_task.code}
    pieces = [piece for task in goals for piece in ownership.of(task).shared if piece not in covered]
    if all(task.is_examined for task in ownership.claiming):
        pieces += [piece for piece in ownership.unowned if possible_authors(piece, ownership) is not None]
    running = [piece for piece in dict.fromkeys(pieces) if piece.definition.kind in ("function", "statement")]
    running = [piece for piece in running if not piece.definition.incidental]
    return [goal_since_base(piece, ownership.change) for piece in worth_trying(running, ownership.change)]


def _naming_its_owners(concern: Concern) -> Concern:
    ids = [task.id for task in concern.owners]
    if len(ids) > 1:
        return concern._replace(reason=because("work_of_one_of", reason=concern.reason, tasks=ids))
    return concern._replace(reason=because("came_with", reason=concern.reason, tasks=ids))


def reading_of(ownership: Ownership) -> ChangeReading:
    concerns = {task: concerns_of(task, ownership) for task in ownership.tasks if task.is_examined}
    reading = ChangeReading(ownership, concerns, list(map(_naming_its_owners, shared_concerns(ownership))))
    goals = {task: goals_of(task, ownership) for task in concerns if not reading.against(task)}
    return reading._replace(goals=goals, unowned_goals=_unowned_goals(ownership, goals))
