"""Reads a runner's report, whichever of the known forms it has."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from auditor.model.limits import REPORT_BYTES
from auditor.model.run import Case
from auditor.read.files import read_bytes
from auditor.read.json_reports import json_cases
from auditor.read.junit import junit_cases, merge_repeats


def _cases_in(report: Path) -> list[Case]:
    data = read_bytes(report, REPORT_BYTES)
    if data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{"):
        return json_cases(data)
    return junit_cases(data, report.name)


def read_cases(reports: Iterable[Path], root: Path) -> list[Case]:
    """A test's file is spelt from the project's root, so that it is the same in a copy of the project."""
    start = f"{root.resolve()}/"
    cases = (case for report in reports for case in _cases_in(report))
    return merge_repeats(case._replace(file=case.file.removeprefix(start)) for case in cases)
