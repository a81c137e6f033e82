"""Whether a reviewer's reply rests on the data that it was sent, as that stands now."""

import json
from collections import defaultdict
from collections.abc import Sequence

from auditor.model.phrases import shorten
from auditor.model.receipt import Observation, ReviewData, ReviewReply

_MOST_REASONS = 20
_IS_BASELINE = "that is the baseline, which is never evidence"


def _value(observation: Observation) -> tuple[bool, object]:
    return isinstance(observation.value, bool), observation.value  # true is not 1


def _shown(observation: Observation) -> str:
    when = observation.at // 1000 if observation.at % 1000 == 0 else observation.at / 1000
    return f"{shorten(json.dumps(observation.value, ensure_ascii=False))} at {when}"


class _Series:
    def __init__(self, points: Sequence[Observation]) -> None:
        self.times = {point.at for point in points}
        self.newest = max(points, key=lambda point: point.at)
        newest_values = {_value(point) for point in points if point.at == self.newest.at}
        self.is_ambiguous = len(newest_values) > 1


def _fault(cited: Observation, series: _Series | None, in_baseline: bool, now: int, max_age_s: float) -> str | None:
    if series is None:
        return _IS_BASELINE if in_baseline else "the points have no such metric"
    newest = f"the newest point is {_shown(series.newest)}"
    same_time = cited.at == series.newest.at
    same_value = _value(cited) == _value(series.newest)
    if in_baseline and not (same_time and same_value):
        return f"{_IS_BASELINE}; {newest}"
    if not same_time:
        if cited.at in series.times:
            return f"that is an older point; {newest}"
        return f"no point has that time; {newest}"
    if series.is_ambiguous:
        return "the points give several values for that metric and time"
    if not same_value:
        if isinstance(cited.value, str) != isinstance(series.newest.value, str):
            return f"the value differs, as only one of the two is in quotes; {newest}"
        return f"the value differs; {newest}"
    if cited.at > now:
        return "its time is in the future"
    if now - cited.at > max_age_s * 1000:
        return f"it is {(now - cited.at) / 1000:.10g} s old, and the limit is {max_age_s:g} s"
    return None


def why_invalid(payload: ReviewData, reply: ReviewReply, now: int, max_age_s: float) -> list[str]:
    reasons = []
    if reply.checksum != payload.checksum:
        reasons.append(f"the checksum is not that of this payload, which is {payload.checksum}")
    if not reply.evidence:
        reasons.append("the evidence is empty: it cites no observation")
    by_metric = defaultdict(list)
    for point in payload.points:
        by_metric[point.metric].append(point)
    series = {metric: _Series(points) for metric, points in by_metric.items()}
    baseline = set(payload.baseline)
    for number, cited in enumerate(reply.evidence, 1):
        if fault := _fault(cited, series.get(cited.metric), cited in baseline, now, max_age_s):
            reasons.append(f"citation {number} ({shorten(cited.metric)} = {_shown(cited)}): {fault}")
    return reasons[:_MOST_REASONS]
