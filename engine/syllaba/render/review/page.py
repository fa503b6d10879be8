"""Folds a site into one page, and lays the comment layer over it."""

import base64
import posixpath
import re
from collections.abc import Collection, Iterator
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import orjson

from syllaba.course import links
from syllaba.media.types import type_of
from syllaba.render import bundle
from syllaba.render.language import built_in_labels, is_right_to_left
from syllaba.render.media import MENTION, Copy, data_url
from syllaba.render.site import PAGE
from syllaba.render.snapshot import Files

ENTRY = "review/play.js"
_LAYER = "../review/layer.js"
_FOLDER = Path(__file__).parent
# A free object's frame inherits this, so it allows what the object's own policy does.
_POLICY = (
    "default-src data: blob: 'self' file: 'unsafe-inline' 'unsafe-eval'; connect-src data: blob:;"
    " frame-src data: blob:{embeds}; base-uri 'none'; form-action 'none'"
)
_SITE_POLICY = re.compile(r'(?<=<meta http-equiv="Content-Security-Policy" content=")[^"]*')
_LOADED = re.compile(r'(<(?:link|script|img)\b[^>]*? (?:src|href)=")([^"]*)')
_ADDRESS = re.compile(rb"(?:media|theme|components|objects|screens)/[\w.~%/-]+")


class Page:
    def __init__(
        self, outputs: dict[str, bytes | Copy], files: Files, told: dict[str, Any], language: str
    ) -> None:
        self.outputs, self._files, self._told, self._language = outputs, files, told, language
        self._html = self._content(PAGE).decode()
        self._parts = [name for name in outputs if name.startswith("screens/")]
        texts = (_LOADED.sub("", self._html).encode(), *map(self._content, self._parts))
        named = {unquote(each.decode()) for text in texts for each in _ADDRESS.findall(text)}
        self.media = {name: self._size(name) for name in outputs if name in named}
        """What the screens load, with the bytes that each takes in the page."""
        self._html = _LOADED.sub(lambda found: found[1] + self._inline(found[2], PAGE), self._html)
        self.own_bytes = (
            len(self._html) + sum(map(self._size, self._parts)) + len(orjson.dumps(told)) * 4 // 3
        )

    def _content(self, name: str) -> bytes:
        output = self.outputs[name]
        return self._files.read(output.path) if isinstance(output, Copy) else output

    def _size(self, name: str) -> int:
        output = self.outputs[name]
        return (self._files.size(output.path) if isinstance(output, Copy) else len(output)) * 4 // 3

    def _inline(self, address: str, *within: str) -> str:
        """A stylesheet carries its fonts and images. `within` names the files that led here."""
        relative = links.file_of(address.strip()) or ""
        name = posixpath.normpath(posixpath.join(posixpath.dirname(within[-1]), relative))
        if name not in self.outputs or name in within:
            return address
        content = self._content(name)
        if name.endswith(".css"):
            css = re.sub(MENTION, lambda found: self._inline(found[0], *within, name), content.decode())
            content = css.encode()
        _, mark, fragment = address.partition("#")
        return data_url(type_of(name), content) + mark + fragment

    def html(self, carried: Collection[str], left_out: Collection[str]) -> bytes:
        """Media that is neither carried nor left out lies beside the page."""
        policy = _POLICY.format(embeds=" https: http:" * ("https:" in _SITE_POLICY.findall(self._html)[0]))
        start, end, rest = _SITE_POLICY.sub(policy, self._html, 1).rpartition("</body>")
        return b"".join((start.encode(), *self._additions(carried, left_out), (end + rest).encode()))

    def _additions(self, carried: Collection[str], left_out: Collection[str]) -> Iterator[bytes]:
        yield _labels(self._language)
        for name in (*self._parts, *carried):
            yield _held(name, type_of(name), self._content(name))
        for name in left_out:
            yield _held(name, "", b"")
        sheets = {name: (_FOLDER / f"{name}.css").read_text(encoding="utf-8") for name in ("layer", "marks")}
        # As a literal, the author's words could close the script, and a key could be __proto__.
        told = b"window.syllabaReview = JSON.parse(%s);\n" % orjson.dumps(
            orjson.dumps(self._told | sheets).decode()
        )
        for script in (told, bundle.script(_LAYER).encode()):
            yield f'<script defer src="{data_url(type_of(_LAYER), script)}"></script>\n'.encode()


def _labels(language: str) -> bytes:
    folder = _FOLDER / "labels"
    tag = language.lower().partition("-")[0] if built_in_labels(language, folder) else "en"
    spoken = {
        "lang": tag,
        "dir": "rtl" if is_right_to_left(tag) else "ltr",
        "labels": built_in_labels(tag, folder),
    }
    return b'<script type="application/json" data-review-labels>%s</script>\n' % orjson.dumps(spoken)


def _held(name: str, type: str, content: bytes) -> bytes:
    """A browser skips such a script, so a file costs nothing until a screen asks for it."""
    tag = f'<script type="application/octet-stream" data-file="{quote(name)}" data-type="{escape(type)}">'
    return tag.encode() + base64.b64encode(content) + b"</script>\n"
