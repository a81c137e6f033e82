import gc
import os
import sys
from contextlib import suppress


def main() -> None:
    gc.disable()  # a report holds no cycles, and searching it for some takes a third of a large audit
    args = sys.argv[1:]
    folder, command = (args[1:2], args[2:]) if args[:1] == ["-C"] else ([], args)
    # A hook goes round click, which exits 2 on a bad flag. Clients take that for a refusal.
    if command[:1] == ["hook"] and not {"-h", "--help"}.intersection(command):
        from auditor.hooks.main import run_hook

        with suppress(OSError):
            os.chdir(*folder or ["."])
        run_hook(command[1:])
    else:
        with suppress(KeyboardInterrupt):  # it can come while modules load, too
            from auditor.cli.main import run_command

            sys.exit(run_command())
        sys.exit(130)


if __name__ == "__main__":
    main()
