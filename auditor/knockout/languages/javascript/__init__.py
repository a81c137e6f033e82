"""JavaScript and TypeScript, as vitest, jest and `node --test` run them."""

from auditor.knockout.languages.javascript import outline, paths, reports, rewriting, switches
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="JavaScript",
    endings=paths.ENDINGS,
    role=paths.role,
    outline=outline.outline,
    can_switch=switches.can_switch,
    instrument=switches.instrument,
    rewrite=rewriting.rewrite,
    resolve=paths.resolve,
    key_of=reports.key_of,
    files_of=reports.files_of,
    is_case_of=reports.is_case_of,
    failure_kind=reports.failure_kind,
    error_type=reports.error_type,
)
