"""Joins short excerpts that follow each other, such as the fields of a class, into one."""

from collections.abc import Sequence

from auditor.model.cut import Excerpt
from auditor.model.phrases import join_limited

_SHORT = 3  # lines
_MOST_NAMED = 2


def _goes_on_from(before: Excerpt, excerpt: Excerpt) -> bool:
    def what_is_said(one: Excerpt) -> tuple[object, ...]:
        return one.path, one.role, one.notice, one.test, one.why_here, one.holders

    are_short = 0 < len(before.lines) <= _SHORT and 0 < len(excerpt.lines) <= _SHORT
    return are_short and before.lines.stop == excerpt.lines.start and what_is_said(before) == what_is_said(excerpt)


def _as_one(run: Sequence[Excerpt]) -> Excerpt:
    first = run[0]
    if len(run) == 1:
        return first
    return first._replace(
        name=join_limited((excerpt.name for excerpt in run if excerpt.name), _MOST_NAMED),
        lines=range(first.lines.start, run[-1].lines.stop),
        own_lines={number for excerpt in run for number in excerpt.own_lines},
        tried_lines={number for excerpt in run for number in excerpt.tried_lines},
        finding=join_limited(dict.fromkeys(excerpt.finding for excerpt in run), _MOST_NAMED),
    )


def joined(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    runs: list[list[Excerpt]] = []
    for excerpt in excerpts:
        if runs and _goes_on_from(runs[-1][-1], excerpt):
            runs[-1].append(excerpt)
        else:
            runs.append([excerpt])
    return [_as_one(run) for run in runs]
