"""Python, tested with pytest."""

from auditor.knockout.languages.python.outline import outline
from auditor.knockout.languages.python.paths import resolve, role
from auditor.knockout.languages.python.rewriting import rewrite
from auditor.knockout.languages.python.switches import can_switch, instrument
from auditor.knockout.languages.shape import Language

LANGUAGE = Language(
    name="Python",
    endings=(".py", ".pyi"),
    role=role,
    outline=outline,
    can_switch=can_switch,
    instrument=instrument,
    rewrite=rewrite,
    resolve=resolve,
)
