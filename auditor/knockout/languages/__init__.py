"""The one list of languages whose code can be taken out. A new language is one module here and one line below."""

from auditor.knockout.languages.go import LANGUAGE as GO
from auditor.knockout.languages.javascript import LANGUAGE as JAVASCRIPT
from auditor.knockout.languages.python import LANGUAGE as PYTHON
from auditor.knockout.languages.rust import LANGUAGE as RUST
from auditor.knockout.languages.shape import Language

LANGUAGES: list[Language] = [PYTHON, JAVASCRIPT, GO, RUST]


def language_of(path: str) -> Language | None:
    return next((language for language in LANGUAGES if path.endswith(language.endings)), None)
