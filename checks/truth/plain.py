"""The auditor without its short cuts: no run leaves out any test of its files.

`run.py --plain` uses it, to see that the short cuts change no status.
"""

from unittest import mock

from auditor.__main__ import main
from auditor.knockout.run import schedule
from auditor.knockout.run.loop import Loop

if __name__ == "__main__":
    with (
        mock.patch.object(schedule, "_may_be_narrowed", return_value=False),
        mock.patch.object(Loop, "_try_likeliest_tests"),
    ):
        main()
