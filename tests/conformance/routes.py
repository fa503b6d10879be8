"""The ways to reach an operation, behind one shape: `tools()` and `call(name, arguments)`."""

import json
import sys
from contextlib import contextmanager

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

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


@contextmanager
def over_mcp(root, revision, *flags, environment, **options):
    server = StdioServerParameters(command=SERVE[0], args=[*SERVE[1:], str(root), *flags], env=environment)
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, mode=REVISIONS[revision], **options)) as client,
    ):
        assert client.protocol_version == revision
        yield Mcp(root, portal, client)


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
