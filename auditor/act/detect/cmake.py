import re

from auditor.act.detect.shape import Ecosystem, Found, TestFolder, text_of
from auditor.model.config import Check

_HAS_TESTS = re.compile(r"^[ \t]*(?:enable_testing\s*\(|include\s*\(\s*CTest\s*\))", re.MULTILINE | re.IGNORECASE)
_BUILD_FOLDER = "build/auditor"  # of its own, since `build` may have been set up for another generator


def _find(place: TestFolder) -> Found | None:
    if not _HAS_TESTS.search(text_of(place.folder / "CMakeLists.txt")):
        return None
    # Plain `ctest` builds nothing, so it would test the programs from before the change.
    build = ["ctest", "--build-and-test", ".", _BUILD_FOLDER, "--build-generator", "Unix Makefiles", "--build-noclean"]
    test = ["--test-command", "ctest", "--output-on-failure", "--output-junit", "{junit}"]
    note = f"it builds in {_BUILD_FOLDER}, which git should ignore, and its report needs CMake 3.21 or later"
    return Found("ctest", Check([*build, *test]), note)


ECOSYSTEM = Ecosystem(("CMakeLists.txt",), _find, builds_subfolders=True)
