"""Measures `auditor prove` on model-labelled ticks in public repositories. README.md explains the figures.

Exits 1 if a commit could not be measured.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

from real_ticks.commands import Failed
from real_ticks.figures import print_figures
from real_ticks.labels import changes_to_read, changes_to_run
from real_ticks.measure import failed_to_measure, measure


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("labels", type=Path, help="the folder with read.tsv, changes.tsv and run.tsv")
    parser.add_argument("clones", type=Path, help="the folder with a clone of each repository, as OWNER/NAME")
    parser.add_argument("--auditor", default="auditor", metavar="PATH", help="the command to measure")
    parser.add_argument("--run", action="store_true", help="install dependencies, and let prove run tests")
    parser.add_argument("--plain", action="store_true", help="with --run: prove again with no short cuts, and compare")
    parser.add_argument("--only", default="", metavar="TEXT", help="only commits with this in OWNER/NAME@COMMIT")
    parser.add_argument("--json", type=Path, metavar="FILE", help="save each tick's answer here")
    parser.add_argument(
        "--reviews", type=Path, metavar="DIR", help="write briefs here, and take the replies beside them"
    )
    options = parser.parse_args()
    if options.plain and not options.run:
        parser.error("--plain needs --run")
    return options


def chosen_changes(options):
    if options.run:
        changes = changes_to_run(options.labels)
    else:
        changes = changes_to_read(options.labels)
    changes = [change for change in changes if options.only.lower() in change.name.lower()]
    if not changes:
        sys.exit(f"No labelled commit matches {options.only!r}.")
    not_cloned = {change.repo for change in changes if not (options.clones / change.repo).is_dir()}
    if not_cloned:
        sys.exit(f"{options.clones} has no clone of {', '.join(sorted(not_cloned))}.")
    return changes


def main():
    options = parse_options()
    auditor = shutil.which(options.auditor)
    if auditor is None:
        sys.exit(f"There is no command {options.auditor}. Give its path with --auditor.")
    changes = chosen_changes(options)
    results = {"commits": [], "ticks": []}
    for number, change in enumerate(changes, start=1):
        print(f"{number}/{len(changes)} {change.name}", file=sys.stderr, flush=True)
        try:
            commit, ticks = measure(
                change, options.clones.resolve(), Path(auditor).absolute(), options.plain, options.reviews
            )
        except Failed as failure:
            print(failure, file=sys.stderr, flush=True)
            commit, ticks = failed_to_measure(change, failure)
        results["commits"].append(commit)
        results["ticks"] += ticks
        if options.json:  # after each commit, so that stopping a long run loses little
            options.json.write_text(json.dumps(results, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    print_figures(results["commits"], results["ticks"])
    return int(any(commit["error"] for commit in results["commits"]))


if __name__ == "__main__":
    sys.exit(main())
