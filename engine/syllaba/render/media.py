"""Which of the course's files a site needs, and under what names."""

import base64
import hashlib
import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote

from syllaba.course import links, paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.jsontext import Unreadable
from syllaba.errors import Rejected
from syllaba.media import credits
from syllaba.render.snapshot import Files

# A browser that is led to one of these runs its scripts, and from file:// `download` does not stop it.
_PAGES = (".html", ".htm", ".shtml", ".shtm", ".xhtml", ".xht", ".xhtm", ".xml", ".xsl", ".xslt", ".xbl")
_ACTIVE = (*_PAGES, ".svgz", ".mht", ".mhtml", ".rss", ".atom", ".rdf")
MENTION = r"""(?<=")[^"\n<>]{1,300}(?=")|(?<=')[^'\n<>]{1,300}(?=')|(?<=url\()[^"'()\n]{1,300}"""
"""What may be a file's address in HTML, CSS or a script."""


class Copy(NamedTuple):
    """A file of the course that is published unchanged, and so can be streamed."""

    path: str


Output = tuple[str, bytes | Copy]
"""A name in the site, and its content."""


def data_url(type: str, content: bytes) -> str:
    return f"data:{type};base64,{base64.b64encode(content).decode()}"


class Media:
    def __init__(self, files: Files) -> None:
        self.files = files
        self._used: dict[str, str] = {}
        self._addresses: dict[str, str] = {}
        self._made: dict[str, bytes] = {}
        self._owners: dict[str, str] = {}
        self.uncredited: list[str] = []
        """The files so far that have a credit, and whose block has not shown it."""

    def url(self, path: str) -> str:
        """Publish a file, and give its address."""
        if credits.path_for(path) in self.files.paths:
            self.uncredited.append(path)
        if path not in self._addresses:
            self._used[name := self._name(path)] = path
            self._addresses[path] = quote(name)
        return self._addresses[path]

    def _name(self, path: str) -> str:
        name = f"{path}.txt" if path.lower().endswith(_ACTIVE) else path
        is_own = self._owners.setdefault(name.casefold(), path) == path
        # A platform may unpack on Windows. An object's script may put names together, so those stay.
        if (is_own and paths.is_portable(name)) or path.startswith("objects/"):
            return name
        plain = re.sub(r"[^\w.-]|\.$", "_", posixpath.basename(name))[-40:]
        return f"media/{hashlib.sha256(path.encode()).hexdigest()[:10]}-{plain}"

    def credited(self, paths: Iterable[str]) -> list[tuple[str, credits.Credit]]:
        """Each file's name with what learners are told of it."""
        found = []
        for path in dict.fromkeys(paths):
            try:
                beside = credits.path_for(path)
                credit = credits.read(self.files.read(beside) if beside in self.files.paths else None)
            except Unreadable as problem:
                raise Rejected(
                    problem.code, Diagnostic.of_file(beside, problem).message, problem.fix
                ) from None
            if shown := {name: credit[name] for name in credits.SHOWN if name in credit}:
                found.append((posixpath.basename(path), shown))
        return found

    def linked(self, destination: str) -> str | None:
        """The address of the file that text names, if it is one that learners may have."""
        path = links.file_of(destination)
        if path is None or path not in self.files.paths:
            return None
        _, mark, fragment = destination.partition("#")
        return self.url(path) + mark + fragment

    def text(self, path: str) -> str:
        try:
            return self.files.read(path).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Rejected("unreadable-file", f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None

    def mentioned(self, mention: str, within: str) -> str | None:
        """The file that an address means in the file `within`."""
        relative = links.file_of(mention.strip())
        path = posixpath.normpath(posixpath.join(posixpath.dirname(within), relative or ""))
        return path if relative and path in self.files.paths else None

    def stylesheet(self, path: str, css: str | None = None) -> str:
        """Publish a stylesheet with the fonts, images and stylesheets that it uses."""
        if path not in self._made:
            css = self.text(path) if css is None else css

            def published(found: re.Match[str]) -> str:
                if not (used := self.mentioned(found[0], path)):
                    return found[0]
                address = (self.stylesheet if used.endswith(".css") else self.url)(used)
                _, mark, fragment = found[0].partition("#")
                return (
                    found[0]
                    if address == quote(used)
                    else "../" * path.count("/") + address + mark + fragment
                )

            self.add(path, "")  # which ends a cycle of imports
            self.add(path, re.sub(MENTION, published, css))
        return quote(path)

    def add(self, name: str, text: str) -> None:
        self._made[name] = text.encode()

    def outputs(self) -> Iterator[Output]:
        yield from sorted(self._made.items())
        for name, path in sorted(self._used.items()):
            if name in self._made:
                continue
            if path.lower().endswith(".svg"):
                from syllaba.render.svg import inert

                yield name, inert(self.files.read(path))
            else:
                yield name, Copy(path)
