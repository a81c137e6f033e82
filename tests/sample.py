"""One builder for the projects that tests tell their stories in."""

import gc
import io
import json
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import pytest

import auditor
from auditor.cli import main

REPOSITORY = Path(__file__).parent.parent
FIXTURES = REPOSITORY / "tests/fixtures"
AUDITOR = [sys.executable, "-m", "auditor"]
NOW = 1_767_225_600_000
LIST = "specs/login/tasks.md"
LOG = "specs/login/tasks.log"
PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "--junitxml={junit}"]
LIGHT_RUNNER = [sys.executable, "-S", str(REPOSITORY / "tests/light_runner.py"), "{junit}"]
GOOD_CODE = "def add(a, b):\n    return a + b\n"
BAD_CODE = "def add(a, b):\n    return a - b\n"
# These take their process over: its stdin, its signals, or the whole of it.
NEED_A_PROCESS = {"hook", "sandbox", "watch"}


def junit_if_used(code):
    return ["{junit}"] if "sys.argv[1]" in code else []


def writes_report(cases):
    """Code for a check that exits 0 with these <testcase> elements as its report."""
    return f"import sys; open(sys.argv[1], 'w').write({f'<testsuite>{cases}</testsuite>'!r})"


def unwrapped(text):
    """A report on one line, so that a phrase can be found wherever its row breaks."""
    return " ".join(text.split())


def is_running(pid):
    for _ in range(100):  # a signal takes a moment to land
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False)
        if state.stdout.strip()[:1] in ("", "Z"):
            return False
        time.sleep(0.05)
    return True


def may_write(file):
    """The config line that lets confined runs keep a record in this file."""
    file.touch()
    return f"may_write = {json.dumps([str(file)])}"


def _run_here(folder, args):
    """The command line without the start of a new Python, which costs ten times as much as most commands."""
    stdout = io.StringIO()
    stderr = io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(sys, "argv", ["auditor", *args])
        patch.setattr(sys, "stdout", stdout)
        patch.setattr(sys, "stderr", stderr)
        patch.setattr(tempfile, "tempdir", None)  # so that TMPDIR is read again
        patch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # or each check would load coverage for nothing
        exit_code = main._run()
    gc.unfreeze()  # `audit` expects its process to end
    return subprocess.CompletedProcess(args, exit_code, stdout.getvalue(), stderr.getvalue())


def _without_a_crash(done):
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode != 3, done.stderr
    return done


class Sample:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new))

    def tasks(self, *lines, path=LIST):
        self.write(path, "".join(f"{line}\n" for line in lines))

    def log(self, *lines, path=LOG):
        before = self.read(path) if (self.root / path).exists() else ""
        self.write(path, before + "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))

    def entries(self, event=None, path=LOG):
        lines = self.read(path).splitlines() if (self.root / path).exists() else []
        return [entry for entry in map(json.loads, lines) if event in (None, entry.get("event"))]

    def git(self, *args):
        return subprocess.run(["git", *args], cwd=self.root, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, message="work"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def cli(self, *args, under=(), **options):
        """Runs the command in this process, unless it needs one of its own."""
        args = [str(arg) for arg in args]
        if under or options or NEED_A_PROCESS.intersection(args):
            return self.process(*args, under=under, **options)
        return _without_a_crash(_run_here(self.root, args))

    def process(self, *args, under=(), **options):
        """Runs the command in a new process, after the words in `under`. The options are those of `subprocess.run`.

        Only this shows what a library or a child prints, how text is encoded, and what is imported.
        """
        argv = [*under, *AUDITOR, *map(str, args)]
        done = subprocess.run(argv, cwd=self.root, capture_output=True, text=True, timeout=120, check=False, **options)
        return _without_a_crash(done)

    def json(self, *args, **options):
        return json.loads(self.cli(*args, "--format", "json", **options).stdout)

    def audit(self, now=None):
        return auditor.audit(self.root, now=now)

    def verdicts(self, rule, now=None):
        return {result.task: result.verdict for result in self.audit(now).results if result.rule == rule}

    def findings(self, rule=None, now=None):
        return [finding for finding in self.audit(now).findings if rule in (None, finding.rule)]

    def states(self):
        return {task.id: task.state for spec in self.audit().specs for task in spec.tasks}

    def configure(self, top='require = ["tests"]', more="", **checks):
        """Each check is an argument list, or Python code. Each start of one is counted, outside the project."""
        lines = [top]
        for name, run in checks.items():
            if isinstance(run, str):
                run = [
                    sys.executable,
                    "-c",
                    f"open({str(self._tally)!r}, 'a').write('{name} ')\n{run}",
                    *junit_if_used(run),
                ]
            lines += [f"[checks.{name}]", f"run = {json.dumps(run)}"]
        self.write("auditor.toml", "\n".join([*lines, more]) + "\n")

    @property
    def _tally(self):
        return self.root.parent / f"{self.root.name}.started"

    def may_count_starts(self):
        """The config line with which a confined check's starts are counted too."""
        return may_write(self._tally)

    def started(self):
        return self._tally.read_text().split() if self._tally.exists() else []

    def with_pytest(self, top='require = ["tests"]', more=""):
        """A real suite of one test, which passes."""
        self.write("calc.py", GOOD_CODE)
        self.write("tests/test_calc.py", "from calc import add\n\ndef test_add():\n    assert add(2, 2) == 4\n")
        self.configure(top, more, tests=PYTEST)

    def with_light_suite(self):
        """The same suite, with a runner that starts twenty times as soon as pytest. It can prove nothing."""
        self.with_pytest()
        self.configure(tests=LIGHT_RUNNER)

    def finish(self, *tasks, **options):
        return auditor.finish(*tasks, root=self.root, **options)

    def refusal(self, *tasks, **options):
        finished = self.finish(*tasks, **options)
        assert not finished.ok
        return "\n".join(reason for task in finished.tasks for reason in task.reasons)

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


class Watcher:
    """A running `auditor watch`. `sees` and `says` check the very next line, so a false alarm fails the test."""

    def __init__(self, sample, *args, under=()):
        argv = [*under, *AUDITOR, "watch", "--format", "json", *args]
        self.process = subprocess.Popen(
            argv, cwd=sample.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        self.lines = queue.Queue()
        self._reader = threading.Thread(target=self._read_lines, daemon=True)
        self._reader.start()
        self.at_start = self.until("auditor: watching")

    def _read_lines(self):
        for line in self.process.stdout:
            self.lines.put(line)

    def _next_line(self):
        return self.lines.get(timeout=30)

    def until(self, text):
        """Every line up to and including the first that holds the text."""
        lines = [self._next_line()]
        while text not in lines[-1]:
            lines.append(self._next_line())
        return lines

    def says(self, text):
        line = self._next_line()
        assert text in line, line

    def sees(self, change, rule, task=None, path=LIST):
        line = self._next_line()
        assert line.startswith("{"), line
        result = json.loads(line)
        assert result["change"] == change, line
        assert result["rule"] == rule, line
        assert result["task"] == task, line
        assert result["path"] == path, line

    def stop(self):
        """Returns the lines that nothing has read."""
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(30) == 0
        self._reader.join(30)
        return list(self.lines.queue)
