"""When each thing was written. A task's turn is what `finish` logged for it, or else the step that ticked it."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from auditor.knockout.model import ChangedTest, ChangeTask, Passage, Piece, Target


class Turns:
    def __init__(self, tasks: Sequence[ChangeTask]) -> None:
        self._closed_with: dict[str, list[ChangeTask]] = defaultdict(list)
        self._in_step: dict[int, list[ChangeTask]] = defaultdict(list)
        self._coders_in_step: dict[int, list[ChangeTask]] = defaultdict(list)
        for task in tasks:
            for key in task.logged_digests:
                self._closed_with[key].append(task)
            if task.step is not None and not task.owns_nothing:
                self._in_step[task.step].append(task)
                if task.writes_code and not task.has_logged_links:
                    self._coders_in_step[task.step].append(task)

    def closed_with(self, target: Piece | ChangedTest) -> list[ChangeTask]:
        """A code task logs all the tests of its time, which does not make them its own."""
        tasks = self._closed_with.get(target.key, [])
        return tasks if isinstance(target, Piece) else [task for task in tasks if task.writes_tests]

    def in_step(self, step: int) -> list[ChangeTask]:
        return self._in_step.get(step, [])

    def coders_in_step(self, step: int) -> list[ChangeTask]:
        """Those that were ticked with no links logged."""
        return self._coders_in_step.get(step, [])

    def wrote(self, task: ChangeTask, target: Target) -> bool:
        """Whether it changed while this task was being worked on."""
        if isinstance(target, Passage):
            return task.step in target.steps
        if task.has_logged_links:
            return target.key in task.logged_digests
        if task.step not in target.steps:
            return False
        was_closed_as_it_is = any(
            other.logged_digests[target.key] == target.digest for other in self.closed_with(target)
        )
        return not was_closed_as_it_is or task.step != max(target.steps)

    def turn_of(self, task: ChangeTask, target: Piece | ChangedTest) -> Hashable:
        """It is the same for tasks that were worked on together, and None for one that did not write this."""
        if not self.wrote(task, target):
            return None
        return task.logged_digests.get(target.key, task.step)
