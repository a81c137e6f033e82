"""Stories that `make test` tells on one machine, or small."""

import pytest
import test_confinement as confinement
import test_faithful_copy as faithful_copy
from machines import machine
from test_prove_projects import OLD, add_fee


@pytest.fixture(params=["namespaces", "landlock"])
def any_machine(request):
    return machine(request.param)


# pytest collects these names here too, and gives them the fixture above.
postgres = confinement.postgres
server = confinement.server
test_postgresql = confinement.test_a_suite_that_needs_postgresql
test_a_refusal_of_old_code = confinement.test_a_refusal_of_old_code_is_no_proof
test_a_refusal_that_is_caught = confinement.test_a_refusal_that_the_code_catches_is_no_proof
test_a_server_that_is_always_tried = confinement.test_a_server_that_the_whole_code_tries_too_does_not_spoil_a_proof
test_a_closed_port = confinement.test_a_closed_port_is_still_a_real_failure
test_poetry = faithful_copy.test_poetrys_environment_outside_the_project_is_used
test_uv = faithful_copy.test_uv_says_how_to_install_and_then_runs_the_copy


def test_one_process_that_really_fills_the_memory_is_ended_and_is_no_proof(project):
    hoard = "    kept = [b'x' * 50_000_000 for _ in range(80)]\n    import time; time.sleep(5)\n    return"
    add_fee(project, old=OLD.replace("    return", hoard))
    found = confinement.backing(project)
    assert found["status"] == "unknown"
    assert "it used over 2,048 MiB of memory" in found["reason"]
