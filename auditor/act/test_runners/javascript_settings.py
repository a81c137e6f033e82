"""What decides which JavaScript tests run."""

import re

_IN_PACKAGE = re.compile(r'"(?:pre|post)?test[^"]*"\s*:.*|"(?:jest|mocha)"\s*:\s*\{(?s:.*?)(?:\n {0,4}\}|\Z)')


def deciding_part(name: str, text: str) -> str:
    if name == "package.json":
        return "\n".join(part.rstrip("\r ,") for part in _IN_PACKAGE.findall(text))
    return text if "test" in name or "test" in text or not name.startswith("vite.") else ""
