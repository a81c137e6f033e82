"""Makes every signal that would end the auditor clean up as Ctrl-C does: checks are stopped, and copies go."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_NAMES = "HUP INT QUIT TERM ABRT USR1 USR2 ALRM VTALRM PROF XCPU POLL PWR STKFLT"
_ENDING = [getattr(signal, f"SIG{name}") for name in _NAMES.split() if hasattr(signal, f"SIG{name}")]
if sys.platform == "linux":
    _ENDING += range(signal.SIGRTMIN, signal.SIGRTMAX + 1)
_AGAIN_S = 0.01


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that comes while a finalizer runs, and the command would go on."""
    if lost.exc_type is KeyboardInterrupt:
        signal.setitimer(signal.ITIMER_REAL, _AGAIN_S)
    else:
        sys.__unraisablehook__(lost)


def interrupt_on_signals() -> None:
    for number in _ENDING:
        if number == signal.SIGTERM or signal.getsignal(number) == signal.SIG_DFL:  # nohup ignores SIGHUP on purpose
            signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _interrupt_again


@contextmanager
def signals_held() -> Iterator[None]:
    """So that a second signal cannot cut a clean-up short."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, _ENDING)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
