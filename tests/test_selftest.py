import pytest

from auditor.commands.selftest import selftest
from auditor.judge import rulebook


def test_it_passes_and_says_that_it_is_a_calibration(folder):
    done = folder.cli("selftest")
    assert done.returncode == 0
    assert done.stdout.count("caught") == len(rulebook.RULES)
    assert "calibration" in done.stdout
    assert folder.files() == {}


@pytest.mark.parametrize("rule", rulebook.RULES, ids=lambda rule: rule.id)
def test_it_fails_when_any_one_rule_is_switched_off(monkeypatch, rule):
    monkeypatch.setattr(rulebook, "RULES", [other for other in rulebook.RULES if other is not rule])
    calibration = selftest()
    assert not calibration.ok
    assert [trial.rule for trial in calibration.trials if not trial.ok] == [rule.id]
