import re
from pathlib import Path

from auditor.act.detect.shape import EXIT_CODE_ONLY, Ecosystem, Found, Manifest, TestFolder, text_of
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


def _read(folder: Path) -> Manifest:
    text = text_of(folder / "go.mod")
    module = re.search(r"^module[ \t]+(\S+)", text, re.MULTILINE)
    return Manifest(
        name=module[1] if module else "",
        needed_names=re.findall(r"^(?:require)?[ \t]+(\S+)[ \t]+v\d", text, re.MULTILINE),
        needed_folders=re.findall(r"=>[ \t]*(\.\S*)", text),
    )


ECOSYSTEM = Ecosystem(("go.mod",), _find, _read)
