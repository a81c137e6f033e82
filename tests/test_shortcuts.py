"""The quick ways through an audit give what the plain ways give."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.commands.audit import run_audit
from auditor.judge import binding
from auditor.read.task_list import parse_list

LINES = ["- [x] T1 One", "- [ ] T2 Two", "- [x] T3 One", "- [x] T1 Three", "- [x] Four", "- [x] T4 Two (done)"]


@pytest.mark.parametrize("setting", ["", 'min_proof = "task"'])
def test_leaving_out_verified_results_keeps_every_finding(project, setting):
    project.configure(tests="pass")
    project.tasks("- [x] T1 Closed", "- [x] T2 Traced", "- [x] T3 Silent (check: nowhere)", "- [ ] T4 Open")
    project.finish("T1")
    project.log({"task": "T2", "event": "finalize_ok"})
    project.configure(f'require = ["tests"]\n{setting}', tests="pass")
    root = project.root
    whole = run_audit(root, (), None, use_cache=False, findings_only=False)
    short = run_audit(root, (), whole.now, use_cache=False, findings_only=True)
    assert whole.findings
    assert short.findings == whole.findings
    assert len(short.results) < len(whole.results)


def test_a_file_beside_the_text_has_the_verified_results(project, tmp_path):
    project.tasks("- [x] T1 One")
    project.finish("T1")
    project.cli("audit", "--output", f"json={tmp_path}/report.json")
    assert json.loads((tmp_path / "report.json").read_text())["summary"]["verified"] == 2


@given(st.lists(st.sampled_from(LINES), max_size=5), st.lists(st.sampled_from(LINES), max_size=5))
def test_the_quick_binding_agrees_with_the_full_one(listed, closed):
    tasks, _ = parse_list("\n".join(listed), "tasks.md")
    closed_tasks, _ = parse_list("\n".join(closed), "tasks.md")
    entries = [{"event": "finalize_ok", "task": task.id, "wording": task.wording} for task in closed_tasks]
    quick = binding.Binding(tasks, entries)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(binding, "_places_if_unchanged", lambda tasks, entries: None)
        assert binding.Binding(tasks, entries).of_task == quick.of_task


def test_a_text_audit_loads_no_other_format():
    code = "import sys, auditor.cli.audit; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "auditor.render.text" in modules
    assert {"auditor.render.json", "auditor.model.command_results", "auditor.judge.leads"}.isdisjoint(modules)
