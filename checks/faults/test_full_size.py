import faults
import prove_faults


def test_sixteen_processes_finish_at_once(project):
    for _ in range(5):
        faults.a_crowd_finishes(project, 16)


def test_a_hundred_lines_a_second_through_two_hundred_closures(project):
    print("lines appended:", faults.lines_come_during_closures(project, 200, per_second=100))


def test_sixty_four_writers(project):
    faults.writers_append_and_finish(project, 64)


def test_a_seal_of_a_hundred_thousand_tests(project):
    faults.many_tests_are_sealed(project, 100_000, name_length=40)


def test_five_hundred_kills(project):
    reached = faults.finish_is_killed(project, 500, seed=2)
    print("the last thing written before each kill:", dict(reached))
    assert reached.keys() == {"nothing", "run", "finalize_ok", "tick"}


def test_a_hundred_kills_during_prove(project):
    made = prove_faults.prove_is_killed(project, 100, seed=2)
    print("the kills:", dict(made))
    assert made["SIGKILL", "with a copy"] > 0
    assert made["SIGTERM", "with a copy"] > 0


def test_a_disk_that_fills_at_each_write_in_turn(project, bubblewrap):
    assert {faults.the_disk_fills(project, free_pages) for free_pages in range(12)} == {0, 1}


def test_a_gibibyte_of_output(project):
    megabytes = faults.a_check_floods(project, 1 << 30)
    print(f"peak memory: {megabytes:.0f} MB")
    assert megabytes < 150
