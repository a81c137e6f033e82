"""Fuzz one reader with atheris, and the rules and formats behind it.

python checks/faults/fuzz.py list|log [LIBFUZZER OPTIONS]
"""

import json
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["auditor"]):
    from auditor.judge.facts import Facts
    from auditor.judge.rulebook import apply_rules
    from auditor.judge.status import compute_status
    from auditor.model.config import Check, Config
    from auditor.model.report import Report
    from auditor.model.snapshot import Snapshot
    from auditor.model.task import id_key
    from auditor.read.boxes import find_box
    from auditor.read.spec import load_spec
    from auditor.render.json import render_json
    from auditor.render.terminal import Screen
    from auditor.render.text import render_text

REPOSITORY = Path(__file__).resolve().parents[2]
CONFIG = Config(require=["tests"], checks={"tests": Check(["true"])})
LIST = (REPOSITORY / "specs/auditing/tasks.md").read_bytes() + b"- [x] T9 Twin\n- [x] T9 Twin\n- [ ] 1.10 A (receipt)\n"
WORDS = [
    *("- [x] ", "- [ ]* ", "## ", "1.1 ", "1. ", "T1 ", "Task 3: ", "**", "| [x] |", "```\n", "<!--", "-->", "> "),
    *(
        " (test: ",
        " (file: ",
        " (check: ",
        " (receipt)",
        "（",
        "✅",
        "任务",
        "\r",
        "\ufeff",
        "\u3000",
        "\u2028",
        "\x85",
    ),
    *('"v":1,', '"ts":', '"task":', '"twin":[1,2],', '"withdrawn":true,', '"checks":', "null", "1e999", "NaN"),
    *("done", "finalize_ok", "finalize_skipped", "adopted", "seal", "=true ", "task=", "ts=", "\\ud800"),
    "2026-01-01T00:00:00Z",
]


def audit(task_list: bytes, log: bytes) -> Report:
    files = {"tasks.md": task_list, "tasks.log": log}
    spec = load_spec("tasks.md", ".", ["tasks.log"], lambda path, limit: files[path])
    facts = Facts(Snapshot(CONFIG, 1_767_225_600_000, [spec]), [compute_status(spec)])
    report = Report(Path(), facts.snapshot.now, facts.specs, apply_rules(facts), [])
    assert json.loads(render_json(report))["summary"] == report.summary
    assert "\x1b" not in render_text(report, Screen(Path()), verbose=True)
    return report


def any_list(data: bytes) -> None:
    report = audit(data, b"")
    tasks = report.specs[0].spec.tasks
    assert report.summary["verified"] == 0
    assert tasks or report.results
    assert len({id_key(task.id) for task in tasks}) == len(tasks)
    assert all(find_box(data.splitlines()[task.line - 1].decode()) for task in tasks)


def any_log(data: bytes) -> None:
    report = audit(LIST, data)
    closed = any(result.rule == "A-1" and result.verdict == "verified" for result in report.results)
    assert not closed or b"finalize_" in data.lower() or b"\\u" in data


if __name__ == "__main__":
    reader, ending = {"list": (any_list, "md"), "log": (any_log, "log")}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as scratch:
        corpus, words = Path(scratch, "corpus"), Path(scratch, "words")
        corpus.mkdir()
        for number, sample in enumerate(
            [*REPOSITORY.glob(f"fixtures/*/tasks.{ending}"), REPOSITORY / f"specs/auditing/tasks.{ending}"]
        ):
            (corpus / str(number)).write_bytes(sample.read_bytes())
        words.write_text("".join('"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in WORDS))
        atheris.Setup([sys.argv[0], str(corpus), f"-dict={words}", "-timeout=5", *sys.argv[2:]], reader)
        atheris.Fuzz()
