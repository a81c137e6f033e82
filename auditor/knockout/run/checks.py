"""The checks that can prove code in one language, and which of them each question goes to."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from auditor.act.test_runners import runner_of
from auditor.judge.coverage import depends_on
from auditor.knockout.change.files import Files
from auditor.knockout.languages.shape import Language
from auditor.knockout.run.questions import CodeQuestion, Question, TestQuestion
from auditor.knockout.run.suite import Suite
from auditor.model.config import Check, Config


class Assignment(NamedTuple):
    name: str
    check: Check
    suite: Suite
    questions: list[Question]


def path_of(question: Question) -> str:
    if isinstance(question, CodeQuestion):
        return question.removal.path
    assert isinstance(question, TestQuestion)
    return question.test.path


def _is_below(path: str, folder: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def suites_of(config: Config, names: Sequence[str], files: Files, language: Language) -> dict[str, Suite]:
    """By check. A test file belongs to the checks whose folder is the nearest above it."""
    folders = {config.checks[name].cwd for name in names}
    suites = {}
    for name in names:
        folder = config.checks[name].cwd
        inner = [other for other in folders if other != folder and _is_below(other, folder)]
        runner = runner_of(config.checks[name], files.root / folder)
        assert runner
        suites[name] = Suite(files, runner, folder, inner)
    return suites


def _order(assignment: Assignment) -> tuple[bool, float]:
    """A package's own check comes first. A dependent's `paths` hold those of its dependencies, so it has more."""
    check = assignment.check
    has_own_question = any(_is_below(path_of(question), check.cwd) for question in assignment.questions)
    return not has_own_question, len(check.paths) or math.inf


def assign(config: Config, suites: dict[str, Suite], questions: Sequence[Question]) -> list[Assignment]:
    """Code goes to each check that depends on it, and a test to those that have its file."""
    assignments = []
    for name, suite in suites.items():
        check = config.checks[name]
        is_needed_for = depends_on(check, config)
        asked = [question for question in questions if is_needed_for(path_of(question))]
        asked = [question for question in asked if not _is_test_of_another(question, suite, suites)]
        assignments.append(Assignment(name, check, suite, asked))
    return sorted(assignments, key=_order)


def _is_test_of_another(question: Question, suite: Suite, suites: dict[str, Suite]) -> bool:
    if not isinstance(question, TestQuestion) or question.test.path in suite.test_files:
        return False
    return any(question.test.path in other.test_files for other in suites.values())
