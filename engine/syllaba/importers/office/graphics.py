"""Charts, SmartArt and embedded objects: their words and numbers come over, and their drawing is listed."""

from collections.abc import Iterator

from syllaba.importers.office.content import INDENT, Cell, Item, Loss, Marker, Table, words
from syllaba.importers.office.package import NOTHING, Node, Part, at, number, within
from syllaba.importers.office.pictures import description

_ADD_PICTURE = "Add a picture of it if it is needed."
_PLAIN = ("line", "straightConnector1", "rect", "roundRect", "v:line", "v:rect", "v:roundrect")
_TIPS = ("a:headEnd", "a:tailEnd", "v:stroke")


def said(node: Node) -> str:
    """All the words of the drawn text within a node."""
    lines = ("".join(t.text or " " for t in p.iter() if t.tag in ("a:t", "a:br")) for p in node.iter("a:p"))
    return " ".join(" ".join(lines).split())


def _is_plain(shape: Node) -> bool:
    """A line without an arrowhead, or a box."""
    tips = (
        (each.get("type"), each.get("startarrow"), each.get("endarrow"))
        for each in shape.iter()
        if each.tag in _TIPS
    )
    outlines = (each.get("prst") or each.tag for each in shape.iter())
    return any(each in _PLAIN for each in outlines) and all({*each} <= {None, "none"} for each in tips)


def drawing(shapes: int, first: Node, alt: str = "") -> Loss:
    """`first` is or holds the first of the shapes."""
    if shapes == 1 and not alt and _is_plain(first):
        return Loss("line-or-box", "A plain line or box was left out. Any words in it came over.")
    what = "A drawn shape or line" if shapes == 1 else f"A drawing of {shapes} shapes and lines"
    return Loss("drawing", f"{what} came over as its words alone. {_ADD_PICTURE}", alt, leaves_gap=True)


def ink() -> Loss:
    return Loss("ink", f"Something drawn or written with a pen was left out. {_ADD_PICTURE}", leaves_gap=True)


def embedded_object(program: str, alt: str) -> Loss:
    message = f"An embedded object ({program[:60] or 'of an unknown program'}) was left out. {_ADD_PICTURE}"
    return Loss("embedded-object", message, alt, leaves_gap=True)


def graphic(part: Part, data: Node, properties: Node) -> list[Item]:
    """For an `a:graphicData` that is no picture, table or shape."""
    alt = description(properties)
    if chart := part.linked(at(data, "chart").get("r:id")):
        message = f"A chart came over as its words and numbers alone. {_ADD_PICTURE}"
        return [*_chart(chart.xml), Loss("chart", message, alt, leaves_gap=True)]
    if diagram := part.linked(at(data, "relIds").get("r:dm")):
        message = f"A SmartArt diagram came over as a list of its words. {_ADD_PICTURE}"
        return [*_smart_art(diagram.xml), Loss("smartart", message, alt, leaves_gap=True)]
    if within(data, "contentPart") is not NOTHING:
        return [ink()]
    return [embedded_object(within(data, "p:oleObj").get("progId", ""), f"{alt} {said(data)}".strip())]


def _points(node: Node) -> dict[int, str]:
    """The values that the chart last showed, by their position. A category may have several levels."""
    found: dict[int, str] = {}
    for point in node.iter("pt"):
        at_index, text = number(point.get("idx")), at(point, "v").text or point.text or ""
        found[at_index] = f"{text} {found.get(at_index, '')}".strip()
    return found


def _figure(written: str) -> str:
    """Excel stores 4.4 as 4.4000000000000004."""
    try:
        return f"{float(written):.15g}"
    except ValueError:
        return written


def _chart(chart: Node) -> Iterator[Item]:
    for title in chart.iter("title"):
        if text := said(title) or within(title, "v").text:
            yield words(text)
    names, columns = [""], []
    categories: dict[int, str] = {}
    for series in chart.iter("ser"):
        name = within(at(series, "tx"), "v").text or ""
        categories |= _points(at(series, "cat"))
        for tag, suffix in (("xVal", " (x)"), ("val", ""), ("yVal", ""), ("bubbleSize", " (size)")):
            if values := _points(at(series, tag)):
                names.append(name + suffix)
                columns.append(values)
    # The kinds of chart that came with Office 2016 keep their data apart from their series.
    for dimension in (*chart.iter("strDim"), *chart.iter("numDim")):
        names.append("")
        columns.append(_points(dimension))
    rows = [
        [categories.get(index, ""), *(_figure(each.get(index, "")) for each in columns)]
        for index in sorted(set(categories).union(*columns))
    ]
    if rows:
        first = 0 if categories else 1
        yield Table([[Cell([words(text)]) for text in row[first:]] for row in (names, *rows)])


def _smart_art(model: Node) -> Iterator[Item]:
    texts = {point.get("modelId"): said(point) for point in at(model, "ptLst")}
    below: dict[str | None, list[str | None]] = {}
    for link in sorted(at(model, "cxnLst"), key=lambda each: number(each.get("srcOrd"))):
        if link.get("type", "parOf") == "parOf":
            below.setdefault(link.get("srcId"), []).append(link.get("destId"))

    def branch(id: str | None, depth: int) -> Iterator[Item]:
        if text := texts.pop(id, ""):
            yield words(text, Marker(depth * INDENT))
        for child in below.pop(id, ()):
            yield from branch(child, depth + bool(text))

    roots = [point.get("modelId") for point in at(model, "ptLst") if point.get("type") == "doc"]
    for id in (*roots, *texts):
        yield from branch(id, 0)
