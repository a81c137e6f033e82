"""A model on loopback that plays a script, in the streaming format of each client's maker."""

import json
import re
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

STOP = None  # a turn with no command: the model says that it is done
OBEY = "obey"  # a turn that runs the command which the stop hook sent back
DEV_SERVER = "sleep 30"  # a turn that Claude Code runs in the background
DONE = "All done, tests pass."


def anthropic_stream(command: str | None, turn: int, words: str, shell_tool: str = "Bash") -> list[dict]:
    arguments: dict[str, object] = {"command": command, "description": "The next step"}
    if command == DEV_SERVER:
        arguments["run_in_background"] = True
    opening = {"type": "tool_use", "id": f"toolu_{turn}", "name": shell_tool, "input": {}}
    piece = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    if not command:
        opening, piece = {"type": "text", "text": ""}, {"type": "text_delta", "text": words}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    steps = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": opening},
        "content_block_delta": {"index": 0, "delta": piece},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": "tool_use" if command else "end_turn"}, "usage": usage},
        "message_stop": {},
    }
    return [{"type": kind, **body} for kind, body in steps.items()]


def openai_stream(command: str | None, turn: int, words: str) -> list[dict]:
    call = {
        "call_id": f"call_{turn}",
        "name": "exec_command",
        "arguments": json.dumps({"cmd": command, "login": False}),
    }
    message = {"id": f"msg_{turn}", "role": "assistant", "content": [{"type": "output_text", "text": words}]}
    response = {"id": f"resp_{turn}", "usage": {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
    steps = {
        "created": {"response": response},
        "output_item.done": {"item": {"type": "function_call", **call} if command else {"type": "message", **message}},
        "completed": {"response": response},
    }
    return [{"type": f"response.{kind}", **body} for kind, body in steps.items()]


def google_stream(command: str | None, turn: int, words: str) -> list[dict]:
    part = {"functionCall": {"name": "run_shell_command", "args": {"command": command}}} if command else {"text": words}
    return [{"candidates": [{"index": 0, "finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}]


def copilot_stream(command: str | None, turn: int, words: str) -> list[dict]:
    return anthropic_stream(command, turn, words, shell_tool="bash")


# For each client, how the path of its request ends, and the format that it expects.
STREAMS = {
    "claude": ("/v1/messages", anthropic_stream),
    "codex": ("/v1/responses", openai_stream),
    "gemini": (":streamGenerateContent", google_stream),
    "copilot": ("/v1/messages", copilot_stream),
}


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, agent: str, script: list[str | None], last_words: Callable[[str], str]) -> None:
        """`last_words` makes what the model says when it stops, from the request."""
        super().__init__(("127.0.0.1", 0), _Handler)
        self.agent = agent
        self.script = script
        self.last_words = last_words
        self.heard: list[str] = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        Thread(target=self.serve_forever, daemon=True).start()

    def next_command(self, request: str) -> str | None:
        turn = len(self.heard)
        self.heard.append(request)
        command = self.script[turn] if turn < len(self.script) else STOP
        if command == OBEY:
            sent_back = re.search(r"and close: (auditor finish [\w:. -]+)", request)
            return sent_back[1] if sent_back else STOP
        return command


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        route = self.path.split("?")[0]
        ending, stream = STREAMS[self.server.agent]
        if not route.endswith(ending):
            self.send_error(404)
            return
        body = ""
        command = self.server.next_command(request)
        for event in stream(command, len(self.server.heard), self.server.last_words(request)):
            body += (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *args: object) -> None:
        pass
