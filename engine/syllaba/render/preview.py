"""One screen in the real player, as files that any server can give out. It needs no browser."""

import re

from syllaba.errors import Rejected
from syllaba.render.excerpt import Excerpt
from syllaba.render.media import Copy
from syllaba.render.site import PAGE, site
from syllaba.render.snapshot import Files, Snapshot

_SCRIPT = re.compile(rb'<script defer src="([^"]+)"></script>')


class _Unrefused:
    """A download that a build would refuse must not keep its screen from being seen and edited."""

    def __init__(self, files: Files) -> None:
        self._files, self.paths, self.read, self.version = files, files.paths, files.read, files.version

    def size(self, path: str) -> int:
        try:
            return self._files.size(path)
        except Rejected:
            return 0


class Preview:
    def __init__(self, excerpt: Excerpt, files: Files) -> None:
        self.outputs: dict[str, bytes | Copy] = dict(
            site(Snapshot(excerpt.course, excerpt.screens, {}, _Unrefused(files)))
        )
        """By name. A `Copy` stands for one of `files`."""
        self.address = f"{PAGE}?preview#{excerpt.screen.id}"
        # The player would count, and put its cover on, only the screens that it was given.
        untrue = [] if excerpt.is_whole else [".sy-eyebrow > bdi + bdi", ".sy-percent"]
        untrue += [] if excerpt.is_opening else [".sy-cover"]
        style = f"<style>{','.join(untrue)}{{display:none}}</style>" if untrue else ""
        page = self.outputs[PAGE] = self._made(PAGE).replace(b"</head>", f"{style}</head>".encode(), 1)
        self.shell = _SCRIPT.sub(b"", page)
        """The page without its scripts. While it stays the same, a viewer need only run them again."""
        self.scripts = [self._made(name.decode()).decode() for name in _SCRIPT.findall(page)]

    def _made(self, name: str) -> bytes:
        content = self.outputs[name]
        assert isinstance(content, bytes)
        return content
