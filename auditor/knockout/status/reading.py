"""What is found against a change's tasks, and so what is left for the runs to find out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.knockout.concerns import signs_against, signs_in_the_change
from auditor.knockout.concerns.shape import Sign, Suspect
from auditor.knockout.languages.shape import Knockout
from auditor.knockout.measured import CodeGoal, Goal, Measured
from auditor.knockout.model import ChangeTask
from auditor.knockout.owners.earlier import Earlier
from auditor.knockout.owners.goals import Goals, goal_since_base, goals_of
from auditor.knockout.owners.ownership import Ownership
from auditor.knockout.plan.pieces import worth_trying
from auditor.model.reason import because


class ChangeReading(NamedTuple):
    ownership: Ownership
    signs: Mapping[ChangeTask, Sequence[Sign]]  # it has every task that is examined
    shared_signs: Sequence[Sign]  # those that block, and that several tasks could own
    unowned_signs: Sequence[Sign]
    earlier: Mapping[ChangeTask, Earlier]  # for the tasks whose work seems to be in the base
    goals: Mapping[ChangeTask, Goals] = {}  # it has those that reading does not contradict
    unowned_goals: Sequence[CodeGoal] = ()  # for code that is no one task's own

    def against(self, task: ChangeTask) -> Sign | None:
        """What contradicts the task. One that points at its code has answered the charge of no work."""
        is_pointed = self.ownership.of(task).has_pointed_code
        signs = (sign for sign in self.signs[task] if sign.rule)
        return next((sign for sign in signs if not (is_pointed and sign.kind == "no_work")), None)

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
        return any(task.part.kind == "check" and task.part.is_plain for task in self.goals)


def _unowned_goals(ownership: Ownership, goals: Mapping[ChangeTask, Goals]) -> list[CodeGoal]:
    covered = {goal.piece for of_task in goals.values() for goal in of_task.code}
    pieces = [piece for task in goals for piece in ownership.of(task).shared if piece not in covered]
    if all(task.is_examined for task in ownership.claiming):
        pieces += [piece for piece in ownership.unowned if piece not in covered]
    running = [piece for piece in dict.fromkeys(pieces) if piece.definition.kind in ("function", "statement")]
    running = [piece for piece in running if not piece.definition.incidental]
    return [goal_since_base(piece, ownership.change) for piece in worth_trying(running, ownership.change)]


def _naming_its_owners(sign: Sign) -> Sign:
    return sign._replace(reason=because("work_of_one_of", reason=sign.reason, tasks=[task.id for task in sign.owners]))


def _likelier_in_the_base(suspect: Suspect) -> Earlier | None:
    """The base may have a task's words by chance, so they count for less than a guess at the change."""
    earlier = suspect.earlier
    if earlier is None or earlier.by == "name":
        return earlier
    return earlier if earlier.is_worth_a_look and not suspect.may_be_in_the_change else None


def reading_of(ownership: Ownership, measured: Measured) -> ChangeReading:
    by_owner = defaultdict(list)
    shared = []
    unowned = []
    for sign in signs_in_the_change(ownership, measured):
        if not sign.owners:
            unowned.append(sign)
        elif sign.rule and len(sign.owners) > 1:
            shared.append(_naming_its_owners(sign))
        else:
            for task in sign.owners:
                by_owner[task].append(sign)
    suspects = {task: Suspect(task, ownership, measured) for task in ownership.tasks if task.is_examined}
    signs = {task: signs_against(suspect, by_owner[task]) for task, suspect in suspects.items()}
    earlier = {task: found for task, suspect in suspects.items() if (found := _likelier_in_the_base(suspect))}
    reading = ChangeReading(ownership, signs, shared, unowned, earlier)
    goals = {
        task: Goals() if task in earlier else goals_of(task, ownership) for task in signs if not reading.against(task)
    }
    return reading._replace(goals=goals, unowned_goals=_unowned_goals(ownership, goals))
