"""Draws the README's pictures of the demo: what `prove` prints, and its page. Run it with `make picture`."""

import os
import pty
import runpy
import shutil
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


def _prove_on_a_terminal(project: Path, page: Path) -> str:
    screen, terminal = pty.openpty()
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "PATH": path}
    argv = [sys.executable, "-m", "auditor", "prove", f"--output=html={page}"]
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


def picture(page: Path) -> str:
    """It also writes the page."""
    demo = runpy.run_path(str(DOCS / "demo.py"))
    with tempfile.TemporaryDirectory(prefix="auditor-picture-") as project:
        demo["agents_branch"](Path(project))
        shown = _prove_on_a_terminal(Path(project), page)
    console = Console(file=StringIO(), record=True, width=88)
    console.print(Text.from_ansi(f"$ auditor prove --output html=demo.html\n{shown}"))
    return console.export_svg(title="", code_format=FRAME, unique_id="prove")


def _photograph(page: Path, image: Path) -> None:
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or sys.exit("The picture of the page needs chromium on PATH.")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": 1040, "height": 1840})
        tab.goto(page.as_uri())
        tab.screenshot(path=image)


if __name__ == "__main__":
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull  # the user's settings, such as signing, are not the sample's
    with tempfile.TemporaryDirectory(prefix="auditor-picture-") as folder:
        (DOCS / "prove.svg").write_text(picture(Path(folder, "demo.html")), encoding="utf-8")
        _photograph(Path(folder, "demo.html"), DOCS / "page.png")
