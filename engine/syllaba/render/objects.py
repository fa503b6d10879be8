"""A free object's page. From file:// a sandboxed frame may load no file, so the page carries its own."""

import re

from syllaba.media.types import type_of
from syllaba.render import bundle
from syllaba.render.media import MENTION, Media, data_url

CARRIED_BYTES = 4 << 20
_MOST_CARRIED = 100 << 20
"""In all, since a file is written in at each place that names it."""
_DEEPEST = 40
_POLICY = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'"
_SOURCES = (".js", ".mjs", ".css")


def is_test(path: str) -> bool:
    """An object's test says how to earn its points, so no learner gets it."""
    return path.lower().endswith(".test.js")


def publish(name: str, media: Media) -> None:
    folder = f"objects/{name}/"
    page = f"{folder}index.html"
    carried: dict[str, str | None] = {page: None}
    room = _MOST_CARRIED

    def carry(path: str, depth: int) -> str | None:
        if is_test(path):
            return None
        if path not in carried:
            carried[path] = None  # which ends a cycle of imports
            media.url(path)
            if media.files.size(path) <= CARRIED_BYTES and depth <= _DEEPEST:
                content = whole(path, depth).encode() if path.endswith(_SOURCES) else media.files.read(path)
                carried[path] = data_url(type_of(path), content) if len(content) <= CARRIED_BYTES else None
        return carried[path]

    def whole(path: str, depth: int = 0) -> str:
        def replaced(found: re.Match[str]) -> str:
            nonlocal room
            # A script's addresses start from the page, and its imports from itself.
            used = media.mentioned(found[0], path) or media.mentioned(found[0], page)
            _, mark, fragment = found[0].partition("#")
            address = carry(used, depth + 1) if used else None
            if not address or len(address) > room:
                return found[0]
            room -= len(address)
            return address + mark + fragment

        return re.sub(MENTION, replaced, media.text(path))

    # A script may put an address together, so the whole folder goes along.
    for path in media.files.paths:
        if path.startswith(folder) and path != page and not is_test(path):
            media.url(path)
    # The parser merges the author's <html> and <head> into these.
    head = (
        '<!doctype html><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
        f"<script>{bundle.script('frame.js')}</script>\n"
    )
    media.add(page, head + whole(page))
