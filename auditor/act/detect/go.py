import glob
import re
from pathlib import Path

from auditor.act.detect.shape import EXIT_CODE_ONLY, Ecosystem, Found, Manifest, TestFolder, text_of, way_to
from auditor.model.config import Check
from auditor.system.process import find_program


def _find(place: TestFolder) -> Found | None:
    if not (place.folder / "go.mod").exists():
        return None
    every_test_anew = ["-count=1", "./..."]
    if find_program("gotestsum", place.folder):
        return Found("go", Check(["gotestsum", "--junitfile", "{junit}", "--", *every_test_anew]))
    note = f"without gotestsum, {EXIT_CODE_ONLY}; install gotestsum"
    return Found("go", Check(["go", "test", *every_test_anew]), note)


def _workspace_modules(folder: Path) -> list[str]:
    """What the folder's go.work lists, with `use ./a` or in a `use ( … )` block."""
    text = re.sub(r"//.*", "", text_of(folder / "go.work"))
    uses = re.findall(r"^[ \t]*use\b[ \t]*(\([^)]*|.*)", text, re.MULTILINE)
    paths = [line.strip(' \t\r("`') for use in uses for line in use.split("\n")]
    return [path for path in paths if path]


def _fellow_modules(folder: Path) -> list[str]:
    """The modules of one workspace import each other with no `require`."""
    home = next((home for home in (folder, *folder.parents) if (home / "go.work").exists()), None)
    if home is None:
        return []
    return [way_to(home / module, folder) for module in _workspace_modules(home)]


def _read(folder: Path) -> Manifest:
    text = text_of(folder / "go.mod")
    module = re.search(r"^module[ \t]+(\S+)", text, re.MULTILINE)
    return Manifest(
        name=module[1] if module else "",
        members=list(map(glob.escape, _workspace_modules(folder))),
        needed_names=re.findall(r"^(?:require)?[ \t]+(\S+)[ \t]+v\d", text, re.MULTILINE),
        needed_folders=[*re.findall(r"=>[ \t]*(\.\S*)", text), *_fellow_modules(folder)],
    )


ECOSYSTEM = Ecosystem(("go.mod", "go.work"), _find, _read, own_installs=("go.work",))
