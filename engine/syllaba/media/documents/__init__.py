"""Documents and archives as learners get them: with no names, remarks, or metadata in what they hold."""

import re

COMMENTS, NOTES, HIDDEN_TEXT = "comments", "speaker notes", "hidden text"

_STARTS = {b"PK\x03\x04": "zip", b"%PDF-": "pdf", b"{\\rtf": "rtf", b"\xd0\xcf\x11\xe0\xa1\xb1": "ole"}
_ENDS = {".pdf": "pdf", ".tar": "tar", ".tgz": "tar", ".tar.gz": "tar"}
_OFFICE = (".doc", ".xls", ".ppt", ".pps", ".dot", ".docx", ".xlsx", ".pptx")
_UNREAD = re.compile(
    rb"7z\xbc\xaf|Rar!\x1a|RIFF....AVI |\x30\x26\xb2\x75|FLV\x01|FORM....AIF[FC]|8BPS\0"
    rb"|....ftypcrx |....JXL \r|FUJIFILMCCD|IIRO\x08|IIU\0",
    re.DOTALL,
)
"""Archives, recordings, Photoshop's files, JPEG XL and raw photos, whose metadata cannot be taken out."""
_COMPRESSED = re.compile(rb"\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0")


class Sealed(Exception):
    """A file that cannot be stripped. The reason follows its name in a sentence."""

    def __init__(self, reason: str) -> None:
        self.reason = reason
        self.within: list[str] = []
        """The way to it through archives."""


class Unsettled(Sealed):
    """A document with something unfinished or out of sight, which only its author can settle."""

    def __init__(self, reason: str, fix: str) -> None:
        super().__init__(reason)
        self.fix = fix

    @classmethod
    def changes(cls) -> "Unsettled":
        return cls("has tracked changes", "Accept or reject them all")

    @classmethod
    def hidden(cls, noun: str, names: list[str]) -> "Unsettled":
        listed = ", ".join(names[:10]) + ", …" * (len(names) > 10)
        if len(names) == 1:
            return cls(f"has the hidden {noun} {listed}", f"Show or delete that {noun}")
        return cls(f"has the hidden {noun}s {listed}", f"Show or delete those {noun}s")


def kind_of(head: bytes, name: str) -> str | None:
    if _UNREAD.match(head) or name.lower().endswith((".tar.zst", ".tzst")):
        return "unread"
    if _COMPRESSED.match(head):
        return "compressed"
    kind = next((kind for start, kind in _STARTS.items() if head.startswith(start)), None)
    # Installers, and the equations and macros within a document, have old Office's container too.
    if kind == "ole" and not name.lower().endswith(_OFFICE):
        return None
    # Readers let other bytes stand before a PDF's header, and a tar archive begins with a file's name.
    return kind or next((kind for end, kind in _ENDS.items() if name.lower().endswith(end)), None)
