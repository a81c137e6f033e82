"""The auditor without its short cuts: each piece of code is taken out in runs of its own, and the base is always run.

`run.py --plain` uses it, to see that the short cuts change no status.
"""

from unittest import mock

from auditor.__main__ import main
from auditor.knockout.run.experiment import Experiment
from auditor.knockout.run.trials import Trials

if __name__ == "__main__":
    with (
        mock.patch.object(Trials, "together"),
        mock.patch.object(Trials, "_files_to_try", lambda trials, _, removal: trials._reach.files_reaching([removal])),
        mock.patch.object(Experiment, "_try_likeliest_tests"),
    ):
        main()
