"""The backing of a task that only asks to run a check."""

from auditor.knockout.languages.conventions import TOOL_WORDS
from auditor.knockout.measured import Measured
from auditor.knockout.model import ChangeTask
from auditor.knockout.status.shape import Judgement, unknown
from auditor.model.config import Config
from auditor.model.reason import because


def _runs(tool: str, name: str, runner: str, config: Config) -> bool:
    check = config.checks[name]
    if tool == "tests" and check.reports_tests:
        return True
    text = " ".join([name, runner, *check.run]).lower()
    return any(word in text for word in TOOL_WORDS.get(tool, (tool.lower(),)))


def row(task: ChangeTask, config: Config, measured: Measured) -> Judgement:
    if not task.part.is_plain:
        return unknown(because("only_names_a_command"), needs_a_word=True)
    passed = measured.passed_checks
    if not passed:
        return unknown(because("no_check_has_run"))
    for tool in task.part.tools:
        if not any(_runs(tool, name, measured.runners.get(name, ""), config) for name in passed):
            return unknown(because("no_check_runs_tool", tool=tool), needs_a_word=True)
    for name, has_passed in passed.items():
        if not has_passed:
            return unknown(because("check_does_not_pass", check=name))
    return Judgement("present", because("checks_passed", checks=list(passed)))
