"""An SVG's scripts do not run in an <img>, but would if a learner opened the picture by itself."""

import re
from xml.parsers import expat

from markupsafe import escape

from syllaba.render.media import data_url

_SVG = "http://www.w3.org/2000/svg"
_ACTIVE_ELEMENT = re.compile(r"http://www\.w3\.org/(1999/xhtml|1998/Math/MathML) .*|(.* )?script")
_ACTIVE_VALUE = re.compile(r"javascript:|data:(?!image/(png|jpe?g|gif|webp)|font/)", re.IGNORECASE)


def inert(svg: bytes) -> bytes:
    """The file itself if nothing in it can run, and otherwise an SVG that shows it as an image."""
    roots: list[dict[str, str]] = []
    is_active = False

    def element(name: str, attributes: dict[str, str]) -> None:
        nonlocal is_active
        if not roots:
            roots.append(attributes)
        is_active |= bool(_ACTIVE_ELEMENT.fullmatch(name)) or any(
            name.lower().startswith("on") or _ACTIVE_VALUE.search("".join(value.split()))
            for name, value in attributes.items()
        )

    def instruction(*_: str) -> None:
        nonlocal is_active
        is_active = True

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.StartElementHandler, parser.ProcessingInstructionHandler = element, instruction
    try:
        parser.Parse(svg, True)
    except (expat.ExpatError, ValueError, LookupError):
        is_active = True
    return _as_image(svg, roots[0] if roots else {}) if is_active else svg


def _as_image(svg: bytes, root: dict[str, str]) -> bytes:
    size: dict[str, str] = {name: root[name] for name in ("width", "height") if name in root}
    if len(box := root.get("viewBox", "").replace(",", " ").split()) == 4:
        size["viewBox"] = f"0 0 {box[2]} {box[3]}"
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in size.items())
    image = f'<image width="100%" height="100%" href="{data_url("image/svg+xml", svg)}"/>'
    return f'<svg xmlns="{_SVG}"{attributes}>{image}</svg>\n'.encode()
