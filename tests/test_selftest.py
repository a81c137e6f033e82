import pytest

from auditor.commands.selftest import selftest
from auditor.judge import rulebook
from auditor.render.concerns import KINDS

pytestmark = pytest.mark.slow


def test_it_passes_and_says_that_it_is_a_calibration(folder):
    done = folder.cli("selftest")
    assert done.returncode == 0
    assert done.stdout.count("caught") == len(rulebook.RULES) + len(KINDS)
    assert "calibration" in done.stdout
    assert folder.files() == {}


def assert_it_fails_without(monkeypatch, rule_ids):
    monkeypatch.setattr(rulebook, "RULES", [rule for rule in rulebook.RULES if rule.id not in rule_ids])
    calibration = selftest()
    assert not calibration.ok
    assert sorted(trial.rule for trial in calibration.trials if not trial.ok) == sorted(rule_ids)


@pytest.mark.parametrize("start", [0, 1])
def test_it_fails_when_any_one_rule_is_switched_off(monkeypatch, start):
    """Every second rule at once. checks/faults switches each one off alone."""
    assert_it_fails_without(monkeypatch, [rule.id for rule in rulebook.RULES[start::2]])
