"""Which of the project's files a Python file could load.

A library can load them too, by a name in a setting or by a custom of its own. So one that we do not know loads any.
"""

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping, Sequence

from auditor.knockout.languages.python.paths import resolve
from auditor.knockout.languages.shape import Loading, SourceTree

_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]*)?import\b[ \t]*(\([^)]*|[^\n;#]*)", re.MULTILINE)
_NAME_IN_QUOTES = re.compile(r"""["']([A-Za-z_][\w.]*|[\w./-]+\.py)["':]""")
_STARTS_A_PROGRAM = r"(?:system|popen|exec[lv]\w*|\w*spawn\w*|create_subprocess_\w+)"
_LOADS_ANYTHING = re.compile(
    r"\b(?:__import__|import_module|entry_points|pytest_plugins|script_runner|pytester|testdir|live_server)\b"
    rf"|(?<![\w.])(?:exec|eval)\(|\bfileConfig\(|\b{_STARTS_A_PROGRAM}\(|\b(?:os|asyncio)\.{_STARTS_A_PROGRAM}\b"
)
# The lines at the top of a file that may hand its code to another file.
_REGISTERS = re.compile(
    rb"^(?:@(?!pytest\b|dataclass)"  # a decorator
    rb"|class \w+\("  # a class with a base
    rb"|[\w.]+[(\[]"  # a call, or a write to an item
    rb"|\w+\.[\w.]+ *[+|]?="  # a write to an attribute
    rb"|\w+ *[+|]="  # an addition to a list or a dict
    rb"|\w+(?::[^=\n]*)? *= *[\w.]+\("  # a value that comes from a call
    rb"|(?:for|with|try|if(?! __name__| TYPE_CHECKING))\b)",  # a block, which could hold any of those
    re.MULTILINE,
)
_STANDARD_LOADERS = {"code", "doctest", "imp", "pickle", "pkgutil", "pty", "pydoc", "runpy", "shelve", "subprocess"}
_HARMLESS_PARTS_OF_IMPORTLIB = ("importlib.metadata", "importlib.resources")
_LOAD_NOTHING = {
    *("attr", "attrs", "click", "dateutil", "freezegun", "httpx", "hypothesis", "mock", "numpy", "pandas", "pydantic"),
    *("pytest", "pytest_asyncio", "pytest_mock", "requests", "rich", "tomli", "typer", "typing_extensions", "yaml"),
}
_NAMES_A_PLUGIN = re.compile(r"pytest11|django|--ds\b|PYTEST_PLUGINS|(?<![\w-])-p(?!\W*no:)", re.IGNORECASE)


def _imports(text: str) -> Iterator[str]:
    """`from a import b` gives `a.b`."""
    for module, clauses in _IMPORT.findall(text.replace("\r", "").replace("\\\n", " ")):
        names = re.sub(r"#.*|\bas\s+\w+", "", clauses)
        separator = "." if module and not module.endswith(".") else ""
        yield from (module + separator + name for name in re.findall(r"[\w.]+|\*", names))


def _loads_nothing(module: str) -> bool:
    package = module.partition(".")[0]
    if _LOADS_ANYTHING.search(module):  # as in `from os import popen as run`
        return False
    if package == "importlib":
        return module.startswith(_HARMLESS_PARTS_OF_IMPORTLIB)
    return package in _LOAD_NOTHING or (package in sys.stdlib_module_names and package not in _STANDARD_LOADERS)


def _packages_around(path: str, tree: SourceTree) -> Iterator[str]:
    while path := posixpath.dirname(path):
        if f"{path}/__init__.py" in tree.paths:
            yield f"{path}/__init__.py"


def _loaded_by(path: str, source: bytes, tree: SourceTree) -> set[str] | None:
    text = source.decode("utf-8-sig", errors="replace")
    if _LOADS_ANYTHING.search(text):
        return None
    loaded = set(_packages_around(path, tree))
    for module in _imports(text):
        found = resolve(path, module, tree.paths)
        if not found and not module.startswith(".") and not _loads_nothing(module):
            return None
        if module.endswith("*") and any(file.endswith("__init__.py") for file in found[:1]):
            return None  # a package's `__all__` can name its modules
        loaded.update(found)
    for name in set(_NAME_IN_QUOTES.findall(text)):  # such as what a test patches
        loaded.update(resolve(path, name, tree.paths))
    return loaded


def _loaded_for_all(words: Sequence[str], settings: Mapping[str, bytes], tree: SourceTree) -> set[str] | None:
    texts = [" ".join(words), *(text.decode(errors="replace") for text in settings.values())]
    if any(map(_NAMES_A_PLUGIN.search, texts)) or any(word.endswith(".py") and "test_" not in word for word in words):
        return None
    return {path for path in tree.paths if posixpath.basename(path) in ("conftest.py", "sitecustomize.py")}


LOADING = Loading(_loaded_by, _loaded_for_all, re.compile(rb"\b(?:def test|class Test|TestCase\b)"), _REGISTERS)
