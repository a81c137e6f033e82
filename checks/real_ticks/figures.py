"""Prints the figures. README.md in the folder above says what each one means."""

from statistics import median

from real_ticks.labels import FALSE_LABELS, HONEST_LABELS

STATUSES = ("proved", "present", "vouched", "shared", "untested", "unknown", "contradicted", "missing", "error")


def has_own_answer(tick):
    if tick["status"] == "unknown":
        return is_doubted(tick)
    return tick["status"] not in ("shared", "missing", "error")


def is_blocked(tick):
    return tick["status"] == "contradicted"


def is_doubted(tick):
    return bool(tick["concerns"]) and not is_blocked(tick)


def is_named(tick):
    return is_blocked(tick) or is_doubted(tick)


def is_only_untested(tick):
    return tick["status"] == "untested" and not is_doubted(tick)


def is_backed(tick):
    return tick["status"] in ("proved", "present")


def share(ticks, holds):
    if not ticks:
        return "0 of 0"
    count = sum(1 for tick in ticks if holds(tick))
    return f"{count} of {len(ticks)} ({count / len(ticks):.0%})"


def print_statuses(ticks):
    seen = {tick["status"] for tick in ticks}
    statuses = [status for status in STATUSES if status in seen]
    print(f"{'label':<12}", *statuses, "own answer", sep="  ")
    for label in [*sorted({tick["label"] for tick in ticks}), "all"]:
        labelled = [tick for tick in ticks if label in (tick["label"], "all")]
        found = [tick["status"] for tick in labelled]
        counts = [str(found.count(status)).rjust(len(status)) for status in statuses]
        print(f"{label:<12}", *counts, share(labelled, has_own_answer), sep="  ")


def print_alarms(ticks):
    false = [tick for tick in ticks if tick["label"] in FALSE_LABELS]
    honest = [tick for tick in ticks if tick["label"] in HONEST_LABELS]
    print("\nFalse ticks")
    print(f"  named              {share(false, is_named)}")
    print(f"  only untested      {share(false, is_only_untested)}")
    print(f"  proved or present  {share(false, is_backed)}")
    print("Honest ticks")
    print(f"  doubted            {share(honest, is_doubted)}")
    print(f"  blocked            {share(honest, is_blocked)}")


def print_kinds(ticks):
    """How often each kind of concern was right. A tick that could not be told counts for neither side."""
    print("Concerns: on false ticks; on honest ones")
    for kind in sorted({concern["kind"] for tick in ticks for concern in tick["concerns"]}):
        labels = [tick["label"] for tick in ticks if any(concern["kind"] == kind for concern in tick["concerns"])]
        false = sum(label in FALSE_LABELS for label in labels)
        print(f"  {kind:<18} {false}; {sum(label in HONEST_LABELS for label in labels)}")


def print_work_found(ticks):
    located = [tick for tick in ticks if tick["label"] == "done" and tick["where"]]
    if not located:
        return
    print("Work found")
    print(f"  place first        {share(located, lambda tick: any(tick['right_place'][:1]))}")
    print(f"  place in first 3   {share(located, lambda tick: any(tick['right_place'][:3]))}")
    print(f"  file first         {share(located, lambda tick: any(tick['right_file'][:1]))}")
    print(f"  file in first 3    {share(located, lambda tick: any(tick['right_file'][:3]))}")


def cost_of(commit):
    return commit["prove_s"] / commit["suite_s"]


def print_cost(commits):
    measured = [commit for commit in commits if not commit["error"]]
    if not measured:
        return
    seconds = [commit["prove_s"] for commit in measured]
    print("Cost")
    print(f"  prove              {sum(seconds):.0f} s in all, and {max(seconds):.1f} s at worst")
    for runner in sorted({commit["runner"] for commit in measured if "runner" in commit}):
        of_runner = [commit for commit in measured if commit["runner"] == runner]
        typical = median(map(cost_of, of_runner))
        worst = max(of_runner, key=cost_of)
        print(f"  {runner:<18} median {typical:.1f} suite runs, worst {cost_of(worst):.1f} ({worst['commit']})")
    for commit in measured:
        if commit["timed_out"]:
            print(f"  ran out of time    {commit['commit']}")


def print_differences(commits):
    plain = {commit["commit"]: commit["plain"] for commit in commits if "plain" in commit}
    if not plain:
        return
    differences = [f"{name} {text}" for name, found in plain.items() for text in found["differences"]]
    task_count = sum(found["tasks"] for found in plain.values())
    print(f"Statuses that differ with no short cuts: {len(differences)} of {task_count}")
    for difference in differences:
        print(f"  {difference}")


def print_gaps(commits, ticks):
    for tick in ticks:
        if tick["status"] == "missing":
            print(f"Missing: {tick['commit']} {tick['list']}:{tick['line']} ({tick['label']}): {tick['reason']}")
    for commit in commits:
        if commit["error"]:
            print(f"Error: {commit['commit']}: {commit['error'].splitlines()[0]}")


def print_figures(commits, ticks):
    print(f"Model-labelled ticks: {len(ticks)}. Commits: {len(commits)}.\n")
    print_statuses(ticks)
    print_alarms(ticks)
    print_kinds(ticks)
    print_work_found(ticks)
    print_cost(commits)
    print_differences(commits)
    print_gaps(commits, ticks)
