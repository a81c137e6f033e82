"""Reads what leads are found in. Where no tick lacks a closure, it reads nothing."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from auditor.judge.leads import missing_property_test, says_skipped
from auditor.judge.leads.material import ListedTask, Material
from auditor.model.lead import Lead
from auditor.model.limits import LIST_BYTES, MIB
from auditor.model.snapshot import Spec
from auditor.model.status import SpecStatus
from auditor.read.details import details_of
from auditor.read.discover import discover
from auditor.read.files import Unreadable, decode, inside, is_absent, read_bytes
from auditor.read.listing import TOOL_FOLDERS, list_files
from auditor.read.project import Project
from auditor.read.spec import read_spec

_SOURCE_BYTES = 1 * MIB
_SOURCE_ENDING = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|astro|go|rs|java|kts?|scala|groovy|swift|[ch]|cc|[ch]pp|cxx|cs|fs|vb|mm?|rb|php"
    r"|p[lm]|dart|exs?|erl|hs|ml|clj[sc]?|lua|r|jl|zig|nim|gd|sol|sh|bash|zsh|bats|ps1|sql|tf|hcl|nix|feature)$",
    re.IGNORECASE,
)
_BUILT = re.compile(r"(?:^|/)(?:vendor|third_party|dist)/|\.min\.js$")


def _is_own_source(path: str) -> bool:
    if not _SOURCE_ENDING.search(path) or _BUILT.search(path):
        return False
    return TOOL_FOLDERS.isdisjoint(path.split("/"))


def _source_text(data: bytes) -> str:
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    text = data.decode(encoding, "replace")
    if "\r" in text:
        return text.replace("\r\n", "\n").replace("\r", "\n")
    return text


def _read_sources(root: Path) -> tuple[dict[str, str], bool]:
    """The text of each source file, and whether those are all of them."""
    listing = list_files(root)
    sources = {}
    is_complete = not listing.not_opened
    for path in listing.files:
        if not _is_own_source(path):
            continue
        file = os.path.join(root, path)
        if os.path.islink(file):
            is_complete = is_complete and inside(root, Path(file)) is not None
            continue  # what it points at is listed too, or is not the project's to quote
        try:
            sources[path] = _source_text(read_bytes(file, _SOURCE_BYTES))
        except Unreadable:
            was_deleted = is_absent(file) and path not in listing.sparse
            is_complete = is_complete and was_deleted
    return sources, is_complete


def _listed_tasks(root: Path, spec: Spec, examined: set[tuple[str, int]]) -> list[ListedTask]:
    details = details_of(decode(read_bytes(root / spec.path, LIST_BYTES)), spec.tasks)
    return [ListedTask(spec.path, task, details[task.line], (spec.path, task.line) in examined) for task in spec.tasks]


def _judged(material: Material) -> list[Lead]:
    """In the order of the lists."""
    from auditor.knockout.leads import stub  # it loads the parsers

    leads = [lead for kind in (says_skipped, stub, missing_property_test) for lead in kind.find(material)]
    return sorted(leads, key=lambda lead: (lead.path, lead.line))


def find_leads(project: Project, specs: Sequence[SpecStatus], with_legacy: bool) -> list[Lead]:
    """Leads for the ticks of these specs that have no closure. They may be only some of the project's specs."""
    states = ("claimed", "legacy") if with_legacy else ("claimed",)
    examined = set()
    for spec in specs:
        examined |= {(spec.path, status.line) for status in spec.tasks if status.ticked and status.state in states}
    if not examined:
        return []

    all_specs = {status.path: status.spec for status in specs}
    discovery = discover(project.root, project.config)
    for path in discovery.lists:
        if path not in all_specs:
            all_specs[path] = read_spec(project.root, path, path)

    tasks: list[ListedTask] = []
    has_every_list = not discovery.not_opened
    for any_spec in all_specs.values():
        try:
            tasks += _listed_tasks(project.root, any_spec, examined)
        except Unreadable:
            has_every_list = False  # the audit itself reports a list that cannot be read

    sources, has_every_source = _read_sources(project.root)
    return _judged(Material(tasks, sources, has_every_source, has_every_list))
