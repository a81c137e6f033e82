"""Asks the auditor about one commit, and joins its answers to the labels."""

import json
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from real_ticks.checkouts import checkout_of, install_once, restore, runner_of
from real_ticks.commands import SHOWN_OUTPUT_CHARACTERS, Failed, run, run_offline
from real_ticks.places import is_right_file, is_right_place

PLAIN_AUDITOR = [sys.executable, Path(__file__).resolve().parents[1] / "truth/plain.py"]
# Exit 1 only says that a task would block, or that a test fails.
ANSWERED = (0, 1)
# A real suite can hang. `timeout` then exits 124, which makes its commit an error.
SUITE_LIMIT = ["timeout", "--kill-after=10", "600"]
SUITE_COMMANDS = {
    # Without that flag, one test file that does not load would stop pytest before any test.
    "pytest": [".venv/bin/python", "-m", "pytest", "-q", "--continue-on-collection-errors", "--junitxml={junit}"],
    "vitest": ["node_modules/.bin/vitest", "run", "--reporter=junit", "--outputFile={junit}"],
}


def prove_by_reading(prove, checkout):
    if "--no-run" in run([*prove, "--help"], checkout).stdout:
        return run([*prove, "--no-run"], checkout, good_exits=ANSWERED)
    # An older release lacks the flag. A config with no checks leaves it nothing to start.
    config = checkout / "auditor.toml"
    config.write_text('prove = "on"\n', encoding="utf-8")
    try:
        return run(prove, checkout, good_exits=ANSWERED)
    finally:
        config.unlink()


def time_suite(checkout, runner):
    """A suite that cannot start also ends quickly with exit 1, so its report must show a test that passed."""
    with tempfile.TemporaryDirectory() as scratch:
        junit = Path(scratch, "junit.xml")
        argv = [word.format(junit=junit) for word in SUITE_COMMANDS[runner]]
        ran = run_offline([*SUITE_LIMIT, *argv], checkout, ANSWERED)
        cases = ElementTree.parse(junit).findall(".//testcase") if junit.exists() else []
    passed = [case for case in cases if not {"failure", "error", "skipped"} & {child.tag for child in case}]
    if not passed:
        raise Failed(f"No test passed in {checkout}:\n{(ran.stdout + ran.stderr)[-SHOWN_OUTPUT_CHARACTERS:]}")
    return {"runner": runner, "suite_s": round(ran.seconds, 2), "tests": len(cases), "tests_passed": len(passed)}


def report_of(proved):
    try:
        return json.loads(proved.stdout)
    except ValueError:  # a crash exits 1 too
        raise Failed(f"prove printed no report:\n{proved.stderr[-SHOWN_OUTPUT_CHARACTERS:]}") from None


def backing_of(tick, report):
    for spec in report["specs"]:
        for task in spec["tasks"]:
            if spec["path"] == tick["list"] and task["line"] == int(tick["line"]):
                not_examined = {"status": "missing", "reason": "the report lists it, and did not examine it"}
                return task["title"], task["backing"] or not_examined
    return None, {"status": "missing", "reason": "the report has no task on that line"}


def row_of(change, tick, title, backing):
    return {
        "commit": change.name,
        "list": tick["list"],
        "line": int(tick["line"]),
        "title": title,
        "label": tick["label"],
        "label_reason": tick["reason"],
        "where": tick.get("where", ""),
        "status": backing["status"],
        "reason": backing["reason"],
        "concerns": backing.get("concerns", []),
        "code": backing.get("code", []),
        "untested": backing.get("untested", []),
        "tests": backing.get("tests", []),
        # For each place in `code`, whether it agrees with `where`.
        "right_file": [],
        "right_place": [],
    }


def statuses_in(report):
    return {
        f"{spec['path']}:{task['line']}": task["backing"]["status"]
        for spec in report["specs"]
        for task in spec["tasks"]
        if task["backing"]
    }


def beside_the_plain_path(report, arguments, checkout):
    """Proves the commit again with no short cuts, and compares every task, labelled or not."""
    proved = run_offline([*PLAIN_AUDITOR, *arguments], checkout, ANSWERED)
    quick, plain = statuses_in(report), statuses_in(report_of(proved))
    return {
        "prove_s": round(proved.seconds, 2),
        "tasks": len(quick),
        "differences": [
            f"{task}: {quick.get(task)}, but {plain.get(task)} with no short cuts"
            for task in quick | plain
            if quick.get(task) != plain.get(task)
        ],
    }


def brief_and_review(change, checkout, auditor, reviews):
    """Writes NAME.md for a reader. Once it has answered in NAME.json, gives the flag that takes that reply."""
    name = reviews / checkout.name
    brief = run([auditor, "prove", "--no-run", "--base", change.base, "--format", "brief"], checkout, None, ANSWERED)
    Path(f"{name}.md").write_text(brief.stdout, encoding="utf-8")
    return ["--review", f"{name}.json"] if Path(f"{name}.json").exists() else []


def measure(change, clones, auditor, with_plain, reviews):
    """What the commit cost, and a row for each of its labelled ticks."""
    checkout = checkout_of(change, clones)
    prove = [auditor, "prove", "--base", change.base, "--format", "json"]
    commit = {"commit": change.name, "base": change.base, "error": None}
    if reviews:
        prove += brief_and_review(change, checkout, auditor, reviews.resolve())
    if change.install is None:
        proved = prove_by_reading(prove, checkout)
    else:
        install_once(checkout, change.install)
        restore(checkout, change.commit)
        commit |= time_suite(checkout, runner_of(change.install))
        restore(checkout, change.commit)
        proved = run_offline(prove, checkout, ANSWERED)
    report = report_of(proved)
    commit["prove_s"] = round(proved.seconds, 2)
    commit["timed_out"] = report["proving"]["timed_out"]
    commit["review"] = report["proving"].get("review")
    commit["notes"] = report["notes"]
    if with_plain:
        commit["plain"] = beside_the_plain_path(report, prove[1:], checkout)
    rows = [row_of(change, tick, *backing_of(tick, report)) for tick in change.ticks]
    for row in rows:
        if row["where"]:
            row["right_file"] = [is_right_file(place, row["where"]) for place in row["code"]]
            row["right_place"] = [is_right_place(place, row["where"], checkout) for place in row["code"]]
    return commit, rows


def failed_to_measure(change, failure):
    """Its ticks stay in every total, so that a crash cannot improve a figure by hiding hard cases."""
    commit = {"commit": change.name, "base": change.base, "error": str(failure)}
    backing = {"status": "error", "reason": "its commit could not be measured"}
    return commit, [row_of(change, tick, None, backing) for tick in change.ticks]
