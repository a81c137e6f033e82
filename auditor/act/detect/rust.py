import os
from pathlib import Path

from auditor.act.detect.shape import (
    EXIT_CODE_ONLY,
    Ecosystem,
    Found,
    Manifest,
    TestFolder,
    member_globs,
    paths_among,
    table_at,
    text_of,
    toml_of,
)
from auditor.model.config import Check

NEXTEST_CONFIG = ".config/nextest.toml"

_DEPENDENCY_TABLES = ("dependencies", "dev-dependencies", "build-dependencies")
_NEXTEST_NOTE = (
    "nextest runs no doctests, so add a check with `cargo test --doc` if you have any;"
    ' ignored tests show only with report-skipped = "ignored", in nextest 0.9.143 or later'
)
_CARGO_NOTE = (
    f"without a JUnit profile for nextest, {EXIT_CODE_ONLY};"
    f' set path = "junit.xml" under [profile.ci.junit] in {NEXTEST_CONFIG}, and install cargo-nextest if you lack it'
)


def _has_tests(place: TestFolder) -> bool:
    sources = [path for path in place.files if path.endswith(".rs")]
    return any(path.startswith("tests/") or "test]" in text_of(place.folder / path) for path in sources)


def _scope(place: TestFolder) -> list[str]:
    if place.workspace or place.inner:
        return ["--package", _read(place.folder).name]
    return ["--workspace"]


def _find(place: TestFolder) -> Found | None:
    if not (place.folder / "Cargo.toml").exists():
        return None
    if place.inner and not _read(place.folder).name:  # it only lists the members
        return None
    workspace = place.workspace or place.folder
    is_one_of_several = bool(place.workspace or place.inner)
    for name, profile in table_at(toml_of(workspace / NEXTEST_CONFIG), "profile").items():
        report = table_at(profile, "junit").get("path")
        if report and (not is_one_of_several or _has_tests(place)):  # nextest fails where it finds no test
            run = ["cargo", "nextest", "run", *_scope(place), "--profile", name]
            junit = os.path.relpath(workspace / f"target/nextest/{name}/{report}", place.folder)
            return Found("nextest", Check(run, junit=junit), _NEXTEST_NOTE)
    return Found("cargo", Check(["cargo", "test", *_scope(place)]), _CARGO_NOTE)


def _read(folder: Path) -> Manifest:
    manifest = toml_of(folder / "Cargo.toml")
    names = []
    folders = []
    for section in (manifest, *table_at(manifest, "target").values()):
        for table in _DEPENDENCY_TABLES:
            dependencies = table_at(section, table)
            names += [str(table_at(value).get("package", name)) for name, value in dependencies.items()]
            folders += paths_among(dependencies.values())
    members = member_globs(table_at(manifest, "workspace"))
    if members:  # Cargo counts these as members too, listed or not
        members += [*folders, *paths_among(table_at(manifest, "workspace", "dependencies").values())]
    return Manifest(str(table_at(manifest, "package").get("name", "")), members, names, folders)


ECOSYSTEM = Ecosystem(("Cargo.toml",), _find, _read, builds_subfolders=True)
