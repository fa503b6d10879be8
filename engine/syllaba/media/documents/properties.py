"""Who made a document, and where they keep it."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lxml import etree

_PERSONAL = re.compile(r"author|editor|e-?mail|owner|setby|users|modified", re.IGNORECASE)
_ACCOUNTS = {"presenceInfo": ("userId",), "author": ("userId",), "person": ("userId",)}
_BLANKED = _ACCOUNTS | {"chgData": ("name", "userId"), "absPath": ("url",), "fileSharing": ("userName",)}
_OFFICE_REMOVED = {"creator", "lastModifiedBy", "Company", "Manager", "Template"}
_OFFICE_REMOVED |= {"initial-creator", "printed-by", "template"}
_PARTS = re.compile(
    r"docProps/\w+\.xml|.*\.psmdcp|meta\.xml|xl/(workbook|persons/\w+)\.xml"
    r"|word/(people\.xml|_rels/settings\.xml\.rels)|ppt/(authors|commentAuthors|changesInfos/\w+)\.xml"
)
_RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_XMP_KEPT = re.compile(
    r"\{http://purl\.org/dc/elements/1\.1/\}(title|language|rights|format)"
    r"|\{http://www\.(aiim\.org|npes\.org|w3\.org)/.*"
)
"""The title, the licence, and the claims to PDF/UA, PDF/A and PDF/X."""
_RTF_NAME = re.compile(
    rb"\{(?:\\\*)?\\(?:author|operator|company|manager|template)\b(?:[^{}\\]++|\\.){0,500}+\}"
)
_RTF_PICTURE = re.compile(rb"(?i)(?<![0-9a-f])(?:ffd8ff|89504e47)[0-9a-f\s]++")


def is_part(name: str) -> bool:
    """Of an Office or OpenDocument file."""
    return _PARTS.fullmatch(name) is not None


def _edited(content: bytes, edit: Callable[[Any], None]) -> bytes:
    """Raises `etree.XMLSyntaxError`."""
    tree = etree.fromstring(content, etree.XMLParser(resolve_entities=False, no_network=True)).getroottree()
    before = etree.tostring(tree, encoding="utf-8")
    for element in list(tree.getroot().iterdescendants("{*}*")):
        edit(element)
    return content if (after := etree.tostring(tree, encoding="utf-8")) == before else after


def bare_part(content: bytes) -> bytes:
    def edit(element: Any) -> None:
        name, parent = element.tag.rpartition("}")[2], element.getparent()
        # Fields in the text may show the other custom properties.
        is_personal = name == "property" and _PERSONAL.search(element.get("name", ""))
        if is_personal or (name in _OFFICE_REMOVED and (element.text or element.attrib)):
            parent.remove(element)
        elif element.get("Type", "").endswith("/attachedTemplate"):
            element.set("Target", "Normal.dotm")
        for attribute in element.attrib:
            if attribute.rpartition("}")[2] in _BLANKED.get(name, ()):
                element.set(attribute, "")

    # With a password, OpenDocument's parts are no XML.
    with suppress(etree.XMLSyntaxError):
        if (bare := _edited(content, edit)) != content:
            return b'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n' + bare
    return content


def bare_xmp(content: bytes) -> bytes | None:
    """`None` if it cannot be read."""

    def edit(element: Any) -> None:
        if element.tag == f"{_RDF}Description" and element.getparent().tag == f"{_RDF}RDF":
            for child in [each for each in element if not _XMP_KEPT.fullmatch(str(each.tag))]:
                element.remove(child)
            for name in [each for each in element.attrib if not _XMP_KEPT.fullmatch(each)]:
                del element.attrib[name]

    with suppress(etree.XMLSyntaxError):
        return _edited(content.strip(b"\0 \r\n"), edit)
    return None


def bare_rtf(content: bytes, bare_picture: Callable[[bytes], bytes]) -> bytes:
    def picture(found: re.Match[bytes]) -> bytes:
        with suppress(ValueError):
            was = bytes.fromhex(b"".join(found[0].split()).decode())
            if (bare := bare_picture(was)) != was:
                return bare.hex("\n", -64).encode()
        return found[0]

    return _RTF_PICTURE.sub(picture, _RTF_NAME.sub(b"", content))
