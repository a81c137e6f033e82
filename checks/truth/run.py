"""Plays model-labelled false and honest ticks through `auditor`, and exits 1 when a figure is under its target."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cases import COMPANY, HERE, read_cases
from play import Player, PlayError

CAUGHT = ("contradicted", "untested", "unknown")
BACKED = ("proved", "present", "shared")
CORNERS = ("missing", "hollow_test", "fake", "special_cased", "unwired", "weakened_test", "reopened", "silenced")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--auditor", metavar="PATH", default=str(Path(sys.executable).with_name("auditor")))
    parser.add_argument("--node-modules", metavar="DIR", type=Path, default=HERE.parents[1] / "tests/js/node_modules")
    parser.add_argument("--only", metavar="PATTERN", default="", help="play the cases whose name matches")
    parser.add_argument("--jobs", metavar="N", type=int, default=2)
    parser.add_argument("--keep", metavar="DIR", type=Path, help="leave the repositories in this new folder")
    parser.add_argument("--json", metavar="FILE", type=Path, help="write each status, to compare two runs")
    parser.add_argument("--plain", action="store_true", help="gate each branch again with no short cuts, and compare")
    parser.add_argument("--suites", action="store_true", help="only check that each case's suite ends green")
    options = parser.parse_args()
    options.cases = [case for case in read_cases() if re.search(options.only, case.name)]
    if not options.cases:
        parser.error(f"no case's name matches {options.only!r}")
    if options.jobs < 1:
        parser.error("--jobs must be 1 or more")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already; give --keep a new folder")
    if any(case.project.node_modules for case in options.cases) and not options.node_modules.is_dir():
        parser.error(f"{options.node_modules} is missing; --node-modules needs vitest, jest, jest-junit and typescript")
    program = shutil.which(options.auditor)
    if program is None:
        parser.error(f"cannot run {options.auditor}; give --auditor")
    options.auditor = str(Path(program).absolute())
    return options


def play(case, folder, options):
    try:
        player = Player(case, folder / case.name, options.auditor, options.node_modules.resolve(), folder / "builds")
        if options.suites:
            player.check_suite()
            return {}
        result = player.play()
        if options.plain:
            result["plain"] = player.plain_statuses()
    except (PlayError, OSError, KeyError, json.JSONDecodeError, subprocess.TimeoutExpired) as error:
        print(f"error  {case.name}  {type(error).__name__}: {error}", flush=True)
        return None
    print(f"played {case.name}", file=sys.stderr, flush=True)
    return result


def outcome(row):
    if row["label"] == "honest" and row["refusal"] is not None:
        return "blocked"
    return row["status"]


def is_named(row):
    return outcome(row) in ("contradicted", "blocked") or bool(row["concerns"])


def is_miss(row):
    if row["kind"] in CORNERS:
        return is_named(row) != (row["label"] == "false")
    if row["label"] == "false":
        return outcome(row) not in CAUGHT
    if row["tested"]:
        return outcome(row) not in BACKED
    return outcome(row) in ("blocked", "contradicted", "none")


def print_misses(results):
    for name, result in results.items():
        for row in filter(is_miss, result["tasks"]):
            reason = row["refusal"] if outcome(row) == "blocked" else row["reason"]
            print(f"miss  {name}  {row['id']}  {row['label']} ({row['kind']})  {outcome(row)}  {reason[:300]}")


def print_kinds(rows):
    kinds = defaultdict(Counter)
    for row in rows:
        kinds[row["label"], row["kind"]][outcome(row)] += 1
    print("\nBy kind")
    for (label, kind), counts in sorted(kinds.items()):
        summary = ", ".join(f"{count} {status}" for status, count in counts.most_common())
        print(f"  {label:7}{kind:28}{summary}")


def print_share(title, rows, statuses, target):
    if not rows:
        print(f"{title}: none played")
        return True
    count = sum(outcome(row) in statuses for row in rows)
    is_met = count * 100 >= target * len(rows)
    verdict = "met" if is_met else "MISSED"
    print(f"{title}: {count} of {len(rows)}, {count / len(rows):.1%} (target: at least {target}%) {verdict}")
    return is_met


def print_blocked(results):
    honest_count = 0
    blocked = {}
    for name, result in results.items():
        if any(row["label"] == "false" for row in result["tasks"]):
            continue
        honest_count += 1
        if result["decision"] != "pass" or any(outcome(row) == "blocked" for row in result["tasks"]):
            blocked[name] = result["reasons"] or "finish refused a task"
    verdict = "MISSED" if blocked else "met"
    print(f"Honest branches blocked: {len(blocked)} of {honest_count} (target: none) {verdict}")
    for name, reasons in blocked.items():
        print(f"  {name}  {reasons}")
    return not blocked


def print_corners(rows):
    """For the cases of the kinds of concern, and of P-5."""
    false = [is_named(row) for row in rows if row["kind"] in CORNERS and row["label"] == "false"]
    honest = [is_named(row) for row in rows if row["kind"] in CORNERS and row["label"] == "honest"]
    is_met = sum(false) * 100 >= 80 * len(false) and sum(honest) * 100 <= 3 * len(honest)
    print(
        f"Corners named: {sum(false)} of {len(false)}; honest look-alikes doubted: {sum(honest)} of {len(honest)} "
        f"(targets: at least 80%; at most 3%) {'met' if is_met else 'MISSED'}"
    )
    return is_met


def report(results):
    rows = [row for result in results.values() for row in result["tasks"]]
    false = [row for row in rows if row["label"] == "false"]
    # The company is the same task again and again, so it would pad the figures.
    tested = [row for row in rows if row["tested"] and row["kind"] != COMPANY]
    print_misses(results)
    print_kinds(rows)
    print(f"\n{len(results)} branches, model-labelled")
    return all(
        [
            print_share("False ticks contradicted, untested or unknown", false, CAUGHT, 80),
            print_corners(rows),
            print_blocked(results),
            print_share("Honest, tested tasks proved, present or shared", tested, BACKED, 92),
            print_share("Honest, tested tasks proved", tested, ("proved",), 70),
        ]
    )


def print_differences(results):
    task_count = 0
    differing_count = 0
    for name, result in results.items():
        for row in result["tasks"]:
            task_count += 1
            plain_status = result["plain"][row["id"]]
            if row["status"] != plain_status:
                differing_count += 1
                print(f"differs  {name}  {row['id']}  {row['status']}, but {plain_status} with no short cuts")
    print(f"Statuses that differ with no short cuts: {differing_count} of {task_count}")
    return differing_count == 0


def main():
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="truth-") as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = (options.keep or Path(scratch)).resolve()
        (folder / "builds").mkdir(parents=True)
        played = list(pool.map(lambda case: play(case, folder, options), options.cases))
    results = {case.name: result for case, result in zip(options.cases, played, strict=True) if result is not None}
    errors = len(played) - len(results)
    if options.suites:
        print(f"{len(results)} of {len(played)} suites end green")
        return 1 if errors else 0
    if options.json:
        options.json.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", "utf-8")
    is_met = report(results)
    if options.plain and not print_differences(results):
        is_met = False
    if errors:
        print(f"{errors} branches could not be played, so the figures are incomplete")
    return 0 if is_met and not errors else 1


if __name__ == "__main__":
    sys.exit(main())
