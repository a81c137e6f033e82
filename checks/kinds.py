"""Count what the tasks of real lists ask for.

    python checks/kinds.py CORPUS [--sample N] [--seed S] [--kind KIND]

CORPUS is a folder that holds task lists at any depth. `--sample` prints tasks with their kind, to be read and judged.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

from auditor.knockout.model import Part, TaskText
from auditor.knockout.wording.parts import read_part
from auditor.read.details import details_of
from auditor.read.task_list import parse_list


def read_corpus(corpus: Path) -> list[tuple[str, Part]]:
    """Parents are left out, since their children are judged in their place."""
    asks = []
    for path in sorted(corpus.rglob("*.md")):
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        tasks, _ = parse_list(text, str(path))
        details = details_of(text, tasks)
        asks += [
            (task.title, read_part(TaskText(task.title, details[task.line]))) for task in tasks if not task.children
        ]
    return asks


def label(part: Part) -> str:
    return part.kind if part.is_plain else "doubt"


def main() -> None:
    parser = argparse.ArgumentParser(description="Count what the tasks of real lists ask for.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="also print N tasks")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kind", help="sample only this kind, or `doubt`")
    options = parser.parse_args()

    asks = read_corpus(options.corpus)
    if not asks:
        parser.error(f"{options.corpus} holds no task")
    for kind, count in Counter(label(part) for _, part in asks).most_common():
        print(f"{kind:9}{count:6}{count / len(asks):7.1%}")

    candidates = [(title, part) for title, part in asks if options.kind in (None, label(part))]
    size = min(options.sample, len(candidates))
    for title, part in random.Random(options.seed).sample(candidates, size):
        print(f"{label(part):9}{title[:160]}", *(f"-> {path}" for path in part.work_paths))


if __name__ == "__main__":
    main()
