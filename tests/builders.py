"""Compact builders: a small course on disk, and people and agents who work on it."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from syllaba import Caller, Course

FIXTURES = Path(__file__).parent.parent / "fixtures"


def text(id, words="Some words."):
    return {"id": id, "type": "text", "text": words}


def screen(id, *blocks, title="A screen"):
    return {"type": "screen", "id": id, "title": title, "blocks": list(blocks)}


def files_of(root):
    """Every file of a course outside `.syllaba`, with its bytes."""
    found = {path.relative_to(root).as_posix(): path for path in Path(root).rglob("*") if path.is_file()}
    return {
        name: path.read_bytes() for name, path in found.items() if not name.startswith((".syllaba/", ".git/"))
    }


def syllaba(*words, cwd, author="human:author", input=None, **environment):
    """Run the real command."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("SYLLABA_")}
    return subprocess.run(
        [sys.executable, "-m", "syllaba_cli", *map(str, words)],
        cwd=cwd,
        env=own | ({"SYLLABA_AUTHOR": author} if author else {}) | environment,
        input=input or "",
        capture_output=True,
        encoding="utf-8",
        timeout=120,
    )


class Author:
    """Calls operations as one caller. A rejection raises."""

    def __init__(self, engine, author, **limits):
        self.engine = engine
        self.caller = Caller(author, **limits)
        self.batch = None

    def run(self, tool, **arguments):
        return self.engine.run(f"syllaba_{tool}", arguments, self.caller)

    def add(self, parent, element, **place):
        return self.run("add", parent=parent, element=element, **place)

    def update(self, id, /, **values):
        return self.run("update", id=id, set=values)

    def move(self, id, **place):
        return self.run("move", id=id, **place)

    def remove(self, id):
        return self.run("remove", id=id)

    def rename(self, id, to):
        return self.run("rename", id=id, to=to)

    def write(self, path, text):
        return self.run("write_file", path=path, text=text)

    def undo(self, *batches, **options):
        return self.run("undo", **_naming(batches), **options)

    def redo(self, *batches, **options):
        return self.run("redo", **_naming(batches), **options)


def _naming(batches):
    """Each is a turn, a write's answer or an id."""
    ids = [
        each.batch if isinstance(each, Author) else each["batch"] if isinstance(each, dict) else each
        for each in batches
    ]
    return {"batch": ids} if ids else {}


class Workshop:
    """A course with a person, an agent and an editor. What it reads, it reads from the files."""

    def __init__(self, root, **options):
        self.root = Path(root)
        self.engine = Course.open(root, **options)
        self.human = self.author("human:author")
        self.agent = self.author("agent:writer")
        self.history()

    def author(self, name, **limits):
        return Author(self.engine, name, **limits)

    @contextmanager
    def turn(self, request="Improve it", chat="chat", author="agent:writer"):
        agent = self.author(author, chat=chat)
        agent.batch = agent.run("mark", request=request)["batch"]
        yield agent

    @contextmanager
    def editing(self, path):
        """Edit a file directly. A bare id means that screen's file."""
        file = self.root / (path if "." in path else f"screens/{path}.json")
        data = json.loads(file.read_bytes())
        yield data
        file.write_bytes(json.dumps(data, indent=2, ensure_ascii=False).encode() + b"\n")

    def files(self):
        return files_of(self.root)

    def history(self, **filters):
        return self.human.run("history", **filters)["batches"]

    def errors(self):
        found = self.human.run("validate")["diagnostics"]
        return [
            (each["code"], each["element"] or each["file"]) for each in found if each["severity"] == "error"
        ]

    def screen(self, id):
        return json.loads((self.root / f"screens/{id}.json").read_bytes())

    def screens(self):
        return {path.stem: json.loads(path.read_bytes()) for path in (self.root / "screens").glob("*.json")}

    def outline(self):
        return {
            each["id"]: each.get("screens", [])
            for each in json.loads((self.root / "course.json").read_bytes())["sections"]
        }

    def ids(self, screen):
        return [block["id"] for block in self.screen(screen)["blocks"]]

    def block(self, id):
        (found,) = [
            block for each in self.screens().values() for block in each.get("blocks", ()) if block["id"] == id
        ]
        return found

    def parent_of(self, id):
        return next(
            (
                name
                for name, each in self.screens().items()
                if any(b["id"] == id for b in each.get("blocks", ()))
            ),
            None,
        )
