"""Which seals a change answers to."""

from collections.abc import Collection, Sequence

from auditor.judge.comparison import outline, pair_specs
from auditor.load.facts import read_seal, unended
from auditor.model.seal import Seal
from auditor.model.status import SpecStatus
from auditor.model.task import TaskKey
from auditor.read.base import Base
from auditor.read.sealed_files import SealedFiles


def seals_for_change(
    base: Base,
    specs: Sequence[SpecStatus],
    at_tip: Sequence[SpecStatus],
    at_fork: Sequence[SpecStatus],
    new: Collection[TaskKey],
) -> list[Seal]:
    """The base's seals, whatever became of their logs. Only a change that claims nothing may replace them."""
    project = base.project
    files = SealedFiles(project)
    own = {}
    for spec, entry in unended(project, specs, at_tip):
        own[spec.path] = read_seal(project, files, spec.path, entry, spec)
    by_path = {spec.path: spec for spec in specs}
    moved_to = {old: path for path, old in pair_specs(outline(at_tip), outline(specs)).items()}
    claiming = {path for path, _ in new}
    for old, entry in unended(project, at_tip, at_tip):
        path = moved_to.get(old.path, old.path)
        is_replaced = path in own and own[path].entry["id"] not in old.by_id
        if is_replaced and not new:
            continue
        seal = read_seal(project, files, path, entry, by_path.get(path))
        if path not in claiming and not any(entry["id"] in spec.by_id for spec in at_fork):
            # The base was sealed after this branch left it, and the branch cannot be blamed for lacking that.
            covered = {*entry.get("files", ()), *seal.files}
            seal = seal._replace(only_in={file for file in covered if base.fork.differs(file)})
        own[path] = seal
    return list(own.values())
