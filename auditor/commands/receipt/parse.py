"""The data that an AI reviewer is sent, and its reply."""

import hashlib
import re
from typing import Annotated

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, ValidationError

from auditor.errors import UsageError
from auditor.model.receipt import Decision, Observation, ReviewData, ReviewReply
from auditor.read.clock import parse_time
from auditor.read.files import Unreadable, decode, parse_json

_FENCE = re.compile(r"^[ \t]*+(?:```|~~~)[^\r\n]*+", re.MULTILINE)


class _Observation(BaseModel, strict=True, allow_inf_nan=False):
    metric: str
    value: bool | int | float | str
    observed_at: Annotated[int, BeforeValidator(parse_time)] = Field(
        validation_alias=AliasChoices("observed_at", "as_of")
    )


class _Payload(BaseModel):
    points: list[_Observation] = Field(default=[], fail_fast=True)
    baseline: list[_Observation] = Field(default=[], fail_fast=True)


class _Reply(BaseModel):
    verdict: Annotated[Decision, BeforeValidator(lambda word: str(word).strip().lower())]
    checksum: str
    evidence: list[_Observation] = Field(fail_fast=True)


def _cause(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if not isinstance(error, ValidationError):
        return f"is not JSON: {error}"
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"][:3]))
    is_about_a_value = first["loc"][2:3] == ("value",)
    if not place:
        why = "it is no JSON object"
    elif is_about_a_value and first["type"] != "missing":
        why = f"{place} should be a finite number, text, true or false"
    else:
        why = f"{place}: {first['msg'].removeprefix('Value error, ')}"
    return f"does not fit the contract: {why}"


def _plain(observations: list[_Observation]) -> list[Observation]:
    return [Observation(observation.metric, observation.value, observation.observed_at) for observation in observations]


def parse_payload(data: bytes, name: str) -> ReviewData:
    try:
        content = parse_json(decode(data))
        payload = _Payload.model_validate(content)
    except (Unreadable, ValueError, RecursionError) as error:
        raise UsageError(f"the payload {name} {_cause(error)}") from error
    if not payload.points:
        raise UsageError(f'the payload {name} has no observation in "points"')
    return ReviewData(hashlib.sha256(data).hexdigest(), _plain(payload.points), _plain(payload.baseline), content)


def parse_reply(data: bytes) -> ReviewReply | str:
    """The reply, bare or in its one code fence, or why it is none."""
    try:
        text = decode(data)
        pieces = _FENCE.split(text)
        if len(pieces) > 3:
            return "the reply has more than one code fence, so it is unclear which is the answer"
        is_fenced = len(pieces) == 3
        answer = pieces[1] if is_fenced else text
        reply = _Reply.model_validate(parse_json(answer))
    except (Unreadable, ValueError, RecursionError) as error:
        return f"the reply {_cause(error)}"
    checksum = reply.checksum.strip().lower().removeprefix("sha256:")
    return ReviewReply(reply.verdict, checksum, _plain(reply.evidence))
