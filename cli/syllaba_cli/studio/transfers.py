"""Files on their way in from the browser, and out to it. None is ever held in memory."""

import re
import secrets
import shutil
import tempfile
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Self
from urllib.parse import quote

import anyio
from starlette.responses import FileResponse, Response

from syllaba import Rejected, limits
from syllaba.course import paths
from syllaba.delivery.places import DIST

_TICKET_SECONDS = 600


class Transfers:
    def __enter__(self) -> Self:
        self._home = Path(tempfile.mkdtemp(prefix="syllaba-studio-")).resolve()
        self._tickets: dict[str, tuple[Path, float]] = {}
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self._home, ignore_errors=True)

    def tray(self, name: str | None = None) -> Path:
        """A folder that lasts until it is cleared or the server stops. Without a name, a new one."""
        if name is not None and not re.fullmatch(r"[a-z0-9-]{8,64}", name):
            raise Rejected("bad-path", "That is no place for an upload.", "Reload the page.")
        (folder := self._home / (name or secrets.token_hex(8))).mkdir(parents=True, exist_ok=True)
        return folder

    def clear(self, name: str) -> None:
        shutil.rmtree(self.tray(name), ignore_errors=True)

    async def receive(self, tray: str, name: str, pieces: AsyncIterator[bytes]) -> Path:
        """`name` may have folders in it, so that a lesson still finds its images."""
        file = self.tray(tray) / (paths.inside(re.sub(r'[<>:"|?*\x00-\x1f]|^~', "_", name)) or "file")
        size = 0
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            async with await anyio.open_file(file, "wb") as stream:
                async for piece in pieces:
                    check_size(name, size := size + len(piece))
                    await stream.write(piece)
        except OSError as error:
            message = f"{name[:200]} could not be taken in: {error.strerror}."
            raise Rejected("upload-failed", message, "Check its name, and that the disk has room.") from None
        return file

    def offer(self, file: Path) -> str:
        """An address from which the page can download it, for a few minutes."""
        now, ticket = time.monotonic(), secrets.token_hex(16)
        self._tickets = {name: each for name, each in self._tickets.items() if each[1] > now}
        self._tickets[ticket] = file, now + _TICKET_SECONDS
        return f"/downloads/{ticket}/{quote(file.name, errors='replace')}"

    def offer_made(self, path: str, root: Path) -> str:
        """For a path that a page names: only what an operation wrote into a tray, or into dist/."""
        file = (root / path.replace("\0", "")).resolve()
        if not (file.is_file() and any(map(file.is_relative_to, (self._home, root / DIST)))):
            raise Rejected("unknown-path", "That file is not there to download.", "Make it again.")
        return self.offer(file)

    def download(self, ticket: str) -> Response:
        file, until = self._tickets.get(ticket, (self._home, 0))
        if until < time.monotonic() or not file.is_file():
            return Response("This download has expired. Ask for it again in the studio.", 404)
        # A name here would overrule the one that the page gives its link.
        headers = {"Content-Disposition": "attachment"}
        return FileResponse(file, headers=headers, media_type="application/octet-stream")


def check_size(name: str, size: int) -> None:
    if size > limits.MEDIA_BYTES:
        message = f"{name[:200]} is larger than the limit of {limits.MEDIA_BYTES >> 30} GB."
        raise Rejected("limit", message, "Make it smaller, or host it elsewhere and embed it.")
