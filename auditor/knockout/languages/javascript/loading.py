"""Which of the project's files a script could load. An import that we cannot follow could load any."""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from auditor.knockout.languages.javascript.paths import ENDINGS, resolve, role
from auditor.knockout.languages.shape import Loading, SourceTree

_IMPORT = re.compile(r"""(?:\bfrom|\bimport|\b(?:import|require)\s*\()\s*["']([^"'\s]+)["']""")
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
_PART_OF_NODE = re.compile(
    r"node:.*|assert|async_hooks|buffer|crypto|dns|events|fs|https?|net|os|path|perf_hooks|process|querystring"
    r"|readline|stream|timers|tls|tty|url|util|zlib"
)
_NOT_CODE = re.compile(r"\.(?:s?css|less|sass|json|svg|png|jpe?g|gif|webp|ico|woff2?|txt|md|html)(?:\?|$)")
_SETS_TESTS_UP = re.compile(r"setup|__mocks__", re.IGNORECASE)
_LINK_TO_OWN_CODE = ("file:", "link:", "workspace:", "portal:")


@lru_cache(maxsize=4)
def _installed_packages(tree: SourceTree) -> set[str]:
    """Those that the project's package.json files ask for, but for its own."""
    wanted: set[str] = set()
    own: set[object] = set()
    for path in tree.paths:
        if posixpath.basename(path) != "package.json":
            continue
        try:
            manifest = json.loads(tree.text(path))
            versions = {**manifest.get("dependencies", {}), **manifest.get("devDependencies", {})}
        except (ValueError, AttributeError, TypeError):
            return set()
        wanted.update(name for name, version in versions.items() if not str(version).startswith(_LINK_TO_OWN_CODE))
        own.add(str(manifest.get("name")))
    return wanted - own


def _package_of(written: str) -> str:
    return "/".join(written.split("/")[: 2 if written.startswith("@") else 1])


def _loads_nothing(written: str, tree: SourceTree) -> bool:
    """For an import that leads to none of the project's files."""
    package = _package_of(written)
    if _LOADS_BY_PATH.fullmatch(written.removeprefix("node:")):
        return False
    return bool(_NOT_CODE.search(written) or _PART_OF_NODE.fullmatch(package)) or package in _installed_packages(tree)


def _named_in(path: str, text: str, tree: SourceTree) -> set[str]:
    names = [name for name in set(_IN_QUOTES.findall(text)) if "/" in name or "." in name]
    return {found for name in names for found in resolve(path, name.removeprefix("<rootDir>/"), tree.paths)}


def _loaded_by(path: str, source: bytes, tree: SourceTree) -> set[str] | None:
    text = source.decode(errors="replace")
    if _LOADS_ANYTHING.search(text):
        return None
    loaded = _named_in(path, text, tree)
    for written in set(_IMPORT.findall(text)):
        found = resolve(path, written, tree.paths)
        if not found and not _loads_nothing(written, tree):
            return None
        loaded.update(found)
    return loaded


def _loaded_for_all(words: Sequence[str], settings: Mapping[str, bytes], tree: SourceTree) -> set[str] | None:
    loaded = {path for path in tree.paths if path.endswith(ENDINGS) and role(path) == "support"}
    loaded = set(filter(_SETS_TESTS_UP.search, loaded))
    loaded.update(found for word in words for found in resolve("", word.rpartition("=")[2], tree.paths))
    for path, source in settings.items():
        text = source.decode(errors="replace")
        if _ADDS_IMPORTS.search(text):
            return None
        if path.endswith(".json"):  # its entry points are not for the tests
            text = re.sub(r'"(?:main|module|types|bin|start|dev|build)"\s*:\s*"[^"]*"', "", text)
        loaded |= _named_in(path, text, tree)
    return loaded - settings.keys()


LOADING = Loading(_loaded_by, _loaded_for_all, re.compile(rb"(?<![\w.])(?:it|test|describe)(?:\.\w+)?\(|meta\.vitest"))
