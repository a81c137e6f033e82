"""Draws the README's picture from what `prove` prints on a terminal, on the demo's branch: `make picture`."""

import os
import pty
import runpy
import subprocess
import sys
import tempfile
from io import StringIO
from pathlib import Path

from rich.console import Console
from rich.text import Text

DOCS = Path(__file__).resolve().parent
# rich's own frame loads a font from the web.
FRAME = """<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" xml:space="preserve">
<style>
.{unique_id}-matrix {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">{matrix}</g>
</svg>
"""


def _prove_on_a_terminal(project: Path) -> str:
    screen, terminal = pty.openpty()
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "PATH": path}
    argv = [sys.executable, "-m", "auditor", "prove"]
    done = subprocess.run(argv, cwd=project, env=env, stdout=terminal, stderr=subprocess.PIPE, check=False)
    if done.returncode != 1:  # the branch holds a stub
        raise RuntimeError(f"prove exited {done.returncode}: {done.stderr.decode()}")
    os.write(terminal, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    return shown[:-1].decode().replace("\r\n", "\n").rstrip()


def picture() -> str:
    demo = runpy.run_path(str(DOCS / "demo.py"))
    with tempfile.TemporaryDirectory(prefix="auditor-picture-") as scratch:
        project = Path(scratch)
        demo["git"](project, "init", "-q", "-b", "main")
        demo["commit"](project, demo["MAIN"], "Plan the ledger")
        demo["git"](project, "checkout", "-q", "-b", "agent")
        demo["commit"](project, demo["BRANCH"], "Do all three tasks")
        shown = _prove_on_a_terminal(project)
    console = Console(file=StringIO(), record=True, width=164)
    console.print(Text.from_ansi(f"$ auditor prove\n{shown}"))
    return console.export_svg(title="", code_format=FRAME, unique_id="prove")


if __name__ == "__main__":
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull  # the user's settings, such as signing, are not the sample's
    (DOCS / "prove.svg").write_text(picture(), encoding="utf-8")
