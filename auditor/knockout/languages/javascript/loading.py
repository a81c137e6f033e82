"""Which of the project's files a script could load. An import that we cannot follow could load any."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from auditor.knockout.languages.javascript.paths import ENDINGS, namesakes_of, resolve, role
from auditor.knockout.languages.shape import Loading, SourceTree

_IMPORT = re.compile(
    r"""(?:(?:^|[;}>])[ \t]*(?:import|(?:import|export)(?! type\b)[^;"'`()=]{1,5000}?from)|\b(?:import|require)\s*\()"""
    r"""\s*["']([^"'\s]+)["']""",
    re.MULTILINE,
)
_IN_QUOTES = re.compile(r"""["'`]([^"'`\s*]{1,300})["'`]""")
_LOADS_ANYTHING = re.compile(
    r"""\b(?:import|require|importActual|requireActual)\s*\((?!\s*(?:["'][^"'\n]*["']\s*[,)]|\)))"""
    r"|import\.meta\.glob|require\.context|createRequire|\bWorker\(|\beval\(|[Aa]uto[Ll]oad|\.migrate\b"
)
_LOADS_BY_PATH = re.compile(
    r"child_process|cluster|worker_threads|vm|module|execa|cross-spawn|shelljs|zx|piscina|tinypool|jiti|tsx|ts-node"
    r"|vite|esbuild|rollup|webpack|next|nuxt|@nuxt/.*|typeorm|knex|umzug|@mikro-orm/.*|testcontainers|wrangler|miniflare"
    r"|.*(?:playwright|puppeteer|autoload).*"
)
_ADDS_IMPORTS = re.compile(r"auto-?import|unplugin-|nuxt|@cloudflare/|moduleNameMapper|resolver\b", re.IGNORECASE)
_SHARES_MODULES = re.compile(r"mocha|isolat", re.IGNORECASE)  # so a test can meet what another file has loaded
_PART_OF_NODE = re.compile(
    r"node:.*|assert|async_hooks|buffer|crypto|dns|events|fs|https?|net|os|path|perf_hooks|process|querystring"
    r"|readline|stream|timers|tls|tty|url|util|zlib"
)
_NOT_CODE = re.compile(r"\.(?:s?css|less|sass|json|svg|png|jpe?g|gif|webp|ico|woff2?|txt|md|html)(?:\?|$)")
_SETS_TESTS_UP = re.compile(r"setup|__mocks__", re.IGNORECASE)
_TEST_RUNNERS = ("vitest", "@jest/globals", "mocha")
_FOR_TESTS_IN_A_MANIFEST = ("jest", "mocha")
_LINK_TO_OWN_CODE = ("file:", "link:", "workspace:", "portal:")


class _Packages(NamedTuple):
    own: set[str]
    installed: set[str]  # as the project's package.json files ask for them


def _manifest(source: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(source))
    except (ValueError, TypeError):
        return {}  # then its packages are not known, and an import of one could load anything


@lru_cache(maxsize=4)
def _packages(tree: SourceTree) -> _Packages:
    wanted = set(_TEST_RUNNERS)
    own = set()
    for path in tree.paths:
        if posixpath.basename(path) == "package.json":
            manifest = _manifest(tree.text(path))
            own.add(str(manifest.get("name")))
            for versions in (manifest.get("dependencies"), manifest.get("devDependencies")):
                for name, version in versions.items() if isinstance(versions, dict) else ():
                    (own if str(version).startswith(_LINK_TO_OWN_CODE) else wanted).add(name)
    return _Packages(own, wanted - own)


def _package_of(written: str) -> str:
    return "/".join(written.split("/")[: 2 if written.startswith("@") else 1])


def _meant_by(path: str, written: str, tree: SourceTree) -> list[str] | None:
    """The project's files that an import could mean. None stands for any."""
    if found := resolve(path, written, tree.paths):
        return found
    package = _package_of(written)
    packages = _packages(tree)
    if _LOADS_BY_PATH.fullmatch(written.removeprefix("node:")):
        return None
    if _NOT_CODE.search(written) or _PART_OF_NODE.fullmatch(package) or package in packages.installed:
        return []
    # An alias may stand for any folder, but the file in it keeps its name.
    is_below_an_alias = package != written and package not in packages.own and not written.startswith(".")
    return namesakes_of(written, tree.paths) if is_below_an_alias else None


def _named_in(path: str, text: str, tree: SourceTree) -> set[str]:
    names = [name for name in set(_IN_QUOTES.findall(text)) if "/" in name or "." in name]
    return {found for name in names for found in resolve(path, name.removeprefix("<rootDir>/"), tree.paths)}


def _loaded_by(path: str, source: bytes, tree: SourceTree) -> set[str] | None:
    text = source.decode(errors="replace")
    if _LOADS_ANYTHING.search(text):
        return None
    loaded = _named_in(path, text, tree)
    for written in set(_IMPORT.findall(text)):
        found = _meant_by(path, written, tree)
        if found is None:
            return None
        loaded.update(found)
    return loaded


def _part_for_tests(manifest: Mapping[str, Any]) -> str:
    scripts = manifest.get("scripts")
    tests = [script for name, script in scripts.items() if "test" in name] if isinstance(scripts, dict) else []
    words = re.split(r"[\s=]", " ".join(map(str, tests)))
    return json.dumps([words, *map(manifest.get, _FOR_TESTS_IN_A_MANIFEST)])


def _loaded_for_all(words: Sequence[str], settings: Mapping[str, bytes], tree: SourceTree) -> set[str] | None:
    if _SHARES_MODULES.search(" ".join(words)):
        return None
    loaded = {path for path in tree.paths if path.endswith(ENDINGS) and role(path) == "support"}
    loaded = set(filter(_SETS_TESTS_UP.search, loaded))
    loaded.update(found for word in words for found in resolve("", word.rpartition("=")[2], tree.paths))
    for path, source in settings.items():
        text = source.decode(errors="replace")
        if _ADDS_IMPORTS.search(text):
            return None
        if posixpath.basename(path) == "package.json":
            text = _part_for_tests(_manifest(source))
        if _SHARES_MODULES.search(text):
            return None
        loaded |= _named_in(path, text, tree)
    return {path for path in loaded if role(path) != "config"}


LOADING = Loading(_loaded_by, _loaded_for_all, re.compile(rb"(?<![\w.])(?:it|test|describe)(?:\.\w+)?\(|meta\.vitest"))
