"""Drive the real Claude Code, Codex, Gemini CLI and Copilot CLI through the hooks and a brief, with a scripted model.

    python checks/clients/run.py [FOLDER] [--only REGEX]

Pinned clients are installed from npm into FOLDER (about 1 GB; by default a temporary one). They run only in a new
network namespace that has nothing but loopback, with an empty environment and a new HOME. That takes root and iproute2.
"""

import argparse
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import traceback
from pathlib import Path

from launch import PACKAGES
from stories import STORIES, Trial


def passes(story, agent: str, modules: Path) -> bool:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            story(Trial(agent, modules, Path(scratch)))
        except (AssertionError, subprocess.TimeoutExpired):
            traceback.print_exc()
            return False
    return True


def play(modules: Path, only: str) -> int:
    assert "HOME" not in os.environ
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    outcomes = []
    for agent, stories in STORIES.items():
        for story in stories:
            title = f"{agent} {story.__name__.replace('_', ' ')}"
            if re.search(only, title):
                outcome = "passed" if passes(story, agent, modules) else "failed"
                outcomes.append(outcome)
                print(f"{outcome}: {title}", flush=True)
    print(f"{outcomes.count('passed')} passed, {outcomes.count('failed')} failed")
    return 0 if set(outcomes) == {"passed"} else 1


def install_and_play(folder: Path, only: str) -> int:
    install = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "--prefer-offline", "--prefix", folder]
    subprocess.run([*install, *PACKAGES], check=True)
    path = f"PATH=/usr/bin:/bin:/usr/sbin:{Path(shutil.which('node')).parent}"
    offline = ["unshare", "--net", "env", "-i", path, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    again = [sys.executable, __file__, folder, "--inside", "--only", only]
    return subprocess.run([*offline, *again], check=False).returncode


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--only", default="", metavar="REGEX", help="play the stories whose line of output matches")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.inside:
        return play(args.folder / "node_modules", args.only)
    with tempfile.TemporaryDirectory() as spare:
        return install_and_play(Path(args.folder or spare).resolve(), args.only)


if __name__ == "__main__":
    sys.exit(main())
