"""Sorts files by what sort of work they hold."""

import posixpath
import re
from typing import Literal

from auditor.knockout.languages import language_of

FileKind = Literal["source", "test", "support", "foreign_source", "foreign_test", "prose", "config"]
CODE_KINDS = ("source", "foreign_source")
TEST_KINDS = ("test", "support", "foreign_test")

_PROSE_ENDINGS = {".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt"}
_PROSE_NAMES = {"readme", "changelog", "changes", "license", "licence", "notice", "authors", "contributing"}
_TEXT_THAT_IS_NO_PROSE = re.compile(r"requirements|constraints|cmakelists|robots")
_IN_TESTS = re.compile(r"(?:^|/)(?:tests?|__tests__|e2e|testdata|__snapshots__)/|[._-](?:test|spec)\.|Tests?\.")
# Languages that we cannot take code out of. Their files still count as work.
_FOREIGN_LANGUAGES = {
    "Java": ".java",
    "Kotlin": ".kt .kts",
    "Scala": ".scala",
    "Swift": ".swift",
    "C": ".c .h",
    "C++": ".cc .cpp .cxx .hpp",
    "C#": ".cs",
    "Objective-C": ".m .mm",
    "Ruby": ".rb",
    "PHP": ".php",
    "Perl": ".pl .pm",
    "Dart": ".dart",
    "Elixir": ".ex .exs",
    "Haskell": ".hs",
    "Lua": ".lua",
    "R": ".r",
    "Zig": ".zig",
    "shell": ".sh .bash .zsh .bats .ps1",
    "SQL": ".sql",
    "Nix": ".nix",
    "Terraform": ".tf",
    "Astro": ".astro",
    "HTML": ".html",
    "CSS": ".css .scss .less",
    "notebook": ".ipynb",
}
# Their files are work, and are not what a unit test could be asked to notice.
MARKUP = ("HTML", "CSS", "SQL", "shell", "Nix", "Terraform", "notebook")
_FOREIGN_BY_ENDING = {ending: name for name, endings in _FOREIGN_LANGUAGES.items() for ending in endings.split()}


def ending_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def stem_of(path: str) -> str:
    return posixpath.basename(path).lstrip(".").partition(".")[0]


def foreign_language(path: str) -> str | None:
    return _FOREIGN_BY_ENDING.get(ending_of(path))


def may_hold_tests(path: str) -> bool:
    """Whether a file of one of our languages is of a kind that has tests."""
    language = language_of(path)
    if language is None:
        return False
    role = language.role(path)
    return role == "test" or (role == "source" and language.has_tests_in_sources)


def kind_of(path: str) -> FileKind:
    if language := language_of(path):
        return language.role(path)
    if foreign_language(path):
        return "foreign_test" if _IN_TESTS.search(path) else "foreign_source"
    if _IN_TESTS.search(path):
        return "support"
    name = posixpath.basename(path).lower()
    if name in _PROSE_NAMES:
        return "prose"
    if ending_of(path) in _PROSE_ENDINGS and not (
        name.endswith(".txt") and _TEXT_THAT_IS_NO_PROSE.search(path.lower())
    ):
        return "prose"
    return "config"


def is_for_readers(path: str) -> bool:
    """Of prose. Code may name a README, but it does not work by it."""
    return stem_of(path).lower() in _PROSE_NAMES or not {"doc", "docs"}.isdisjoint(path.split("/"))


def may_be_data(path: str) -> bool:
    """Whether code may load it as it runs."""
    return language_of(path) is None and (kind_of(path) == "config" or foreign_language(path) in ("SQL", "CSS", "HTML"))
