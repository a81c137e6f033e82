import pytest
from test_selftest import assert_it_fails_without

from auditor.judge import rulebook


@pytest.mark.parametrize("rule_id", [rule.id for rule in rulebook.RULES])
def test_the_selftest_fails_when_any_one_rule_is_switched_off(monkeypatch, rule_id):
    assert_it_fails_without(monkeypatch, [rule_id])
