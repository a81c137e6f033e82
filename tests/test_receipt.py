import hashlib
import json

import pytest
from sample import NOW
from test_schemas import validate

from auditor.commands.receipt import verify_receipt
from auditor.model.limits import PAYLOAD_BYTES

T = NOW // 1000


def point(value, at):
    return {"metric": "error_rate", "value": value, "observed_at": at}


PAYLOAD = json.dumps({"points": [point(1.8, T), point(0.2, T - 60)], "baseline": [point(0.2, T - 40_000)]})
CHECKSUM = hashlib.sha256(PAYLOAD.encode()).hexdigest()


def reply(*evidence, **more):
    return json.dumps({"verdict": "go", "checksum": CHECKSUM, "evidence": evidence, **more})


GOOD = reply(point(1.8, T))


def verify(folder, text, now=NOW):
    return verify_receipt(folder.write("payload.json", PAYLOAD), folder.write("reply.txt", text), now=now)


@pytest.mark.parametrize(
    "text",
    [
        GOOD,
        f"\ufeffHere it is:\r\n```json\r\n{GOOD}\r\n```\r\n",
        reply({"metric": "error_rate", "value": 1.80, "as_of": "2026-01-01T08:00:00+08:00"}, verdict="GO"),
    ],
)
def test_a_go_on_the_newest_data(folder, text):
    assert verify(folder, text, now=NOW + 300_000).verdict == "verified"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (reply(point(0.2, T - 40_000)), "that is the baseline"),
        (reply(point(0.2, T - 60)), "an older point; the newest point is 1.8"),
        (reply(point("1.8", T)), "only one of the two is in quotes"),
        (reply(point(None, T)), "evidence.0.value should be a finite number"),
        (reply(point(0.2, T - 1)), "no point has that time"),
        (reply(point(1.8, T), point(0.2, T)), f"citation 2 (error_rate = 0.2 at {T}): the value differs"),
        (reply({**point(1, T), "metric": "mood"}), "no such metric"),
        (reply(), "evidence is empty"),
        (reply(point(1.8, T), checksum="0" * 64), "checksum is not"),
        (reply(point(1.8, T), verdict="no_go"), "the reviewer says no_go"),
        (reply(point(1.8, T), verdict="ship it"), "verdict"),
        (reply(point(1.8, "2026-01-01T00:00:00")), "no time zone"),
        (GOOD.replace("{", '{"verdict": "no_go", ', 1), "repeated"),
        (f"```\n{GOOD}\n```\n```\n{{}}\n```", "more than one"),
        ("Looks good to me!", "not JSON"),
        ("[" * 100_000, "not JSON"),
        (GOOD.encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_says_what_failed_and_why(folder, text, why):
    receipt = verify(folder, text)
    assert receipt.verdict == "unverified"
    assert len(receipt.reasons) == 1
    assert why in receipt.reasons[0]


@pytest.mark.parametrize(("age_s", "why"), [(301, "301 s old"), (-1, "future")])
def test_the_newest_point_must_be_recent(folder, age_s, why):
    assert why in verify(folder, GOOD, now=NOW + age_s * 1000).reasons[0]


def test_from_the_request_to_a_closed_task(folder):
    folder.tasks("- [ ] T1 Roll out (receipt)")
    verify(folder, GOOD)
    assert CHECKSUM in folder.cli("receipt", "request", "payload.json").stdout
    args = ["receipt", "verify", "payload.json", "reply.txt", "--task", "T1", "--now", T + 301]
    assert folder.cli(*args).returncode == 1
    assert "(receipt) needs" in folder.refusal("T1")
    assert folder.cli(*args, "--max-age", 600).returncode == 0
    assert folder.finish("T1").ok
    assert folder.findings() == []
    validate("log", folder.entries("receipt")[0])


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ('{"points": []}', "no observation"),
        (json.dumps({"points": [point(float("nan"), T)]}), "points.0.value"),
        ("[]", "no JSON object"),
        (" " * (PAYLOAD_BYTES + 1), "16 MiB"),
    ],
    ids=range(4),
)
def test_a_bad_payload_is_exit_2(folder, payload, cause):
    folder.write("payload.json", payload)
    done = folder.cli("receipt", "request", "payload.json")
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_closure_notes_an_old_receipt(folder):
    folder.configure(tests="pass")
    folder.tasks("- [ ] T1 Ship (receipt)")
    files = folder.write("payload.json", PAYLOAD), folder.write("reply.txt", GOOD)
    folder.cli("receipt", "verify", *files, "--task", "T1", "--now", NOW)
    assert folder.finish("T1", now=NOW + 3 * 86_400_000).tasks[0].notes == ["its receipt was given 3 days ago"]
