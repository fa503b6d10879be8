"""Stylesheets, templates and scripts."""

import codecs

from pydantic import Field

from syllaba.course import paths
from syllaba.course.draft import Draft
from syllaba.errors import Rejected
from syllaba.operations.declare import Answer, Arguments, writes

_OPEN = ("theme/", "components/", "objects/")


class WriteFile(Arguments):
    path: str = Field(description="Under theme/, components/ or objects/.")
    text: str = Field(description="The file's whole content.")


@writes("syllaba_write_file", destructive=True, whole_course=True)
def write_file(draft: Draft, request: WriteFile) -> Answer:
    """Create or replace a text file, such as the stylesheet theme/style.css (CSS, HTML, JavaScript)."""
    path = paths.inside(request.path)
    if not path.startswith(_OPEN):
        hint = f"Write under {', '.join(_OPEN)}. Screens are edited with syllaba_add and syllaba_update."
        raise Rejected("bad-path", f"{path[:200]!r} cannot be written as a file.", hint)
    draft.put_file(path, _in_style_of(draft.source.content(path), request.text.encode()))
    return {"path": path}


def _in_style_of(old: bytes, new: bytes) -> bytes:
    """A file keeps its byte order mark and its Windows line ends."""
    if b"\r\n" in old and b"\r" not in new:
        new = new.replace(b"\n", b"\r\n")
    return codecs.BOM_UTF8 + new.removeprefix(codecs.BOM_UTF8) if old.startswith(codecs.BOM_UTF8) else new
