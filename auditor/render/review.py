"""What a report says of a second reading as a whole."""

from collections import defaultdict

from auditor.model.phrases import join_limited
from auditor.model.review import ReviewSummary

_MOST_REASONS = 10


def review_lines(review: ReviewSummary, verbose: bool) -> list[str]:
    answers = f"{review.not_done:,} not done, {review.done:,} done"
    lines = [f"The second reader's answers that count: {answers}. Its word proves nothing."]
    is_one_list = len({task.path for task in review.not_reviewed}) == 1
    by_reason = defaultdict(list)
    for task in review.not_reviewed:
        by_reason[task.reason].append(task.task if is_one_list else f"{task.path} {task.task}")
    reasons = [f"Not reviewed: {join_limited(tasks)}: {reason}." for reason, tasks in by_reason.items()]
    if verbose or len(reasons) <= _MOST_REASONS:
        return lines + reasons
    return [*lines, *reasons[:_MOST_REASONS], f"and {len(reasons) - _MOST_REASONS:,} more; -v shows each"]
