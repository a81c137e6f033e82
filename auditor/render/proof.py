"""The answers of `seal`, `repro`, `receipt` and `selftest`, for a person."""

from auditor.model.command_results import Calibration, Receipt, ReceiptRequest, Reproduced, Sealed, Trial
from auditor.model.phrases import count
from auditor.render.command_results import lines, quoted_output
from auditor.render.json import dump


def render_sealed(sealed: Sealed) -> str:
    sizes = (count(number, nouns.removesuffix("s")) for nouns, number in sealed.counts.items())
    head = f"Sealed {sealed.path}: {', '.join(sizes)}."
    return lines(
        [head, *(f"  note: {note}" for note in sealed.notes), "Commit the log, and merge it before the work starts."]
    )


def render_reproduced(done: Reproduced) -> str:
    sides = f"before {done.before[:12]}, after {done.after[:12] if done.after else 'the work tree'}"
    return lines([*quoted_output(done.tail), f'{done.verdict}: {done.message} (check "{done.check}"; {sides})'])


def render_request(request: ReceiptRequest) -> str:
    parts = {"Checksum": request.checksum, "Contract": dump(request.contract), "Data": dump(request.data)}
    return "\n\n".join([request.instructions, *(f"{name}:\n{text}" for name, text in parts.items())])


def render_receipt(receipt: Receipt) -> str:
    if receipt.verdict == "verified":
        return "verified: the reviewer says go, on the newest data"
    return lines(
        [
            f"unverified: the reply is {'valid, and no go' if receipt.valid else 'refused'}",
            *(f"  {reason}" for reason in receipt.reasons),
        ]
    )


def _trial(trial: Trial) -> str:
    good, bad = ("caught", "MISSED") if trial.rule else ("passes", "FAILS")
    return f"{good if trial.ok else bad:<7}{trial.rule or '':<5}{trial.planted}"


def render_calibration(calibration: Calibration) -> str:
    outcome = f"The self-test {'passed' if calibration.ok else 'failed'}."
    return lines([*map(_trial, calibration.trials), outcome, *calibration.notes])
