"""The auditor without its short cuts.

Each run is a fresh process, goes on past failures, and leaves out no test of its files. Code that no test catches gets
a run of every test, and no earlier proof is used. `--plain` uses this, to see that the short cuts change no status.
"""

import math
from unittest import mock

from auditor.__main__ import main
from auditor.knockout import prove
from auditor.knockout.run import copies, schedule
from auditor.knockout.run.bench import Limits
from auditor.knockout.run.loaders import Loaders
from auditor.knockout.run.stages import Stages

if __name__ == "__main__":
    with (
        mock.patch.object(copies, "can_stay_warm", return_value=False),
        mock.patch.object(schedule, "_may_be_narrowed", return_value=False),
        mock.patch.object(schedule, "_ENOUGH_FAILURES", 0),
        mock.patch.object(Stages, "likeliest_tests", return_value=[]),
        mock.patch.object(Loaders, "_loaded_for_all", return_value=None),
        mock.patch.object(prove, "Reuse", return_value=None),
        # All this can take longer than a proof is allowed.
        mock.patch.object(prove, "Limits", lambda timeout_s, progress, kept: Limits(math.inf, progress, kept)),
    ):
        main()
