"""What Cargo's usual layout says about a file, from its path alone."""

import posixpath
import re
from collections.abc import Collection

from auditor.act.test_runners.cargo_cases import location_of
from auditor.knockout.languages.shape import Role

_TEST_FILE = re.compile(r"(?:^|/)tests/|(?:^|/|_)tests\.rs$|_test\.rs$|(?:^|/)src/test(?:\.rs$|/)")
_SUPPORT_FILE = re.compile(r"(?:^|/)test_?(?:utils?|helpers?|support)(?:\.rs$|/)")
_ROOTS = ("lib", "main")


def role(path: str) -> Role:
    folder = location_of(path).folder
    if folder in ("examples", "benches", "fuzz") or _SUPPORT_FILE.search(path):
        return "support"
    if _TEST_FILE.search(path):
        return "test"
    if posixpath.basename(path) == "build.rs" and "/src/" not in f"/{path}":
        return "config"
    return "source"


def resolve(importer: str, name: str, paths: Collection[str]) -> list[str]:
    package = location_of(importer).package
    steps = [step for step in name.partition(" as ")[0].split("::") if step not in ("", "self", "super", "crate")]
    if not steps:
        candidates = [f"{package}src/{root}.rs" for root in _ROOTS]
        if role(importer) == "test":  # it may start any of the package's programs
            candidates += sorted(path for path in paths if path.startswith(f"{package}src/bin/"))
        return [path for path in candidates if path in paths and path != importer]
    candidates = []
    starts = [(importer.removesuffix(".rs"), steps), (posixpath.dirname(importer), steps), (f"{package}src", steps)]
    if location_of(importer).folder != "src":  # the first step may be the package's own name
        starts.append((f"{package}src", steps[1:]))
    for folder, modules in starts:
        for length in range(len(modules), 0, -1):
            module = posixpath.join(folder, *modules[:length])
            candidates += [f"{module}.rs", f"{module}/mod.rs"]
    for crate in (steps[0], steps[0].replace("_", "-")):
        for folder in (posixpath.dirname(package.rstrip("/")), "crates"):
            candidates.append(posixpath.join(folder, crate, "src/lib.rs"))
    return [path for path in dict.fromkeys(candidates) if path in paths and path != importer]
