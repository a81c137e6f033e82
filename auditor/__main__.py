import gc
import sys
from contextlib import suppress


def main() -> None:
    gc.disable()  # a report holds no cycles, and searching it for some takes a third of a large audit
    args = sys.argv[1:]
    folder = None
    if len(args) >= 2 and args[0] == "-C":
        folder = args[1]
        args = args[2:]
    wants_help = "-h" in args or "--help" in args
    # A hook goes round click, which exits 2 on a bad flag. Clients take that for a refusal.
    if args[:1] == ["hook"] and not wants_help:
        from auditor.hooks.main import run_hook

        run_hook(args[1:], folder)
    else:
        with suppress(KeyboardInterrupt):  # it can come while modules load, too
            from auditor.cli.main import run_command

            sys.exit(run_command())
        sys.exit(130)


if __name__ == "__main__":
    main()
