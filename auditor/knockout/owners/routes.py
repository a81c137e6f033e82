"""Whether the routes that a task is to add are in the change."""

import re

from auditor.knockout.languages import language_of
from auditor.knockout.model import Change, ChangeTask
from auditor.knockout.owners.fit import role_of
from auditor.knockout.wording.naming import own_name
from auditor.knockout.wording.words import stems

_PLAIN_STEP = re.compile(r"[A-Za-z][A-Za-z-]+")  # of a route: no parameter, such as `:id` or `{id}`


def last_step_of(route: str) -> str:
    """Only that counts, since a route may be put together from a prefix and a file's or function's name."""
    return next((step for step in reversed(route.split("/")) if _PLAIN_STEP.fullmatch(step)), "")


def _has_route(route: str, change: Change) -> bool:
    last = last_step_of(route)
    if not last or any(stems(last) & stems(own_name(piece.definition)) for piece in change.pieces if piece.is_function):
        return True
    # After a slash, or at the start of a string or a pattern.
    as_a_step = re.compile(rf"""[/"'`^]{last}(?![\w-])""", re.IGNORECASE)
    texts = (target.text for target in change.targets if not language_of(target.path) and role_of(target) != "docs")
    in_code = (source.decode(errors="replace") for source in change.sources.values())
    return any(map(as_a_step.search, [*(f"/{file.path}" for file in change.work), *texts, *in_code]))


def absent_routes(task: ChangeTask, change: Change) -> list[str]:
    return [route for route in task.part.new_routes if not _has_route(route, change)]
