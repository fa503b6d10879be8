"""The MCP server that an agent starts if it takes no HTTP. It only passes bytes to the host and back.

So the host sees every call, and the agent's view of the course can be read-only.
"""

import os
import socket
import sys
import threading
from contextlib import suppress

PORT, TOKEN = "SYLLABA_RELAY_PORT", "SYLLABA_RELAY_TOKEN"
_CHUNK = 1 << 16


def relay() -> None:
    host = socket.create_connection(("127.0.0.1", int(os.environ[PORT])))
    host.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host.sendall(os.environ[TOKEN].encode() + b"\n")
    threading.Thread(target=_send, args=(host,), daemon=True).start()
    while chunk := host.recv(_CHUNK):
        sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()


def _send(host: socket.socket) -> None:
    with suppress(OSError):
        while chunk := os.read(sys.stdin.fileno(), _CHUNK):
            host.sendall(chunk)
        host.shutdown(socket.SHUT_WR)


if __name__ == "__main__":
    try:
        relay()
    except OSError as error:
        sys.exit(f"The chat's host cannot be reached: {error.strerror}.")
