"""A `git.exe` for Wine, since conda-forge has no git for Windows. It hands each call to this machine's git.

Wine can start a Linux program, but cannot wait for it or read its output. So the two talk over loopback.
"""

import json
import os
import socket
import subprocess
import sys


def _send(connection: socket.socket, *values: object) -> None:
    connection.sendall(json.dumps(values).encode() + b"\n")


def _receive(connection: socket.socket) -> list:
    with connection.makefile("rb") as stream:
        return json.loads(stream.readline())


def _on_linux(word: str) -> str:
    return word[2:].replace("\\", "/") if word.upper().startswith("Z:") else word


def serve(server: socket.socket) -> None:
    while True:
        connection, _ = server.accept()
        with connection:
            folder, args, env, stdin = _receive(connection)
            # These are the defaults of Git for Windows.
            argv = ["git", "-c", "core.autocrlf=true", "-c", "core.filemode=false", *map(_on_linux, args)]
            options = {"cwd": _on_linux(folder), "env": os.environ | env, "input": bytes.fromhex(stdin)}
            done = subprocess.run(argv, capture_output=True, check=False, **options)
            _send(connection, done.returncode, done.stdout.hex(), done.stderr.hex())


def main() -> int:
    env = {name: value for name, value in os.environ.items() if name.startswith(("GIT_", "LC_"))}
    with socket.create_connection(("127.0.0.1", int(os.environ["RELAY_PORT"]))) as connection:
        _send(connection, os.getcwd(), sys.argv[2:], env, sys.stdin.buffer.read().hex())
        code, stdout, stderr = _receive(connection)
    sys.stdout.buffer.write(bytes.fromhex(stdout))
    sys.stderr.buffer.write(bytes.fromhex(stderr))
    return code


if __name__ == "__main__":
    sys.exit(main())
