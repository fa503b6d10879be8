"""A PDF's comments. What is drawn on a page stays, since a box may be there to cover something."""

from typing import Any

from pypdf.generic import ArrayObject, DictionaryObject

from syllaba.media.documents import Unsettled

_NOTES = ("/Text", "/Popup")
_MARKS = ("/Highlight", "/Underline", "/Squiggly")
_PROPOSALS = ("/StrikeOut", "/Caret")
_DRAWN = ("/FreeText", "/Line", "/Square", "/Circle", "/Polygon", "/PolyLine", "/Stamp", "/Ink")
_ALL = (*_NOTES, *_MARKS, *_PROPOSALS, *_DRAWN, "/FileAttachment", "/Sound", "/Redact")
_WORDS = ("/Contents", "/RC")
_ABOUT = ("/T", "/Subj", "/M", "/CreationDate", "/Popup", "/IRT", "/RT")


def at(holder: DictionaryObject, name: str) -> Any:
    """pypdf's `get` follows no reference."""
    return found.get_object() if (found := holder.get(name)) is not None else None


def _kind(value: Any) -> str | None:
    kind = at(value, "/Subtype") if isinstance(value, DictionaryObject) and "/Rect" in value else None
    return kind if kind in _ALL else None


def _has_words(value: DictionaryObject) -> bool:
    return any(at(value, name) for name in _WORDS)


def _is_comment(value: Any) -> bool:
    return (kind := _kind(value)) in _NOTES or (kind in _MARKS and _has_words(value))


class Annotations:
    def __init__(self) -> None:
        self.is_changed = self.had_comments = False

    def settle(self, value: DictionaryObject) -> None:
        """Of any dictionary, since a page's tags may still refer to a comment that it no longer lists."""
        if isinstance(listed := at(value, "/Annots"), ArrayObject):
            kept = [each for each in listed if not _is_comment(each.get_object())]
            self.is_changed |= len(kept) < len(listed)
            self.had_comments |= len(kept) < len(listed)
            listed[:] = kept
        if (kind := _kind(value)) in _PROPOSALS:
            raise Unsettled("has text that is marked to be struck out or added", "Make or delete those edits")
        if kind == "/Redact":
            raise Unsettled("has text that is only marked for redaction", "Apply the redactions")
        if kind:
            # These show their words on the page.
            is_written = kind == "/FreeText" or (kind == "/Line" and at(value, "/Cap") is not None)
            self.had_comments |= not is_written and _has_words(value)
            for name in (*_ABOUT, *(() if is_written else _WORDS)):
                self.is_changed |= value.pop(name, None) is not None
