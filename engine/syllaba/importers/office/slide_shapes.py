"""What stands on one slide: its title, its shapes with their places, and what cannot be carried."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from syllaba.importers.media import KINDS
from syllaba.importers.office import graphics
from syllaba.importers.office.content import (
    Cell,
    Image,
    Item,
    Loss,
    Paragraph,
    Recording,
    Table,
    WebVideo,
)
from syllaba.importers.office.package import NOTHING, Node, Part, at, is_on, number, within
from syllaba.importers.office.pictures import description, file_of, picture
from syllaba.importers.office.plain import plain
from syllaba.importers.office.slide_covers import Cover, cover_of, paint_of, turned_frame
from syllaba.importers.office.slide_layers import flattened
from syllaba.importers.office.slide_layout import (
    FURNITURE,
    SHAPES,
    TITLES,
    Layout,
    Space,
    family,
    placeholder,
)
from syllaba.importers.office.slide_order import Frame, Shape
from syllaba.importers.office.slide_text import Words

_BOXES = ("rect", "roundRect")
_RECORDED = ("a:videoFile", "a:audioFile", "a:quickTimeFile", "a:wavAudioFile", "media")


@dataclass
class Shapes:
    part: Part
    layout: Layout
    title: list[Item] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    losses: list[Item] = field(default_factory=list)
    _drawn: list[Node] = field(default_factory=list)
    """The alt text of each shape that is more than a box for words."""
    _covers: list[tuple[range, Cover]] = field(default_factory=list)
    """Each filled shape, with the places in `shapes` of those that lie below it."""
    _size: complex = 0

    @cached_property
    def _animated(self) -> set[str | None]:
        """The ids of the shapes that come or go as a whole."""
        effects = (
            each for each in self.part.xml.iter("p:cTn") if each.get("presetClass") in ("entr", "exit")
        )
        return {target.get("spid") for each in effects for target in each.iter("p:spTgt") if not len(target)}

    def read(self, size: Node) -> None:
        width, height = (max(1, number(size.get(name), 9_144_000)) for name in ("cx", "cy"))
        slide = at(self.part.xml, "p:cSld")
        self._size = complex(width, height)
        self._group(at(slide, "p:spTree"), Space(0, 0, 1 / width, 1 / height))
        if self._drawn:
            alts = (description(within(each, "p:cNvPr")) for each in self._drawn)
            self.losses.append(
                graphics.drawing(len(self._drawn), self._drawn[0], " ".join(filter(None, alts)))
            )
        self.shapes, losses = flattened(self.shapes, self._covers)
        self.losses += losses
        if within(at(slide, "p:bg"), "a:blip") is not NOTHING:
            self.losses.append(Loss("background", "The slide's background picture was left out."))
        if any(each.get("presetClass") not in (None, "mediacall") for each in self.part.xml.iter("p:cTn")):
            self.losses.append(Loss("animation", "Its animation was left out, so everything shows at once."))

    def _group(self, group: Node, space: Space, fill: Node = NOTHING) -> None:
        fill = fill if at(group, "p:grpSpPr", "a:grpFill") is not NOTHING else at(group, "p:grpSpPr")
        for node in group:
            holder = placeholder(node)
            if node.tag not in SHAPES or holder.get("type") in FURNITURE or _is_counter(node):
                continue
            properties = within(node, "p:cNvPr")
            transforms = (at(each, "p:spPr", "a:xfrm") for each in (node, *self.layout.models(holder)))
            own = (at(node, "p:xfrm"), at(node, "p:grpSpPr", "a:xfrm"), *transforms)
            transform = next((each for each in own if each is not NOTHING), NOTHING)
            frame = space.frame(transform)
            is_outside = frame.width and frame.height and not _is_on_slide(frame)
            is_sound = within(node, "a:audioFile") is not NOTHING
            if is_on(properties.get("hidden")) or (is_outside and not is_sound and family(holder) != "title"):
                message = "Something that is hidden, or lies beside the slide, was left out."
                self.losses.append(
                    Loss("hidden-shape", message, graphics.said(node) or description(properties))
                )
            elif node.tag == "p:grpSp":
                shapes, covers = len(self.shapes), len(self._covers)
                self._group(node, space.inside(transform), fill)
                # The group's own pictures turn with its shapes, and those below it do not.
                self._covers[covers:] = [
                    each
                    for below, cover in self._covers[covers:]
                    for each in (
                        (range(max(shapes, below.start), below.stop), cover),
                        (range(below.start, shapes), cover.turned(transform, frame)),
                    )
                    if each[0]
                ]
                if alt := description(properties):
                    self.losses.append(Loss("group", "The alt text of a group of shapes was left out.", alt))
            else:
                self._cover(node, properties, frame, fill)
                items = list(self._items(node, holder, properties, frame))
                if holder.get("type") in TITLES and not self.title:
                    self.title = items
                elif items:
                    is_turned = number(transform.get("rot")) and within(node, "a:blip") is not NOTHING
                    frame = turned_frame(frame, transform, self._size) if is_turned else frame
                    self.shapes.append(Shape(frame, items, node.tag == "p:pic"))

    def _cover(self, node: Node, properties: Node, frame: Frame, fill: Node) -> None:
        """One that comes or goes shows what lies below, if only for a while."""
        is_lasting = node.tag != "p:pic" and properties.get("id") not in self._animated
        if self.shapes and is_lasting and (paint := paint_of(node, fill)):
            self._covers.append((range(len(self.shapes)), cover_of(node, paint, frame, self._size)))

    def _items(self, node: Node, holder: Node, properties: Node, frame: Frame) -> Iterator[Item]:
        if node.tag == "p:contentPart":
            if (loss := graphics.ink()) not in self.losses:
                self.losses.append(loss)
        elif node.tag == "p:graphicFrame":
            data = at(node, "a:graphic", "a:graphicData")
            if (table := at(data, "a:tbl")) is NOTHING:
                yield from graphics.graphic(self.part, data, properties)
            elif (read := self._table(table)).rows:
                yield read
        elif node.tag == "p:pic":
            yield self._recording(node, properties) or self._picture(node, properties, frame)
        else:
            yield from self._shape(node, holder, properties, frame)

    def _shape(self, node: Node, holder: Node, properties: Node, frame: Frame) -> Iterator[Item]:
        words, look = Words(self.part), at(node, "p:spPr")
        link = words.link(at(properties, "a:hlinkClick"), self.losses)
        items = words.items(at(node, "p:txBody"), self.layout.styles(holder), link)
        if is_filled := at(look, "a:blipFill") is not NOTHING:
            yield self._picture(look, properties, frame)
        outline = (
            "custom" if at(look, "a:custGeom") is not NOTHING else at(look, "a:prstGeom").get("prst", "rect")
        )
        is_text_box = holder is not NOTHING or is_on(within(node, "p:cNvSpPr").get("txBox"))
        if not (is_text_box or is_filled or (outline in _BOXES and len(plain(items)) > 40)):
            self._drawn.append(node)
        yield from items

    def _picture(self, node: Node, properties: Node, frame: Frame) -> Item:
        found = picture(self.part, node, properties, frame.width)
        if not isinstance(found, Image):
            return found
        link = Words(self.part).link(at(properties, "a:hlinkClick"), self.losses)
        return Paragraph([replace(found, link=link)])

    def _recording(self, node: Node, properties: Node) -> Item | None:
        named = [each for each in at(node, "p:nvPicPr", "p:nvPr").iter() if each.tag in _RECORDED]
        if not named:
            return None
        ids = [each.get("r:embed") or each.get("r:link") or "" for each in named]
        title = description(properties) or properties.get("name", "")
        held = next(filter(None, map(self.part.linked, ids)), None)
        kind = KINDS.get("." + held.name.rpartition(".")[2].lower()) if held else None
        if held and kind in ("audio", "video"):
            if any(each.tag in ("trim", "track") for each in node.iter()):
                message = "A recording came over whole, without the trimming or captions that it had."
                self.losses.append(Loss("recording", message))
            poster = picture(self.part, node, properties, 1)
            is_sound = kind == "audio" or named[0].tag == "a:audioFile"
            still = poster.file if isinstance(poster, Image) else None
            return Recording("audio" if is_sound else "video", file_of(held), title, still)
        target = (
            held.name
            if held
            else next((self.part.links[id].target for id in ids if id in self.part.links), "")
        )
        if re.fullmatch(r"https?://[^\s/?#\\]\S*", target):
            return WebVideo(target, title)
        problem = "is in a format that browsers do not play" if held else "is kept outside the file"
        message = f"The recording {target[-200:]} {problem}. Add it as MP4 or MP3."
        return Loss("missing-recording", message, title, leaves_gap=True)

    def _table(self, table: Node) -> Table:
        words = Words(self.part)
        rows = [
            [
                Cell(
                    words.items(at(cell, "a:txBody"), [], in_cell=True),
                    max(1, number(cell.get("gridSpan"))),
                    max(1, number(cell.get("rowSpan"))),
                )
                for cell in row.findall("a:tc")
                if not (is_on(cell.get("hMerge")) or is_on(cell.get("vMerge")))
            ]
            for row in table.findall("a:tr")
        ]
        return Table(rows if any(rows) else [], int(is_on(at(table, "a:tblPr").get("firstRow"))))


def _is_on_slide(frame: Frame) -> bool:
    return frame.left < 1 and frame.top < 1 and frame.right > 0 and frame.bottom > 0


def _is_counter(shape: Node) -> bool:
    """A text box that holds only the slide's number or the date, as in "Page 3"."""
    body = at(shape, "p:txBody")
    kinds = (each.get("type", "") for each in body.iter("a:fld"))
    typed = "".join(at(each, "a:t").text or "" for each in body.iter("a:r"))
    is_field = any(each.startswith(("slidenum", "datetime")) for each in kinds)
    return is_field and len(typed.split()) <= 3 and len(typed) <= 12 and family(placeholder(shape)) != "title"
