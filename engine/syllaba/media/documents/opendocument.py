"""What an OpenDocument file holds for its authors alone."""

import re
from typing import Any

from syllaba.media.documents import COMMENTS, HIDDEN_TEXT, NOTES, Sealed, Unsettled
from syllaba.media.documents.parts import Parts, attribute, named, remove

MANIFEST = "META-INF/manifest.xml"
_PART = re.compile(r"(.*/)?(content|styles)\.xml")
_SIGNS = re.compile(rb"""[:<](?:annotation|tracked-changes|notes[\s>])|=["'](?:hidden|none)|display=.false""")
_OWN = ("urn:oasis:names:tc:opendocument:xmlns:office:1.0", "http://openoffice.org/2009/office")
"""A formula has annotations too, which are its source."""


def settle(parts: Parts) -> set[str]:
    """Says what it has left out. Raises `Unsettled`."""
    if b"encryption-data" in parts.read(MANIFEST):
        raise Sealed("has a password")
    if any(name.startswith("Versions/") for name in parts.names):
        raise Unsettled("holds earlier versions of itself", "Delete them under File, Versions")
    left_out = set[str]()
    roots = {
        name: parts.root(name) for name in filter(_PART.fullmatch, parts.names) if _has_signs(parts, name)
    }
    hiding = _styles(list(roots.values()), "text-properties", "display", "none")
    for name, root in roots.items():
        if any(each.find(".//{*}change-info") is not None for each in named(root, "tracked-changes")):
            raise Unsettled.changes()
        _check_slides(root)
        _check_sheets(root)
        if found := _take_comments(root) | _take_notes(root) | _take_hidden_text(root, hiding):
            parts.write(name, root)
            left_out |= found
    return left_out


def _has_signs(parts: Parts, name: str) -> bool:
    """Text in content.xml may be hidden by a style of the other file."""
    others = [name, *(["styles.xml"] if name == "content.xml" and "styles.xml" in parts.names else [])]
    return any(_SIGNS.search(parts.read(each)) for each in others)


def _styles(roots: list[Any], properties: str, name: str, value: str) -> set[str | None]:
    found = (each for root in roots for each in named(root, properties) if attribute(each, name) == value)
    return {attribute(each.getparent(), "name") for each in found} - {None}


def _values(root: Any, without: list[Any]) -> str:
    """Links and formulas are all in attributes."""
    skipped = {each for holder in without for each in holder.iter()}
    return "\n".join(value for each in root.iter("{*}*") if each not in skipped for value in each.values())


def _check_slides(root: Any) -> None:
    hiding = _styles([root], "drawing-page-properties", "visibility", "hidden")
    linked = {attribute(each, "href") for each in named(root, "a", "event-listener")}
    shown = {
        f"#{name}" for each in named(root, "show") for name in (attribute(each, "pages") or "").split(",")
    }
    if hidden := [
        str(number)
        for number, page in enumerate(named(root, "page"), 1)
        if attribute(page, "style-name") in hiding and f"#{attribute(page, 'name')}" not in linked | shown
    ]:
        raise Unsettled.hidden("slide", hidden)


def _check_sheets(root: Any) -> None:
    hiding = _styles([root], "table-properties", "display", "false")
    if hidden := [each for each in named(root, "table") if attribute(each, "style-name") in hiding]:
        used = _values(root, [*hidden, *named(root, "database-range")])
        names = (attribute(each, "name") or "" for each in hidden)
        if unused := [repr(each) for each in names if not re.search(rf"(?<!\w){re.escape(each)}'?\.", used)]:
            raise Unsettled.hidden("sheet", unused)


def _take_comments(root: Any) -> set[str]:
    found = list(
        root.iterdescendants(
            *(f"{{{own}}}{name}" for own in _OWN for name in ("annotation", "annotation-end"))
        )
    )
    for each in found:
        remove(each)
    return {COMMENTS} if found else set()


def _take_notes(root: Any) -> set[str]:
    notes = (each for page in named(root, "page") for each in named(page, "notes"))
    found = [each for each in notes if "".join(each.itertext()).strip()]
    for each in found:
        remove(each)
    return {NOTES} if found else set()


def _take_hidden_text(root: Any, hiding: set[str | None]) -> set[str]:
    spans = named(root, "p", "h", "span") if hiding else []
    found = [each for each in spans if attribute(each, "style-name") in hiding]
    found += [each for each in named(root, "section") if attribute(each, "display") == "none"]
    found = [each for each in found if "".join(each.itertext()).strip()]
    for holder in found:
        holder.text = None
        for each in holder.iterdescendants():
            each.text = each.tail = None
    return {HIDDEN_TEXT} if found else set()
