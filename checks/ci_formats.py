"""Hold what the auditor gives to CI against the tools that read it.

    python checks/ci_formats.py SARIF_SCHEMA

SARIF_SCHEMA is the OASIS file sarif-schema-2.1.0.json. actionlint must be on PATH. pre-commit is installed here.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema

REPOSITORY = Path(__file__).resolve().parent.parent
GIT = ["git", "-c", "user.name=check", "-c", "user.email=check@example.invalid"]
READ_ACTION = "import json, sys, yaml; print(json.dumps(yaml.safe_load(open(sys.argv[1]))['runs']['steps']))"


def run(cwd: Path, *argv: object, expect: int = 0, **env: object) -> str:
    variables = os.environ | {name: str(value) for name, value in env.items()}
    done = subprocess.run(list(map(str, argv)), cwd=cwd, env=variables, capture_output=True, text=True, check=False)
    assert done.returncode == expect, f"{argv} exited {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def branch_with_a_silent_tick(project: Path) -> None:
    (project / "specs/登录 a").mkdir(parents=True)
    (project / "auditor.toml").write_text('require = ["tests"]\n[checks.tests]\nrun = ["false"]\n')
    run(project, "git", "init", "-b", "main")
    for box in " x":
        (project / "specs/登录 a/tasks.md").write_text(f"- [{box}] T1 Add login\n")
        run(project, "git", "add", "-A")
        run(project, *GIT, "commit", "-m", "work")
        run(project, "git", "switch", "-C", "work")


def push_is_gated(scratch: Path, project: Path) -> None:
    """With the manual's own pre-commit config."""
    config = re.search(r"```yaml\n(default_install.*?)```", (REPOSITORY / "docs/gate.md").read_text(), re.DOTALL)[1]
    config = re.sub(r"repo: \S+", f"repo: {REPOSITORY}", config)
    config = config.replace("rev: main", f"rev: {run(REPOSITORY, 'git', 'rev-parse', 'HEAD').strip()}")
    (project / ".pre-commit-config.yaml").write_text(config)
    run(project, "git", "add", "-A")
    run(project, *GIT, "commit", "-m", "hooks")
    run(scratch, "git", "init", "--bare", "remote.git")
    home = {"PRE_COMMIT_HOME": scratch / "pre-commit"}
    run(project, scratch / "tools/bin/pre-commit", "install", **home)
    assert "Gate: block" in run(project, "git", "push", scratch / "remote.git", "main", expect=1, **home)


def main(sarif_schema: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch, project = Path(folder), Path(folder, "project")
        branch_with_a_silent_tick(project)
        run(scratch, sys.executable, "-m", "venv", "tools")
        run(scratch, "tools/bin/pip", "install", "pre-commit==4.7.0")

        workflow = re.search(r"```yaml\n(name: .*?)```", (REPOSITORY / "docs/gate.md").read_text(), re.DOTALL)[1]
        (scratch / "gate.yml").write_text(workflow)
        run(scratch, "actionlint", "gate.yml")

        runner = {"RUNNER_TEMP": scratch, "GITHUB_ACTION_PATH": REPOSITORY, "GITHUB_STEP_SUMMARY": scratch / "summary"}
        inputs = {"AUDITOR_BASE": "main", "AUDITOR_SOFT": "false", "AUDITOR_SARIF": scratch / "sarif"}
        runner["GITHUB_OUTPUT"] = scratch / "outputs"
        inputs["AUDITOR_PAGE"] = "true"
        steps = json.loads(run(scratch, "tools/bin/python", "-c", READ_ACTION, REPOSITORY / "action.yml"))
        _, install, gate, upload, link = steps
        run(project, "bash", "-eo", "pipefail", "-c", install["run"], **runner, AUDITOR_PYTHON=sys.executable)
        printed = run(project, "bash", "-eo", "pipefail", "-c", gate["run"], expect=1, **runner, **inputs)
        assert "::error file=specs/登录 a/tasks.md,line=1" in printed, printed
        assert "Gate: block" in (scratch / "summary").read_text()

        assert upload["with"]["path"] == "${{ steps.gate.outputs.page }}"
        page = Path((scratch / "outputs").read_text().strip().removeprefix("page="))
        assert "Gate: block" in page.read_text()
        run(project, "bash", "-eo", "pipefail", "-c", link["run"], **runner, AUDITOR_PAGE_URL="the-url")
        assert "](the-url)" in (scratch / "summary").read_text()

        sarif = json.loads((scratch / "sarif").read_text())
        assert sarif["runs"][0]["results"]
        jsonschema.Draft4Validator(json.loads(sarif_schema.read_text())).validate(sarif)

        try_repo = [scratch / "tools/bin/pre-commit", "try-repo", REPOSITORY, "auditor-audit"]
        assert "WARN A-1" in run(project, *try_repo, expect=1, PRE_COMMIT_HOME=scratch / "pre-commit")
        run(project, "git", "switch", "main")
        assert "Passed" in run(project, *try_repo, PRE_COMMIT_HOME=scratch / "pre-commit")
        push_is_gated(scratch, project)
    print("6 passed, 0 failed")


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
