"""The ways to reach an operation, behind one shape: `tools()` and `call(name, arguments)`."""

import json
import os
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx2
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from syllaba import Caller, Course, definitions
from tests.builders import files_of, syllaba

SERVE = [sys.executable, "-m", "syllaba_cli", "mcp"]
REVISIONS = {"2025-11-25": "legacy", "2026-07-28": "2026-07-28"}
AUTHOR = "agent:writer"


class Api:
    def __init__(self, root):
        self.root = root

    def tools(self):
        return [(d.name, d.description, d.input_schema, d.read_only) for d in definitions(Caller(AUTHOR))]

    def call(self, name, arguments):
        with Course.open(self.root) as course:
            return course.call(name, arguments, Caller(AUTHOR))


class Command:
    def __init__(self, root):
        self.root = root

    def run(self, *arguments):
        done = syllaba(*arguments, cwd=self.root, author=AUTHOR)
        assert "Traceback" not in done.stderr
        return done

    def tools(self):
        listed = json.loads(self.run("tools", "list", "--json").stdout)["tools"]
        return [(d["name"], d["description"], d["input_schema"], d["read_only"]) for d in listed]

    def call(self, name, arguments):
        done = self.run("tools", "call", name, "--args", json.dumps(arguments))
        answer = json.loads(done.stdout)
        assert done.returncode == (0 if answer["ok"] else 1)
        return answer


class Mcp:
    def __init__(self, root, portal, client):
        self.root, self.portal, self.client = root, portal, client

    def tools(self):
        listed = self.portal.call(self.client.list_tools).tools
        return [(t.name, t.description, t.input_schema, t.annotations.read_only_hint) for t in listed]

    def call(self, name, arguments):
        result = self.portal.call(self.client.call_tool, name, arguments)
        [text] = result.content
        assert json.loads(text.text) == result.structured_content
        assert result.is_error == (not result.structured_content["ok"])
        return result.structured_content


def _environment(own):
    return {name: value for name, value in os.environ.items() if not name.startswith("SYLLABA_")} | own


@contextmanager
def _blocking(root, revision, connecting):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connecting) as client:
        assert client.protocol_version == revision
        yield Mcp(root, portal, client)


def over_mcp(root, revision, *flags, environment, **options):
    """A server on stdio. Without `root`, it serves the library."""
    words = [*SERVE[1:], *([str(root)] if root else []), *flags]
    server = StdioServerParameters(command=SERVE[0], args=words, env=_environment(environment))
    return _blocking(root, revision, Client(server, mode=REVISIONS[revision], **options))


@contextmanager
def http_server(*words, **environment):
    """`syllaba mcp --http`: its address, and the line that follows it."""
    command = [*SERVE, *map(str, words), "--http", "0"]
    with subprocess.Popen(
        command, env=_environment(environment), stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().split()[-1], server.stdout.readline().strip()
        finally:
            server.terminate()


@asynccontextmanager
async def connected(url, token, mode, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode, **options) as client,
    ):
        yield client


@contextmanager
def over_http(root, revision, *, environment):
    with (
        http_server(root, **environment) as (url, header),
        _blocking(root, revision, connected(url, header.split()[-1], REVISIONS[revision])) as route,
    ):
        yield route


class EveryRoute:
    """Makes each call by every route, each on its own copy of a course, and insists that they agree."""

    def __init__(self, routes):
        self.routes = routes

    def _agreed(self, ask):
        results = {name: ask(route) for name, route in self.routes.items()}
        assert results == dict.fromkeys(results, results["api"])
        return results["api"]

    def tools(self):
        return self._agreed(lambda route: route.tools())

    def files(self):
        return self._agreed(lambda route: files_of(route.root))

    def call(self, tool, **arguments):
        answer = self._agreed(lambda route: _timeless(route.call(f"syllaba_{tool}", arguments)))
        self.files()
        return answer

    def save(self, path, content):
        """As an editor does."""
        for route in self.routes.values():
            draft = route.root / ".saving"
            draft.write_bytes(content)
            draft.replace(route.root / path)


def _timeless(value):
    if isinstance(value, dict):
        return {name: "a time" if name == "at" else _timeless(each) for name, each in value.items()}
    return [_timeless(each) for each in value] if isinstance(value, list) else value
