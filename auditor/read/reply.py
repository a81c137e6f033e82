"""A reviewer's reply, to `receipt` or to a brief: one JSON object that repeats the checksum of what was sent."""

import re
from typing import Annotated, TypeVar

from pydantic import AfterValidator, BaseModel, ValidationError

from auditor.read.files import Unreadable, decode, parse_json

_FENCE = re.compile(r"^[ \t]*+(?:```|~~~)[^\r\n]*+", re.MULTILINE)

Checksum = Annotated[str, AfterValidator(lambda text: text.strip().lower().removeprefix("sha256:"))]
_Shape = TypeVar("_Shape", bound=BaseModel)


def _misfit(error: ValidationError) -> str:
    first = error.errors()[0]
    if not first["loc"]:
        return "it is no JSON object"
    if first["loc"][2:3] == ("value",) and first["type"] != "missing":
        return f"{'.'.join(map(str, first['loc'][:3]))} should be a finite number, text, true or false"
    place = ".".join(map(str, first["loc"]))
    if first["type"] == "model_type":
        return f"{place} should be an object"
    return f"{place}: {first['msg'].removeprefix('Value error, ')}"


def parse_as(shape: type[_Shape], text: str) -> _Shape:
    """Raises Unreadable."""
    try:
        return shape.model_validate(parse_json(text))
    except ValidationError as error:
        raise Unreadable(f"does not fit the contract: {_misfit(error)}") from error
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"is not JSON: {error}") from error


def parse_reply_as(shape: type[_Shape], data: bytes, answer_holds: str = "") -> _Shape:
    """The reply is bare, or in a code fence. Fences that lack `answer_holds` are only prose. Raises Unreadable."""
    text = decode(data)
    fenced = _FENCE.split(text)[1::2]
    answers = [block for block in fenced if answer_holds in block]
    if len(answers) > 1:
        raise Unreadable("has more than one code fence that could be the answer")
    return parse_as(shape, answers[0] if answers else text)
