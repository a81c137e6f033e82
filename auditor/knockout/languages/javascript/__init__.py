"""JavaScript and TypeScript, in scripts and in Vue and Svelte components."""

from auditor.knockout.languages.javascript import outline, paths, rewriting, statements, switches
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
)
