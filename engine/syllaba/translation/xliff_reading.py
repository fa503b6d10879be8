"""XLIFF 1.x and 2.x as translators' tools return it: segmented, annotated, and with codes of any kind."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from lxml import etree

from syllaba.errors import Rejected
from syllaba.translation import tags
from syllaba.translation.exchange import Check, Incoming, Returned, Verdict
from syllaba.translation.pieces import Code, Piece, Role, any_words, is_blank, joined, merged
from syllaba.translation.xliff_writing import CHECK, Node

MOST_BYTES = 256 << 20
_ROLES: dict[str, Role] = {
    **dict.fromkeys(("bpt", "bx", "sc"), "open"),
    **dict.fromkeys(("ept", "ex", "ec"), "close"),
    **dict.fromkeys(("ph", "x", "it"), "alone"),
}
_PARTLY = "Only some of its segments are translated."
_DOUBTS = {
    "fuzzy": "It is marked as a fuzzy match, so it translates another text. Have the translator confirm it.",
    "rejected": "It is marked as rejected by a reviewer.",
}
"""By the first word of XLIFF 1.2's state-qualifier. It may stay on a text that has been confirmed."""


def read_xliff(path: Path) -> Incoming:
    root = _parsed(path)
    units = root.iter("{*}trans-unit", "{*}unit")
    files = (each.get("target-language") for each in root.iterchildren("{*}file"))
    language = tags.only_one((root.get("trgLang"), *files), path.name)
    # Modules have units of their own, such as a memory's matches.
    own = (each for each in units if _name(each.getparent()) in ("body", "file", "group", "bin-unit"))
    found = [_unit_2(each) if _name(each) == "unit" else _unit_1(each) for each in own]
    return Incoming(language, found)


def _parsed(path: Path) -> Node:
    if path.stat().st_size > MOST_BYTES:
        message = f"{path.name!r} is larger than the limit of {MOST_BYTES >> 20} MB."
        raise Rejected("limit", message, "Export and import it section by section, with --within.")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(path.read_bytes(), parser)
    except etree.XMLSyntaxError as error:
        message = f"{path.name!r} is not well-formed XML: {' '.join(error.msg.split())}."
        hint = "Have the translator's tool save it as XLIFF again. A sheet must end in .xlsx, .csv or .tsv."
        raise Rejected("unreadable-source", message, hint) from None
    if _name(root) != "xliff":
        message = f"{path.name!r} is not XLIFF: it begins with <{_name(root)[:50]}>."
        raise Rejected("unreadable-source", message, "Import the file that `translate export` wrote.")
    if (entity := next(root.iter(etree.Entity), None)) is not None:
        message = f"{path.name!r} uses the entity {str(entity.text)[:50]} on line {entity.sourceline}."
        raise Rejected("unreadable-source", message, "Entities are never expanded: write the text itself.")
    return root


def _name(node: Node | None) -> str:
    return "" if node is None else str(node.tag).rpartition("}")[2]


def _children(node: Node) -> dict[str, Node]:
    """The first of each name."""
    return {_name(each): each for each in reversed(node)}


def _pieces(node: Node | None, data: Mapping[str | None, str]) -> Iterator[Piece]:
    if node is None:
        return
    yield node.text or ""
    for child in node:
        name, id = _name(child), child.get("id") or child.get("startRef") or ""
        if name in _ROLES:
            yield Code(_ROLES[name], data.get(child.get("dataRef")) or _plain(child), id=id)
        elif name in ("g", "pc"):
            yield Code("open", data.get(child.get("dataRefStart"), ""), id=id)
            yield from _pieces(child, data)
            yield Code("close", data.get(child.get("dataRefEnd"), ""), id=id)
        elif name == "cp":
            yield _character(child.get("hex", ""))
        # What a tool's tracked changes have struck out is still in the file.
        elif not child.get("mtype", "").endswith("deleted"):
            yield from _pieces(child, data)
        yield child.tail or ""


def _plain(node: Node) -> str:
    return joined(_pieces(node, {})) if len(node) else node.text or ""


def _character(number: str) -> str:
    try:
        return chr(int(number, 16)).encode().decode()
    except (ValueError, OverflowError):
        return "\0"  # which no translation may hold


def _verdict(states: set[str]) -> Verdict:
    if any(each in ("new", "initial") or each.startswith("needs-") for each in states):
        return "pending"
    return "done" if states <= {"translated", "reviewed", "signed-off", "final"} else "unsaid"


def _unit_1(node: Node) -> Returned:
    source, target, cut = map(_children(node).get, ("source", "target", "seg-source"))
    written = _segments(target) if target is not None and len(target) else {}
    wanted = written if cut is None or not written else _segments(cut)
    has_gap = any(not written.get(id) for id, has_words in wanted.items() if has_words or cut is None)
    state = "final" if node.get("approved") == "yes" else "" if target is None else target.get("state", "")
    pieces = [] if written and not any(written.values()) else merged(_pieces(target, {}))
    qualifier, verdict = "" if target is None else target.get("state-qualifier", ""), _verdict({state})
    doubt = None if verdict == "done" or is_blank(pieces) else _DOUBTS.get(qualifier.partition("-")[0])
    return Returned(
        node.get("id", ""),
        f"line {node.sourceline}",
        merged(_pieces(source, {})),
        pieces,
        Check.of(node.get("extradata", "")),
        verdict,
        problem=_PARTLY if has_gap and any(written.values()) else doubt,
    )


def _segments(node: Node) -> dict[str | None, bool]:
    """Whether each holds anything."""
    marks = (each for each in node.iter("{*}mrk") if each.get("mtype") == "seg")
    return {each.get("mid"): not is_blank(list(_pieces(each, {}))) for each in marks}


def _unit_2(node: Node) -> Returned:
    data = {each.get("id"): _plain(each) for each in node.iterfind("{*}originalData/{*}data")}
    source: list[Piece] = []
    ordered: list[tuple[int, list[Piece]]] = []
    translated, left, states = 0, 0, set()
    for at, part in enumerate(node.iterchildren("{*}segment", "{*}ignorable"), 1):
        sides = _children(part)
        own, target = list(_pieces(sides.get("source"), data)), sides.get("target")
        pieces, order = list(_pieces(target, data)), "" if target is None else target.get("order", "")
        source += own
        if _name(part) == "segment" and any_words(own):
            translated, left = translated + (not is_blank(pieces)), left + is_blank(pieces)
            states.add(part.get("state", "initial"))
        ordered.append((int(order[:9]) if order.isdecimal() else at, own if target is None else pieces))
    ordered.sort(key=lambda each: each[0])
    return Returned(
        node.get("id", ""),
        f"line {node.sourceline}",
        merged(source),
        merged(piece for _, pieces in ordered for piece in pieces) if translated else [],
        Check.of(node.get(CHECK, "")),
        _verdict(states),
        problem=_PARTLY if translated and left else None,
    )
