"""Install the auditor outside the checkout, from a wheel and from a git URL, and audit a project with each.

    python checks/install.py [PROJECT]

The git URL installs what is committed. PROJECT is any folder with task lists; the default is fixtures/.
"""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


def run(*argv: object) -> str:
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{argv} failed:\n{done.stderr}")
    return done.stdout


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        project = shutil.copytree(source, scratch / "project")
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", scratch, REPOSITORY)
        [wheel] = scratch.glob("*.whl")
        packages = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
        assert packages == {"auditor"}, packages
        for name, requirement in (("wheel", wheel), ("git", f"git+{REPOSITORY.as_uri()}")):
            run(sys.executable, "-m", "venv", scratch / name)
            run(scratch / name / "bin/pip", "install", requirement)
            report = json.loads(run(scratch / name / "bin/auditor", "-C", project, "audit", "--format", "json"))
            assert report["specs"], "no spec was found"
            print(f"{name}: {len(report['specs'])} specs, {report['summary']}")
    print("2 passed, 0 failed")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else REPOSITORY / "fixtures")
