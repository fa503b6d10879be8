"""A screen that is ready for the browser: taken under the lock, and rendered outside it."""

import re
from functools import cached_property
from pathlib import Path

from syllaba.delivery.snapshots import JournaledFiles
from syllaba.errors import Rejected
from syllaba.journal.blobs import LARGE
from syllaba.render.excerpt import Excerpt
from syllaba.render.media import Copy
from syllaba.render.preview import Preview

SHELL = "shell.html"
_IS_FETCHED_ANEW = re.compile(r"index\.html|objects/.*|[^/]*\.js|screens/.*").fullmatch
_STYLED = ("theme/", "components/", "screens/")
_WINDOW_HEIGHT = re.compile(
    rb"\d[sdl]?v(h|b|min|max)\b|(height|block-size) *: *100%"
    rb"|@media[^{@]*(height|orientation|aspect)|: *fixed",
    re.I,
)


class Scene:
    def __init__(self, excerpt: Excerpt, files: JournaledFiles, root: Path) -> None:
        self.excerpt, self._files, self._root = excerpt, files, root
        self.id = excerpt.screen.id
        try:
            self.preview = Preview(excerpt, files)
        except KeyError as missing:
            # A screen's own missing files were mended away, so this is one that the whole course uses.
            if not str(missing.args[0]).startswith("media/"):
                raise
            message = f"course.json uses {missing.args[0]}, which is not in the course."
            raise Rejected("missing-file", message, "Put the file there, or correct the path.") from None

    def file(self, name: str) -> bytes | Path | None:
        output = self.preview.shell if name == SHELL else self.preview.outputs.get(name)
        if not isinstance(output, Copy):
            return output
        if output.path not in self._files.paths:
            return None
        # A video is streamed from where it is, so that it is never in memory.
        path = self._root / output.path
        is_large = path.is_file() and not path.is_symlink() and path.stat().st_size > LARGE
        try:
            return path if is_large else self._files.read(output.path)
        except Rejected:  # A build says why it cannot be published.
            return None

    def versions(self) -> dict[str, object]:
        """For each file, something that differs once it has changed."""

        def version(content: bytes | Path | None) -> object:
            return (content, content.stat().st_mtime_ns) if isinstance(content, Path) else hash(content)

        return {name: version(self.file(name)) for name in self.preview.outputs if not _IS_FETCHED_ANEW(name)}

    @cached_property
    def follows_window(self) -> bool:
        """Whether the course's own styles may lay it out otherwise in a taller window."""
        own = (each for name, each in self.preview.outputs.items() if name.startswith(_STYLED))
        return any(isinstance(each, bytes) and _WINDOW_HEIGHT.search(each) for each in own)

    @property
    def themes(self) -> list[str]:
        """Those that a learner can get."""
        mode = (self.excerpt.course.data.get("theme") or {}).get("mode", "auto")
        return ["light", "dark"] if mode == "auto" else [mode]

    def theme_for(self, asked: str | None) -> tuple[str, list[str]]:
        """The theme that a learner who asks for this one gets, and a note if it is another."""
        if asked is None or asked in self.themes:
            return asked or self.themes[0], []
        return self.themes[0], [
            f"The theme's mode is {self.themes[0]}, so no learner sees the course {asked}."
        ]
