"""Tells an agent of each concern once. A concern does not block, so asking again would only wear it down."""

from collections.abc import Sequence
from pathlib import Path

from auditor.hooks.messages import concern_message
from auditor.hooks.unclosed import UnclosedWork
from auditor.system import cache


def untold_concerns(found: Sequence[UnclosedWork], session: str, here: Path) -> str:
    """The message, or "" if there is nothing new. They count as told from now on."""
    if not any(work.doubtful for work in found):
        return ""
    key = cache.key(session or here)
    told = set(cache.load("concerns", key) or ())
    untold = []
    keys: set[str] = set()
    for work in found:
        doubtful = [(spec, task) for spec, task in work.doubtful if not work.keys_of_concerns(spec, task) <= told]
        keys.update(*(work.keys_of_concerns(spec, task) for spec, task in doubtful))
        untold.append(work._replace(doubtful=doubtful))
    # With no record kept, the agent would be sent back for ever.
    is_recorded = keys and cache.save("concerns", key, sorted(told | keys))
    return concern_message(untold, here) if is_recorded else ""
