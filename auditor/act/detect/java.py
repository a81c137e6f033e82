"""Maven and Gradle. One check runs all the modules of a build."""

from auditor.act.detect.shape import Ecosystem, Found, TestFolder
from auditor.model.config import Check
from auditor.system.process import find_program

_GRADLE_FILES = ("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")


def _maven(place: TestFolder) -> Found | None:
    if not (place.folder / "pom.xml").exists():
        return None
    program = "./mvnw" if find_program("./mvnw", place.folder) else "mvn"
    return Found("maven", Check([program, "--batch-mode", "test"], junit="**/target/surefire-reports/TEST-*.xml"))


def _is_shell_of_an_app(place: TestFolder) -> bool:
    """React Native, Capacitor and Flutter generate `android`. The app's own tests are in the folder above."""
    beside = [place.folder.parent / name for name in ("package.json", "pubspec.yaml")]
    return place.folder != place.root and place.folder.name == "android" and any(file.exists() for file in beside)


def _gradle(place: TestFolder) -> Found | None:
    if not any((place.folder / name).exists() for name in _GRADLE_FILES):
        return None
    if _is_shell_of_an_app(place):
        return None
    program = "./gradlew" if find_program("./gradlew", place.folder) else "gradle"
    # Gradle skips a test task that is up to date or in its cache, and then writes no report.
    run = [program, "cleanTest", "test", "--no-build-cache"]
    return Found("gradle", Check(run, junit="**/build/test-results/**/TEST-*.xml"))


MAVEN = Ecosystem(("pom.xml",), _maven, builds_subfolders=True)
GRADLE = Ecosystem(_GRADLE_FILES, _gradle, builds_subfolders=True)
