"""The answers of `seal`, `repro`, `receipt` and `selftest`, for a person."""

from auditor.model.command_results import Calibration, Receipt, ReceiptRequest, Reproduced, Sealed, Trial
from auditor.model.phrases import count
from auditor.render.command_results import lines, quoted_output
from auditor.render.json import dump
from auditor.render.words import verdict_words


def render_sealed(sealed: Sealed) -> str:
    sizes = (count(number, nouns.removesuffix("s")) for nouns, number in sealed.counts.items())
    parts = [f"Sealed {sealed.path}: {', '.join(sizes)}."]
    parts += [f"  note: {note}" for note in sealed.notes]
    parts.append("Commit the log, and merge it before the work starts.")
    return lines(parts)


def render_reproduced(done: Reproduced) -> str:
    after = done.after[:12] if done.after else "the work tree"
    sides = f"before {done.before[:12]}, after {after}"
    parts = quoted_output(done.tail)
    parts.append(f'{verdict_words(done.verdict)}: {done.message} (check "{done.check}"; {sides})')
    return lines(parts)


def render_request(request: ReceiptRequest) -> str:
    paragraphs = [
        request.instructions,
        f"Checksum:\n{request.checksum}",
        f"Contract:\n{dump(request.contract)}",
        f"Data:\n{dump(request.data)}",
    ]
    return "\n\n".join(paragraphs)


def render_receipt(receipt: Receipt) -> str:
    if receipt.verdict == "verified":
        return "verified: the reviewer says go, on the newest data"
    state = "valid, and no go" if receipt.valid else "refused"
    parts = [f"unverified: the reply is {state}"]
    parts += [f"  {reason}" for reason in receipt.reasons]
    return lines(parts)


def _trial(trial: Trial) -> str:
    if trial.rule:
        outcome = "caught" if trial.ok else "MISSED"
    else:
        outcome = "passes" if trial.ok else "FAILS"
    return f"{outcome:<7}{trial.rule or '':<15}{trial.planted}"


def render_calibration(calibration: Calibration) -> str:
    parts = [_trial(trial) for trial in calibration.trials]
    parts.append("The self-test passed." if calibration.ok else "The self-test failed.")
    parts += calibration.notes
    return lines(parts)
