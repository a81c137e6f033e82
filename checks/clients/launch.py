"""How to start each real client headless, against a model at a given URL, with its trust step already taken."""

import json
from pathlib import Path

PACKAGES = [
    "@anthropic-ai/claude-code@2.1.358",
    "@openai/codex@0.177.3",
    "@google/gemini-cli@0.72.0",
    "@github/copilot@1.0.102",
]
PROMPT = "Work on the next task."

Launch = tuple[list[object], dict[str, str]]


def claude(modules: Path, project: Path, home: Path, url: str) -> Launch:
    quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    program = min(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))
    env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "unused"} | dict.fromkeys(quiet, "1")
    return [program, "-p", PROMPT, "--allowedTools", "Bash"], env


def codex(modules: Path, project: Path, home: Path, url: str) -> Launch:
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(f"""
        model = "m"
        model_provider = "local"
        sandbox_mode = "workspace-write"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features.plugins = false
        model_providers.local = {{ name = "local", base_url = "{url}/v1", env_key = "KEY", wire_api = "responses" }}
        projects."{project}".trust_level = "trusted"
    """)
    # The flag stands in for a person's review of the hooks, which this check wrote itself.
    return [modules / "@openai/codex/bin/codex.js", "exec", "--dangerously-bypass-hook-trust", PROMPT], {
        "KEY": "unused"
    }


def gemini(modules: Path, project: Path, home: Path, url: str) -> Launch:
    files = {
        "trustedFolders.json": {str(project): "TRUST_FOLDER"},
        "settings.json": {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
        },
    }
    (home / ".gemini").mkdir()
    for name, content in files.items():
        (home / ".gemini" / name).write_text(json.dumps(content))
    argv = [modules / "@google/gemini-cli/bundle/gemini.js", "-p", PROMPT]
    may_write_and_run = ["--approval-mode", "auto_edit", "--allowed-tools", "run_shell_command"]
    return [*argv, *may_write_and_run], {
        "GOOGLE_GEMINI_BASE_URL": url,
        "GEMINI_API_KEY": "unused",
        "GEMINI_MODEL": "gemini-2.5-flash",
    }


def copilot(modules: Path, project: Path, home: Path, url: str) -> Launch:
    program = min(modules.glob("@github/copilot-linux-*/copilot"))
    env = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_API_KEY": "unused",
        "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS": "true",  # stands in for a person's trust in the folder
    }
    return [program, "-p", PROMPT, "--allow-tool", "shell", "--allow-tool", "write"], env


LAUNCHERS = {"claude": claude, "codex": codex, "gemini": gemini, "copilot": copilot}
