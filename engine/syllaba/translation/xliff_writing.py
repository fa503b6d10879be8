"""Units as XLIFF 1.2 or 2.0. Each code carries its own Markdown, so a returned file has its whole source."""

from collections.abc import Iterator
from itertools import groupby

from lxml import etree

from syllaba.translation.exchange import Outgoing, Unit
from syllaba.translation.markup import CONTROL
from syllaba.translation.pieces import Code, Piece, pieces_beside, pieces_of

Node = etree._Element

_OWN = "urn:syllaba:xliff:1"
CHECK = f"{{{_OWN}}}check"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_STATES_1 = {"stale": "needs-review-translation", "current": "translated", "approved": "final"}
_STATES_2 = {"stale": "initial", "current": "translated", "approved": "final"}
_TAGS_1 = {"open": "bpt", "close": "ept", "alone": "ph"}
_TYPES_1 = {"bold": "bold", "italic": "italic", "link": "link"}
_TYPES_2 = {
    "bold": "fmt",
    "italic": "fmt",
    "struck": "fmt",
    "layout": "fmt",
    "link": "link",
    "image": "image",
}


def write_xliff(outgoing: Outgoing, version: str) -> bytes:
    space = f"urn:oasis:names:tc:xliff:document:{version}"
    spaces = {None: space} if version == "1.2" else {None: space, "syllaba": _OWN}
    root = etree.Element(f"{{{space}}}xliff", version=version, nsmap=spaces)  # type: ignore[arg-type]
    if version == "1.2":
        about = {"source-language": outgoing.source_language, "target-language": outgoing.language}
        body = _add(_add(root, "file", original=outgoing.title, datatype="x-markdown", **about), "body")
    else:
        root.attrib.update({"srcLang": outgoing.source_language, "trgLang": outgoing.language})
        body = _add(root, "file", id="course", original=outgoing.title)
    # A tree takes many times the memory of its bytes, so it holds one group at a time.
    pieces: list[bytes] = []
    ending = _written(root)
    for at, (name, units) in enumerate(groupby(outgoing.units, lambda unit: unit.group), 1):
        group = _add(body, "group", id=f"g{at}", **{"resname" if version == "1.2" else "name": name})
        for unit in units:
            (_unit_1 if version == "1.2" else _unit_2)(group, unit)
        written = _written(root)
        start = written.rindex(b"\n", 0, written.index(b"<group ")) if at > 1 else 0
        within, closing, ending = written[start:].rpartition(b"</group>")
        pieces += (within, closing)
        body.remove(group)
    return b"".join((*pieces, ending))


def _written(root: Node) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _clean(text: str) -> str:
    """XML 1.0 cannot hold control characters."""
    return text if text.isprintable() else CONTROL.sub(" ", text)


def _add(parent: Node, tag: str, text: str | None = None, /, **attributes: str) -> Node:
    """Written without a prefix, the tag is in the root's namespace."""
    child = etree.SubElement(parent, tag)
    for name, value in attributes.items():
        child.set(name, _clean(value))
    # Even an empty text keeps lxml from indenting what the element holds.
    child.text = text and _clean(text)
    return child


def _append(parent: Node, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is None:
        parent.text = (parent.text or "") + _clean(text)
    else:
        last.tail = (last.tail or "") + _clean(text)


def _sides(unit: Unit) -> dict[str, list[Piece]]:
    source = pieces_of(unit.source, unit.form)
    return {"source": source} | (
        {"target": pieces_beside(source, unit.target, unit.form)} if unit.target else {}
    )


def _notes(unit: Unit) -> Iterator[tuple[str, str]]:
    yield "context", unit.context
    if unit.terms:
        yield "glossary", f"Glossary: {unit.glossary}"
    if unit.old_source:
        yield "previous-source", f"The source has changed. It was: {unit.old_source}"


def _unit_1(group: Node, unit: Unit) -> None:
    node = _add(
        group, "trans-unit", id=unit.id, resname=unit.label, extradata=str(unit.check), **{_SPACE: "preserve"}
    )
    if unit.state == "approved":
        node.set("approved", "yes")
    for tag, pieces in _sides(unit).items():
        side = _add(node, tag, "", **({"state": _STATES_1[unit.state]} if tag == "target" else {}))
        for piece in pieces:
            if isinstance(piece, str):
                _append(side, piece)
            else:
                kind = {} if piece.role == "close" else {"ctype": _TYPES_1.get(piece.kind, f"x-{piece.kind}")}
                _add(side, _TAGS_1[piece.role], piece.data, id=piece.id, **kind)
    for category, text in _notes(unit):
        _add(node, "note", text, **{"from": category})


def _unit_2(group: Node, unit: Unit) -> None:
    node = _add(group, "unit", id=unit.id, name=unit.label, **{CHECK: str(unit.check), _SPACE: "preserve"})
    notes, sides = _add(node, "notes"), _sides(unit)
    for category, text in _notes(unit):
        _add(notes, "note", text, category=category)
    codes = dict.fromkeys(each.data for side in sides.values() for each in side if isinstance(each, Code))
    references = {data: f"d{at}" for at, data in enumerate(codes, 1)}
    if references:
        original = _add(node, "originalData")
        for data, id in references.items():
            _add(original, "data", data, id=id)
    segment = _add(node, "segment", **({"state": _STATES_2[unit.state]} if unit.target else {}))
    if unit.state == "stale":
        segment.set("subState", "syllaba:stale")
    # A stale translation may lack a code of the source's, or have one that the translator must take out.
    in_both = set.intersection(
        *({each.id for each in side if isinstance(each, Code)} for side in sides.values())
    )
    for tag, pieces in sides.items():
        opened = [_add(segment, tag, "")]
        for piece in pieces:
            if isinstance(piece, str):
                _append(opened[-1], piece)
            elif piece.role == "close":
                opened.pop().set("dataRefEnd", references[piece.data])
            else:
                about = {"id": piece.id, "type": _TYPES_2.get(piece.kind, "other"), "canCopy": "no"}
                about |= {"canDelete": "no"} if piece.id in in_both else {}
                if piece.role == "alone":
                    _add(opened[-1], "ph", **about, dataRef=references[piece.data])
                else:
                    opened.append(_add(opened[-1], "pc", "", **about, dataRefStart=references[piece.data]))
