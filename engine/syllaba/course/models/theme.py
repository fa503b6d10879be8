"""How the course looks."""

from typing import Annotated, Literal

from pydantic import Field

from syllaba.course.fields import MediaPath, Prose, empty, shaped
from syllaba.course.models.logic import Strict

Colour = Annotated[str, Field(pattern=r"^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6})$")]
Family = Annotated[
    str, Field(max_length=61), shaped(r"\w[\w .-]*", "one font's name, such as Open Sans, with no quotes")
]


class Colours(Strict):
    """Each replaces the preset's colour, as #rrggbb."""

    background: Colour | None = None
    surface: Colour | None = Field(None, description="Behind cards, questions and the menu.")
    text: Colour | None = None
    muted: Colour | None = Field(None, description="Captions and other quiet text.")
    accent: Colour | None = Field(None, description="Links, buttons and progress.")
    on_accent: Colour | None = Field(None, description="Text on the accent colour.")
    border: Colour | None = None
    success: Colour | None = None
    warning: Colour | None = None
    danger: Colour | None = None


class Font(Strict):
    family: Family
    src: MediaPath = Field(description="A woff2, woff, ttf or otf file.")
    weight: str = Field("400", pattern=r"^[0-9]{3}( [0-9]{3})?$", description='Such as "700", or "100 900".')
    italic: bool = False


class Theme(Strict):
    """Design tokens over a preset. Stylesheets in theme/ apply after them, in the order of their names."""

    preset: Literal["clear", "warm", "bold"] = "clear"
    mode: Literal["auto", "light", "dark"] = Field("auto", description="auto follows the learner's system.")
    light: Colours | None = None
    dark: Colours | None = None
    body_font: Family | None = None
    heading_font: Family | None = None
    fonts: list[Font] = Field(default_factory=empty, description="Font files that the course brings along.")
    radius: int | None = Field(None, ge=0, le=32, description="Of corners, in pixels.")
    width: int | None = Field(None, ge=480, le=1400, description="Of the content, in pixels.")
    logo: MediaPath | None = None
    logo_alt: Prose = ""
