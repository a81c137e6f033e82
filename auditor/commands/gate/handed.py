"""The reports that `gate --junit` is handed."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from auditor.act.handed_report import report_files
from auditor.errors import UsageError
from auditor.model.config import Config
from auditor.model.phrases import printable, unknown


class Handed(NamedTuple):
    files: list[Path]
    shown_as: str


def handed_reports(junit: Mapping[str, str | Path], start: str | Path, config: Config) -> dict[str, Handed]:
    reports = {}
    for name, file in junit.items():
        if name not in config.checks:
            raise UsageError(f"--junit names an {unknown('check', name, config.checks)}")
        if config.is_hidden(name):
            raise UsageError(f'check "{name}" is hidden, so only the gate may run it; leave it out of --junit')
        reports[name] = Handed(report_files(Path(start).resolve(), file), printable(str(file)))
    return reports
