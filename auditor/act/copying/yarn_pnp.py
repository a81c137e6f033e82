"""Yarn's Plug'n'Play spells the way to its shared cache from the project. From a copy, the way is another."""

import os
import re
from pathlib import Path

MAP_NAMES = (".pnp.cjs", ".pnp.data.json")

_LOCATION = re.compile(rb'(?<="packageLocation": ")[^"]+')
# A package with peers has a made-up path: a folder, how many levels to go up from it, and the way on from there.
_VIRTUAL = re.compile(r"(?P<folder>.*)/__virtual__/(?P<hash>[^/]+)/(?P<levels>\d+)/(?P<rest>.*)")


def _way_from_copy(way: str, original: Path, copied: Path, top: Path) -> str:
    """What lies inside the project is in the copy too, and keeps its way."""
    target = Path(os.path.normpath(original / way))
    return way if target.is_relative_to(top) else f"{os.path.relpath(target, copied)}/"


def _location_from_copy(location: str, original: Path, copied: Path, top: Path) -> str:
    virtual = _VIRTUAL.fullmatch(location)
    if virtual is None:
        return _way_from_copy(location, original, copied, top)
    folder = virtual["folder"]
    way = _way_from_copy("../" * int(virtual["levels"]) + virtual["rest"], original / folder, copied / folder, top)
    rest = re.sub(r"^(?:\.\./)+", "", way)
    return f"{folder}/__virtual__/{virtual['hash']}/{(len(way) - len(rest)) // len('../')}/{rest}"


def map_for_copy(text: bytes, original: Path, copied: Path, top: Path) -> bytes:
    """`original` and `copied` are the folders that hold the map."""

    def moved(location: re.Match[bytes]) -> bytes:
        return os.fsencode(_location_from_copy(os.fsdecode(location[0]), original, copied, top))

    return _LOCATION.sub(moved, text)
