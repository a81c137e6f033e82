import http.client
import threading
import time
import urllib.request
from collections.abc import Callable
from urllib.parse import quote, urlsplit

from auditor.commands.health.command_probe import ProbeAnswer

UNUSABLE_URL: ProbeAnswer = ("degraded", "its URL is unusable: it should be like http://host:port/path")


def is_usable(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_local(url: str) -> bool:
    """A proxy cannot reach this machine's own servers."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def answer_for(status: int) -> ProbeAnswer:
    if status in (401, 403, 407):
        return "unavailable", f"HTTP {status}: it wants a login"
    if 300 <= status < 400:  # the page that it leads to, often a login form, would say nothing about this one
        return "failing", f"HTTP {status}: redirects are not followed"
    if 200 <= status < 300:
        return "ready", f"HTTP {status}"
    return "failing", f"HTTP {status}"


def _get(url: str, timeout_s: float) -> ProbeAnswer:
    opener = urllib.request.OpenerDirector()
    if not is_local(url):
        opener.add_handler(urllib.request.ProxyHandler())
    if url.lower().startswith("https"):
        opener.add_handler(urllib.request.HTTPSHandler())
    else:
        opener.add_handler(urllib.request.HTTPHandler())
    try:
        with opener.open(quote(url, safe="%/:?#[]@!$&'()*+,;="), timeout=timeout_s) as response:
            return answer_for(response.status)
    except (http.client.InvalidURL, ValueError):
        return UNUSABLE_URL
    except OSError as error:
        cause = getattr(error, "reason", error)
        why = getattr(cause, "strerror", None) or type(cause).__name__
        return "unavailable", f"unreachable: {why}"
    except http.client.HTTPException:
        return "failing", "its answer is not HTTP"


def probe_url(url: str, timeout_s: float, tick: Callable[[], None]) -> ProbeAnswer:
    if not is_usable(url) or urlsplit(url).username:
        return UNUSABLE_URL
    # A socket's timeout covers neither a name lookup nor a server that drips, so the whole request gets one.
    answers: list[ProbeAnswer] = []
    request = threading.Thread(target=lambda: answers.append(_get(url, timeout_s + 1)), daemon=True)
    request.start()
    deadline = time.monotonic() + timeout_s
    while request.is_alive() and time.monotonic() < deadline:
        tick()
        request.join(0.05)
    if not answers:
        raise TimeoutError
    return answers[0]
