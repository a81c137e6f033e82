"""Applies the rules to the facts. It stands apart from them, so that the hooks need not load every rule."""

from auditor.judge.facts import Facts
from auditor.judge.rulebook import apply_rules
from auditor.judge.seals import summarise
from auditor.model.report import Report
from auditor.read.project import Project


def report_on(project: Project, facts: Facts) -> Report:
    seals = list(map(summarise, facts.seals))
    has_config = project.config_file is not None or bool(project.config.checks)  # a gate may have the base's
    return Report(project.root, facts.snapshot.now, facts.specs, apply_rules(facts), seals, has_config=has_config)
