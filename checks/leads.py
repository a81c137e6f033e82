"""Print every lead in some projects, legacy ticks included, with the task's title and the time taken.

python checks/leads.py FOLDER...
"""

import sys
import time

from auditor.errors import UsageError
from auditor.load.leads import find_leads
from auditor.load.lookup import Lookup


def print_leads(folder: str) -> None:
    lookup = Lookup(folder)
    specs = lookup.specs()
    started = time.perf_counter()
    leads = find_leads(lookup.project, specs, with_legacy=True)
    seconds = time.perf_counter() - started

    titles = {}
    for spec in specs:
        titles |= {(spec.path, status.line): status.title for status in spec.tasks if status.ticked}
    print(f"{folder}: {len(titles)} ticks, {len(leads)} leads, {seconds:.2f} s")
    for lead in leads:
        print(f"  {lead.kind} {lead.path}:{lead.line} {lead.task} {titles[lead.path, lead.line]}")
        print(f"      {lead.message}")


def main(folders: list[str]) -> int:
    exit_code = 0
    for folder in folders:
        try:
            print_leads(folder)
        except UsageError as error:
            print(f"{folder}: {error}", file=sys.stderr)
            exit_code = 2
    return exit_code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
