"""Draws the README's picture from what the auditor prints on a terminal: `make picture`."""

import os
import pty
import subprocess
import sys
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


def picture() -> str:
    screen, terminal = pty.openpty()
    argv = [sys.executable, "-m", "auditor", "audit", "--now", "2026-01-05T12:00:00Z"]
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": ""}
    subprocess.run(argv, cwd=DOCS.parent / "fixtures", env=env, stdout=terminal, check=True)
    os.write(terminal, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(screen, 1 << 16)
    console = Console(file=StringIO(), record=True, width=120)
    console.print(Text.from_ansi("$ auditor audit\n" + shown[:-1].decode().replace("\r\n", "\n").rstrip()))
    return console.export_svg(title="", code_format=FRAME, unique_id="audit")


if __name__ == "__main__":
    (DOCS / "audit.svg").write_text(picture(), encoding="utf-8")
