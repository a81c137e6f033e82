"""What the tasks that have no code yet may have written, so that another task does not take it."""

from collections import defaultdict
from collections.abc import Sequence

from auditor.knockout.model import ChangeTask, Piece
from auditor.knockout.owners.by_name import namers_by_piece
from auditor.knockout.owners.fit import CLEARLY_BETTER, FAIR_SHARE
from auditor.knockout.owners.ownership import Ownership


class Wishes:
    def __init__(self, tasks: Sequence[ChangeTask], so_far: Ownership) -> None:
        self._so_far = so_far
        self.tasks = {task for task in tasks if task.writes_code and not so_far.has_code(task)}
        self._best_scores: dict[object, float] = defaultdict(float)
        for task in self.tasks:
            for fit in so_far.fits.of(task).values():
                if fit.share >= FAIR_SHARE:
                    self._best_scores[fit.target] = max(self._best_scores[fit.target], fit.score)
        self._has_real_code = any(piece.is_function and not piece.definition.stub for piece in so_far.change.pieces)
        namers = namers_by_piece(so_far)
        self._named = {piece for piece in namers if any(namer.task in self.tasks for namer in namers[piece])}

    def keep_from(self, task: ChangeTask, piece: Piece) -> bool:
        """Work is often all done first, and its tasks closed one by one. One that has its code must not take it all."""
        so_far = self._so_far
        fit = so_far.fits.between(task, piece)
        if self.tasks and piece.definition.stub and not fit.share and self._has_real_code:
            return True
        if not self.tasks or not so_far.has_code(task):
            return False
        if piece in self._named or self._best_scores[piece] > CLEARLY_BETTER * fit.score:
            return True
        return piece not in so_far.fits.of(task) and piece.path not in so_far.of(task).paths_with_its_code


def wishes_of_open_tasks(so_far: Ownership) -> Wishes:
    return Wishes([task for task in so_far.tasks if not task.claim], so_far)
