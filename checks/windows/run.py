"""Try the commands that work on Windows, with a real Windows Python under Wine.

    python checks/windows/run.py FOLDER

FOLDER keeps the Windows Python between runs. It needs micromamba, and Debian's wine and gcc-mingw-w64-x86-64-win32.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import tomllib
from pathlib import Path

import git_relay

REPOSITORY = Path(__file__).resolve().parents[2]
PYTHON_VERSION = "3.13"
# Rust's standard library needs this function of Windows 10, and Wine 8 lacks it.
RANDOM_BYTES = """
unsigned char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *data, unsigned long long size) { return SystemFunction036(data, size); }
"""
START_RELAY = """
#include <windows.h>
int main(void) {
  static wchar_t line[32768] = L"python.exe -m git_relay ";
  STARTUPINFOW start = {.cb = sizeof start};
  PROCESS_INFORMATION child;
  DWORD code = 127;
  if (CreateProcessW(0, wcscat(line, GetCommandLineW()), 0, 0, TRUE, 0, 0, 0, &start, &child)) {
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
  }
  return code;
}
"""
LIST = "specs/001 登录/tasks.md"


def run(*argv: object, **options: object) -> None:
    subprocess.run(list(map(str, argv)), check=True, **options)


def set_up(home: Path) -> None:
    create = ["micromamba", "create", "-qy", "-p", home, "--platform", "win-64", "-c", "conda-forge"]
    run(*create, f"python={PYTHON_VERSION}", env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
    needs = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["dependencies"]
    for_windows = ["--platform=win_amd64", f"--python-version={PYTHON_VERSION}", "--only-binary=:all:"]
    run(sys.executable, "-m", "pip", "install", "-q", "--target", home / "Lib/site-packages", *for_windows, *needs)
    library = home / "bcryptprimitives.dll"
    run("x86_64-w64-mingw32-gcc", "-shared", "-xc", "-", "-o", library, "-ladvapi32", input=RANDOM_BYTES.encode())
    run("x86_64-w64-mingw32-gcc", "-xc", "-", "-o", home / "git.exe", input=START_RELAY.encode())


class Project:
    def __init__(self, root: Path, home: Path, port: int) -> None:
        self.root = root
        self._python = home / "python.exe"
        self._env = os.environ | {
            "WINEPREFIX": str(home / "prefix"),
            "WINEDEBUG": "-all",
            "WINEPATH": f"Z:{home}",
            "PYTHONPATH": f"Z:{REPOSITORY};Z:{Path(__file__).resolve().parent}",
            "PYTHONPYCACHEPREFIX": f"Z:{home}/bytecode",
            "RELAY_PORT": str(port),
            "LC_ALL": "C.UTF-8",
        }

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, newline="\r\n")

    def git(self, *args: str) -> None:
        who = ["-c", "user.name=check", "-c", "user.email=check@example.invalid"]
        run("git", *who, "-c", "core.autocrlf=true", *args, cwd=self.root, capture_output=True)

    def expect(self, code: int, words: str, *args: str, stdin: object = None) -> bool:
        argv = ["wine", self._python, "-m", "auditor", *args]
        options = {"cwd": self.root, "env": self._env, "input": json.dumps(stdin), "encoding": "utf-8"}
        done = subprocess.run(argv, capture_output=True, check=False, **options)
        is_right = done.returncode == code and words in done.stdout + done.stderr
        print("ok  " if is_right else "FAIL", "auditor", *args)
        if not is_right:
            print(f"exit {done.returncode}\n{done.stdout}{done.stderr}")
        return is_right


def story(project: Project) -> list[bool]:
    project.write(LIST, "- [x] T1 Old work\n- [ ] T2 Add `double()`\n- [ ] T3 Later\n")
    project.write("tests/test_old.py", "def test_old():\n    assert 1\n")
    results = [project.expect(0, LIST, "audit", "--format", "json")]  # outside git
    project.git("init", "-b", "main")
    results.append(project.expect(0, "Adopted 1 old tick", "init", "--agent", "claude"))
    project.git("add", "-A")
    project.git("commit", "-m", "base")
    project.git("switch", "-c", "work")
    session = {"session_id": str(project.root), "cwd": f"Z:{project.root}".replace("/", "\\")}
    results.append(project.expect(0, "additionalContext", "hook", "preflight", "--agent", "claude", stdin=session))
    project.write(LIST, "- [x] T1 Old work\n- [x] T2 Add `double()`\n- [ ] T3 Later\n")
    project.write("src/shop.py", "def double(n):\n    raise NotImplementedError\n")
    return [
        *results,
        project.expect(1, "A-1", "audit", "--strict"),
        project.expect(0, "legacy", "show", "001 登录"),
        project.expect(0, '"decision": "block"', "hook", "finish", "--agent", "claude", stdin=session),
        project.expect(1, "double only raises", "prove", "--no-run"),
        project.expect(1, "Gate: block", "gate", "--base", "main", "--no-replay"),
        project.expect(0, "T2", "finish", "T2", "--skip", "not now"),
        project.expect(0, "skipped", "show", "001 登录"),
        *(project.expect(2, "WSL", *args) for args in (["prove"], ["gate"], ["finish", "T3"], ["run", "tests"])),
        *(project.expect(2, "WSL", *args) for args in (["sandbox", "--", "git"], ["selftest"])),
    ]


def main(home: Path) -> int:
    if not (home / "git.exe").exists():
        set_up(home)
    with socket.create_server(("127.0.0.1", 0)) as server, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=git_relay.serve, args=[server], daemon=True).start()
        results = story(Project(Path(folder), home, server.getsockname()[1]))
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
