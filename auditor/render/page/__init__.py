"""The report as one HTML page: the change, cut by task. It holds no script, and loads nothing."""

from collections.abc import Iterator
from itertools import groupby

import jinja2

from auditor import __version__
from auditor.model.backing import Place
from auditor.model.report import GateReport, Report
from auditor.render.change_rows import way_out_of_rows, whole_rows
from auditor.render.fold import sections_for_people
from auditor.render.headline import headline, proving_of
from auditor.render.last_line import last_line
from auditor.render.leads import LEADS_HEADING, lead_grounds, lead_rows, no_leads_lines
from auditor.render.page.sections import loose_sections, task_sections
from auditor.render.remarks import extra_lines, replay_lines
from auditor.render.requirements import requirement_rows, requirement_summary
from auditor.render.rows import Row, colour_of
from auditor.render.standing import COUNTED_AS
from auditor.render.terminal import spell_out_controls
from auditor.render.words import rule_title, verdict_words


def _as_text(value: object) -> object:
    """What a macro returns is markup, and its own values have been through here."""
    return spell_out_controls(value) if type(value) is str else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("auditor.render.page", "."),
    autoescape=True,
    finalize=_as_text,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _finding_tables(report: Report) -> Iterator[tuple[str, list[Row]]]:
    for heading, findings in sections_for_people(report, verbose=False):
        rows = []
        for finding in findings:
            at = Place(finding.path, finding.line or 0, "") if finding.path else None
            subject = f"{rule_title(finding.rule)}: {verdict_words(finding.verdict)}"
            rows.append(Row(finding.level.upper(), subject, at, finding.message, command=finding.fix or ""))
        yield heading, rows


def _remarks(report: Report) -> list[str]:
    leads = [*lead_grounds(report.leads), *no_leads_lines(report)]
    return [*leads, *way_out_of_rows(report), *replay_lines(report), *extra_lines(report, verbose=True)]


def render_page(report: Report) -> str:
    proving = proving_of(report)
    rows = whole_rows(report)
    tasks = task_sections(proving, rows.of_tasks) if proving else []
    tasks.sort(key=lambda task: list(COUNTED_AS).index(task.row.label))
    groups = [(words, list(alike)) for words, alike in groupby(tasks, lambda task: COUNTED_AS[task.row.label])]
    common, unasked = loose_sections(proving) if proving else ([], [])
    tables = [("The change as a whole", rows.others), *_finding_tables(report)]
    tables.append((LEADS_HEADING, lead_rows(report.leads, verbose=True)))
    page = _TEMPLATES.get_template("page.html.jinja").render(
        version=__version__,
        colour_of=colour_of,
        headline=headline(report),
        last_line=last_line(report),
        decision=report.decision if isinstance(report, GateReport) else "",
        is_cut=proving is not None,
        to_look_at=[task for task in tasks if task.needs_a_look],
        groups=groups,
        tasks_by_key={(task.proof.path, task.proof.task): task for task in tasks},
        tables=[(heading, its_rows) for heading, its_rows in tables if its_rows],
        requirement_summary=requirement_summary(report),
        requirement_rows=requirement_rows(report),
        remarks=_remarks(report),
        common=common,
        unasked=unasked,
    )
    return page.replace("##[", "##&#91;")  # a GitHub runner obeys that in a log
