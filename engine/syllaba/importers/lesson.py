"""What a reader makes of a file. It has no ids yet, and its links still point at the source's world."""

from collections.abc import Iterator
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Address:
    """Where a link or an image points."""

    target: str
    written: str
    """Its spelling in the text, which stays if the target does not come into the course."""
    line: int
    is_image: bool


@dataclass(frozen=True, slots=True)
class Text:
    """Markdown, cut open at its addresses."""

    parts: list[str | Address]


@dataclass(frozen=True, slots=True)
class Picture:
    address: Address
    alt: str
    caption: str
    layout: str
    """Sizes and classes, for which an image block has no field."""
    as_text: Text
    """Stands in when the image cannot be copied."""


@dataclass(slots=True)
class Page:
    """A screen to be."""

    title: str
    blocks: list[Text | Picture] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    pages: list[Page]
    anchors: dict[str, int]
    """The page that each `#fragment` leads to."""

    def addresses(self) -> Iterator[Address]:
        for page in self.pages:
            for block in page.blocks:
                text = block.as_text if isinstance(block, Picture) else block
                yield from (part for part in text.parts if isinstance(part, Address))

    def page_at(self, fragment: str) -> int | None:
        if not fragment:
            return 0
        return self.anchors.get(fragment, self.anchors.get(loosely(fragment)))


def loosely(anchor: str) -> str:
    """Site generators agree on an anchor's letters and digits, and on little else."""
    return "".join(filter(str.isalnum, anchor.casefold()))
