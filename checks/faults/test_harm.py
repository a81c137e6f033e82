import harm
import pytest
from machines import MACHINES, machine


@pytest.mark.parametrize("command", ["prove", "finish T1", "gate --base main"])
@pytest.mark.parametrize("name", MACHINES)
def test_altered_code_harms_nothing(project, name, command):
    done, harmed = harm.altered_code_tries_harm(project, *command.split(), under=machine(name))
    assert harmed == set()
    assert harm.WAS_REFUSED in done.stdout
    assert f'["{MACHINES[name][0]}", ' in done.stderr
