"""Which of the course's files a site needs, and under what names."""

import base64
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import quote

from syllaba.course import links
from syllaba.errors import Rejected
from syllaba.render.snapshot import Files

# A browser that is led to one of these runs its scripts, and from file:// `download` does not stop it.
_PAGES = (".html", ".htm", ".shtml", ".shtm", ".xhtml", ".xht", ".xhtm", ".xml", ".xsl", ".xslt", ".xbl")
_ACTIVE = (*_PAGES, ".svgz", ".mht", ".mhtml", ".rss", ".atom", ".rdf")
MENTION = re.compile(r"""(?<=")[^"\n<>]{1,300}(?=")|(?<=')[^'\n<>]{1,300}(?=')|(?<=url\()[^"'()\n]{1,300}""")
"""What may be a file's address in HTML, CSS or a script."""


@dataclass(frozen=True)
class Copy:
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
        self._made: dict[str, bytes] = {}

    def url(self, path: str) -> str:
        """Publish a file, and give its address."""
        name = f"{path}.txt" if path.lower().endswith(_ACTIVE) else path
        self._used[name] = path
        return quote(name)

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
            self.add(path, css)
            for mention in MENTION.findall(css):
                if used := self.mentioned(mention, path):
                    (self.stylesheet if used.endswith(".css") else self.url)(used)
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
