"""Install each integration with the real `specify` and `openspec`, and look at what the model would be given.

    python checks/integrations.py

Both programs must be on PATH: `pip install specify-cli`, and `npm install -g @fission-ai/openspec`. No agent runs: the
stop hooks that each order of installing leaves in Claude Code's config are called as that client calls them.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

EXTENSION = Path(__file__).resolve().parent.parent / "integrations/spec-kit"
ADD_EXTENSION = ["specify", "extension", "add", "--dev", str(EXTENSION)]
INIT = ["auditor", "init", "--agent", "claude"]
CONFIG = 'require = ["tests"]\n[checks.tests]\nrun = ["true"]\n'


def run(project: Path, *argv: str, stdin: str = "") -> str:
    env = {**os.environ, "CLAUDE_PROJECT_DIR": str(project)}
    done = subprocess.run(argv, cwd=project, env=env, input=stdin, capture_output=True, text=True, check=False)
    assert done.returncode == 0, f"{argv} failed:\n{done.stdout}{done.stderr}"
    return done.stdout


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def refusals(project: Path) -> list[str]:
    """Calls every Stop hook in Claude Code's config."""
    settings = json.loads((project / ".claude/settings.json").read_text())
    payload = json.dumps({"hook_event_name": "Stop", "session_id": project.name, "cwd": str(project)})
    reasons = []
    for group in settings["hooks"]["Stop"]:
        for hook in group["hooks"]:
            answer = json.loads(run(project, "sh", "-c", hook["command"], stdin=payload) or "{}")
            assert "systemMessage" not in answer, answer
            if answer.get("decision") == "block":
                reasons.append(answer["reason"])
    return reasons


def spec_kit(project: Path, installs: list[list[str]]) -> None:
    options = ["--integration", "claude", "--script", "sh", "--ignore-agent-tools"]
    run(project, "specify", "init", "--here", "--force", *options)
    tasks = project / "specs/001-login/tasks.md"
    write(tasks, "- [ ] T001 Add login\n")
    for argv in installs:
        run(project, *argv)

    skills = project / ".claude/skills"
    assert "hooks.after_implement" in (skills / "speckit-implement/SKILL.md").read_text()
    registered = (project / ".specify/extensions.yml").read_text().partition("after_implement:")[2]
    assert "command: speckit.auditor.finish" in registered, registered
    assert "optional: false" in registered, registered
    assert "auditor finish SPEC:ID" in (skills / "speckit-auditor-finish/SKILL.md").read_text()

    run(project, "git", "add", "-A")
    run(project, "git", "-c", "user.name=check", "-c", "user.email=check@example.com", "commit", "-qm", "Set up")
    write(tasks, "- [x] T001 Add login\n")
    reasons = refusals(project)
    assert len(reasons) == 1, reasons
    assert "auditor finish 001-login:T001" in reasons[0], reasons
    run(project, "auditor", "finish", "001-login:T001")
    assert refusals(project) == []


def openspec(project: Path) -> None:
    run(project, "openspec", "init", "--tools", "none")
    run(project, "openspec", "new", "change", "add-login")
    write(project / "openspec/changes/add-login/tasks.md", "## 1. Login\n\n- [ ] 1.1 Add login\n")
    config = project / "openspec/config.yaml"
    as_generated = config.read_bytes()
    with_own_guidance = as_generated + b"\noperations:\n    apply:\n        guidance:\n        - Be brief  # ours\n"
    for before, own in ((as_generated, []), (with_own_guidance.replace(b"\n", b"\r\n"), ["Be brief"])):
        config.write_bytes(before)
        run(project, *INIT)
        for operation, kept in (("apply", own), ("archive", [])):
            given = json.loads(run(project, "openspec", "instructions", operation, "--change", "add-login", "--json"))
            ours, *others = given["operationGuidance"]
            assert "auditor finish CHANGE:ID" in ours, given
            assert others == kept, given
        run(project, *INIT, "--undo")
        assert config.read_bytes() == before
    run(project, "auditor", "finish", "add-login:1.1")


CASES = {
    "spec-kit-alone": partial(spec_kit, installs=[ADD_EXTENSION]),
    "spec-kit-then-init": partial(spec_kit, installs=[ADD_EXTENSION, INIT]),
    "init-then-spec-kit": partial(spec_kit, installs=[INIT, ADD_EXTENSION]),
    "openspec": openspec,
}


def main() -> None:
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    for program in ("auditor", "specify", "openspec"):
        if not shutil.which(program):
            sys.exit(f"{program} is not on PATH")
    failed = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        os.environ.update(OPENSPEC_TELEMETRY="0", DO_NOT_TRACK="1")
        os.environ.update(XDG_CACHE_HOME=str(scratch / "cache"), XDG_CONFIG_HOME=str(scratch / "config"))
        for name, case in CASES.items():
            project = scratch / name
            write(project / "auditor.toml", CONFIG)
            run(project, "git", "init", "-q")
            try:
                case(project)
                print(f"{name}: passed")
            except AssertionError as error:
                failed += 1
                print(f"{name}: FAILED: {error!r}")
    print(f"{len(CASES) - failed} passed, {failed} failed")
    sys.exit(1 if failed else 0)


if __name__ == "__main__":
    main()
