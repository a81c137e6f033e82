from collections.abc import Iterator

from auditor.judge.closure import checks_passed, failed_tags
from auditor.judge.facts import Facts
from auditor.judge.rule import Rule, named
from auditor.judge.sealed_tests import missing_sealed_tests
from auditor.model.gate import Replay
from auditor.model.phrases import unknown
from auditor.model.result import Result
from auditor.model.standing import SpecStanding, Standing


def _check_result(name: str, replay: Replay, facts: Facts) -> Result:
    place = (facts.snapshot.config_name, None, None)
    config, run = facts.snapshot.config, replay.runs.get(name)
    if run is None:
        message = f"the gate needs an {unknown('check', name, config.checks)}"
        fix = (
            f"merge the check into {replay.base} first, in a change that claims nothing"
            if replay.base
            else "add the check to the config"
        )
        return Result(RULE.id, "not_applicable", RULE.level, *place, message, fix, message)
    if run.passed:
        return Result(RULE.id, "verified", RULE.level, *place, run.message)
    if run.entry["outcome"] == "unstartable":
        return Result(
            RULE.id,
            "not_applicable",
            RULE.level,
            *place,
            run.message,
            "give this machine what the check needs",
            run.message,
        )
    fix = "mend the code until the check passes"
    return Result(RULE.id, "unverified", RULE.level, *place, run.message, fix, run.message)


def _tag_results(spec: SpecStanding, standing: Standing, replay: Replay, facts: Facts) -> Iterator[Result]:
    task, config = replay.tasks[spec.path, standing.id], facts.snapshot.config
    if failed := list(failed_tags(task, config, replay.runs, replay.files)):
        fix = f"restore what the tag names, or run: auditor finish {spec.ref(task.id)} --skip REASON"
        if task.tags != standing.task.tags:
            fix += f"; a tag that {replay.base} has is removed first, in a change that claims nothing"
        yield RULE.on_task(
            spec, standing, "unverified", f"{named(standing)} {'; '.join(failed)}", fix, "a tag does not hold"
        )
    elif (task.tagged("test") or task.tagged("file")) and checks_passed(task, config, replay.runs):
        yield RULE.on_task(spec, standing, "verified", "its tags hold")


def _judge(facts: Facts) -> Iterator[Result]:
    if replay := facts.replay:
        gaps = [
            (seal, why)
            for seal in facts.seals
            if seal.only_in is None
            for why in missing_sealed_tests(seal.entry, replay.runs)
        ]
        for seal, why in gaps:
            yield Result(
                RULE.id, "unverified", RULE.level, seal.path, None, None, why, "make each sealed test run and pass", why
            )
        results = (_check_result(name, replay, facts) for name in replay.checks)
        yield from (result for result in results if not (gaps and result.verdict == "verified"))
        for spec in facts.specs:
            for standing in spec.standings:
                if (spec.path, standing.id) in replay.tasks:
                    yield from _tag_results(spec, standing, replay, facts)


RULE = Rule(
    id="E-2",
    name="replay",
    level="fail",
    meaning="Anyone who can write the repository can forge its log, so `gate` runs the required checks, "
    "the hidden ones "
    "and the claims' tags again, and one of them failed. It cannot be checked when the check cannot start.",
    mend="Mend the code, or skip the task. A new or changed check is merged first, in a change that claims nothing.",
    judge=_judge,
)
