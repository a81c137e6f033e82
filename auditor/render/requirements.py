"""A row for each requirement: the tasks that cite it, and the worst of their statuses."""

from collections import Counter
from collections.abc import Mapping, Sequence

from auditor.model.backing import Place
from auditor.model.phrases import count, shorten_title
from auditor.model.report import Report
from auditor.model.requirement import Requirement
from auditor.model.task import TaskKey
from auditor.render.overview import LABELS_WORST_FIRST, labels_of_tasks
from auditor.render.rows import Row
from auditor.render.words import TITLE

NO_TASK = "no task"
_WORST_FIRST = (NO_TASK, *LABELS_WORST_FIRST)


def _row(requirement: Requirement, labels: Mapping[TaskKey, str]) -> Row:
    if not requirement.tasks:
        subject = f"{requirement.id} {shorten_title(requirement.text, TITLE)}".rstrip()
        return Row(NO_TASK, subject, Place(requirement.path, requirement.line, ""), "")
    by_label: dict[str, list[str]] = {}
    for task_id in requirement.tasks:
        by_label.setdefault(labels[requirement.list_path, task_id], []).append(task_id)
    worst, *others = sorted(by_label, key=_WORST_FIRST.index)
    cause = f"cited by {', '.join(by_label[worst])}"
    cause += "".join(f"; {', '.join(by_label[label])} ({label})" for label in others)
    return Row(worst, requirement.id, None, cause)


def _lists_that_cite(requirements: Sequence[Requirement]) -> set[str]:
    return {requirement.list_path for requirement in requirements if requirement.tasks}


def requirement_rows(report: Report) -> list[Row]:
    """Worst first. Where there are several specs, each gets a heading.

    A list that cites nothing gets no rows: that is its author's habit, and says nothing of any one requirement.
    """
    found = report.requirements.found if report.requirements else ()
    citing = _lists_that_cite(found)
    with_some = [spec for spec in report.specs if spec.path in citing]
    labels = labels_of_tasks(report) if found else {}
    rows = []
    for spec in with_some:
        heading = spec.spec.name if len(with_some) > 1 else ""
        its_rows = [_row(one, labels)._replace(heading=heading) for one in found if one.list_path == spec.path]
        rows += sorted(its_rows, key=lambda row: _WORST_FIRST.index(row.label))
    return rows


def requirement_summary(report: Report) -> list[str]:
    if report.requirements is None:
        return []
    lines = [f"Requirements could not be read: {why}." for why in report.requirements.unread]
    citing = _lists_that_cite(report.requirements.found)
    never_cited = Counter(one.list_path for one in report.requirements.found if one.list_path not in citing)
    lines += [f"{path} cites none of its {count(number, 'requirement')}." for path, number in never_cited.items()]
    if found := [one for one in report.requirements.found if one.list_path in citing]:
        uncited = sum(not requirement.tasks for requirement in found)
        gaps = f"{uncited:,} cited by no task" if uncited else "each cited by a task"
        lines.append(f"{count(len(found), 'requirement')}, {gaps}:")
    return lines
