"""The code that a doctest may check. Not every runner runs doctests."""

from collections.abc import Mapping

from auditor.knockout.change.files import Files
from auditor.knockout.languages import LANGUAGES
from auditor.knockout.languages.shape import Language, Outline
from auditor.knockout.wording.naming import own_name


def _used_in(language: Language, files: Files, outlines: Mapping[str, Outline]) -> set[str]:
    paths = [path for path in outlines if path.endswith(language.endings)]
    if not paths or language.names_in_doctests is None:
        return set()
    names: set[str] = set()
    for path in files.now:
        if path.endswith(language.endings):
            names |= language.names_in_doctests(files.text(path))
    definitions = {f"{path}::{found.name}": found for path in paths for found in outlines[path].definitions}
    used: set[str] = set()
    while more := {key for key, found in definitions.items() if own_name(found) in names} - used:
        used |= more
        names.update(name for key in more for name in definitions[key].mentions)
    return used


def used_by_doctests(files: Files, outlines: Mapping[str, Outline]) -> set[str]:
    """The keys of the outlined definitions that a doctest names, and of those that these lead to."""
    return {key for language in LANGUAGES for key in _used_in(language, files, outlines)}
