"""JavaScript and TypeScript, in scripts and in Vue and Svelte components."""

from auditor.knockout.languages.javascript import (
    outline,
    paths,
    reading_tests,
    rewriting,
    shortcuts,
    statements,
    switches,
)
from auditor.knockout.languages.javascript.loading import LOADING
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="JavaScript",
    endings=paths.ENDINGS,
    role=paths.role,
    outline=outline.outline,
    statements=statements.statements,
    can_switch=switches.can_switch,
    with_switches=switches.with_switches,
    knocked_out=rewriting.knocked_out,
    resolve=paths.resolve,
    test_body=reading_tests.test_body,
    constant_cases=shortcuts.constant_cases,
    fallbacks=shortcuts.fallbacks,
    loads_files_by_import=True,
    loading=LOADING,
)
