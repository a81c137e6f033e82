"""What a file is for, and which file an import means."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from auditor.knockout.languages.javascript import components
from auditor.knockout.languages.shape import Role

ENDINGS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", *components.ENDINGS)

_CONFIG = re.compile(r".*\.(config|conf|workspace)(\.\w+)?|.*\.d|\..*rc|gulpfile|gruntfile|jest-junit-properties")
_TEST_NAME = re.compile(r".+(\.(test|spec|e2e|e2e-spec|cy)|[_-]test)")
_TEST_FOLDERS = frozenset({"test", "tests", "__tests__", "e2e", "cypress"})
_SUPPORT_FOLDERS = frozenset({"__mocks__", "__fixtures__", "test-utils", "test-helpers", ".storybook"})
_SUPPORT_NAME = re.compile(r"(vitest|jest|test)[.-]setup|setup-?tests|test-?(utils|helpers)|.*\.(stories|mock)")
_SUPPORT_IN_TESTS = re.compile(r"helper|util|fixture|mock|fake|setup|teardown|support|factor(y|ies)|common|harness")
_BUILD_FOLDER = re.compile(r"(^|/)(dist|build|out|lib)/((src|esm|cjs)/)?")


def _stem(path: str) -> str:
    return path.rpartition(".")[0] if path.endswith(ENDINGS) else path


def role(path: str) -> Role:
    *folders, name = _stem(path.lower()).split("/")
    if _TEST_NAME.fullmatch(name) or (name in ("test", "tests") and not folders):
        return "test"
    # `src/database.config.ts` is the program's own code.
    if _CONFIG.fullmatch(name) and ("src" not in folders or name.endswith(".d")):
        return "config"
    if _SUPPORT_NAME.fullmatch(name) or _SUPPORT_FOLDERS.intersection(folders):
        return "support"
    for index, folder in enumerate(folders):
        if folder in _TEST_FOLDERS or (folder == "spec" and index == 0):
            below = "/".join([*folders[index + 1 :], name])
            return "support" if _SUPPORT_IN_TESTS.search(below) or components.is_component(path) else "test"
    return "source"


class _Index:
    """A project's scripts, which are asked about thousands of times."""

    def __init__(self, paths: Collection[str]) -> None:
        self.by_stem: dict[str, list[str]] = {}
        self.by_name: dict[str, list[str]] = {}
        for path in sorted(paths):
            if path.endswith(ENDINGS):
                self.by_stem.setdefault(_stem(path), []).append(path)
                self.by_name.setdefault(posixpath.basename(_stem(path)), []).append(path)

    def at(self, place: str) -> list[str]:
        stem = _stem(posixpath.normpath(place))
        stems = [stem, _BUILD_FOLDER.sub(r"\1src/", stem), _BUILD_FOLDER.sub(r"\1", stem)]
        found = list(self.by_stem.get(f"{stem}.svelte", ())) if place.endswith(".svelte") else []  # a.svelte.ts
        for candidate in dict.fromkeys(stems):
            index_file = posixpath.normpath(f"{candidate}/index")
            found += self.by_stem.get(candidate) or self.by_stem.get(index_file, [])
        return found


_index_of = lru_cache(maxsize=8)(_Index)


def _folders_above(path: str) -> Iterator[str]:
    while path.strip("/"):
        path = posixpath.dirname(path)
        yield path


def resolve(importer: str, written: str, paths: Collection[str]) -> list[str]:
    index = _index_of(frozenset(paths))
    written = written.partition("?")[0]
    is_script = written.endswith(ENDINGS)
    if written.startswith("."):
        found = index.at(posixpath.join(posixpath.dirname(importer), written))
        if found or not is_script:
            return found
    elif "/" not in written and not is_script:  # a package
        return []
    # An alias, or a script that is started from some folder above.
    rest = re.sub(r"^([@~#]/|[#$]|(\.{0,2}/)+)", "", written)
    for folder in _folders_above(importer):
        found = index.at(posixpath.join(folder, rest)) or index.at(posixpath.join(folder, "src", rest))
        if found:
            return found
    if not is_script:
        return []
    namesakes = index.by_name.get(posixpath.basename(_stem(rest)), [])
    return [path for path in namesakes if _stem(path).endswith(f"/{_stem(rest)}")]


def namesakes_of(written: str, paths: Collection[str]) -> list[str]:
    """The files, in any folder, that have the last name of an import. A folder's name stands for its index."""
    index = _index_of(frozenset(paths))
    name = posixpath.basename(_stem(written.partition("?")[0].rstrip("/")))
    in_such_folders = [path for path in index.by_name.get("index", []) if f"/{name}/" in f"/{path}"]
    return [*index.by_name.get(name, []), *in_such_folders]
