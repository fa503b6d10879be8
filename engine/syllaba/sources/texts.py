"""Markdown and plain text have no pages, so they are cut into parts."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from syllaba.sources.extract import Extract, Page, PagesRead
from syllaba.textfile import read_text

_LONG = 4000
"""Past this many characters a part ends at the next empty line, and past twice as many at the next line."""


def read_plain(file: Path, _name: str, _progress: PagesRead) -> Extract:
    return in_parts(read_text(file).split("\f"))


def read_markdown(file: Path, _name: str, _progress: PagesRead) -> Extract:
    import pyromark

    text = read_text(file)
    source, starts = text.encode(), [0]
    for event, span in pyromark.events_with_range(
        text, options=pyromark.Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    ):
        match event:
            case {"Start": {"Heading": {"level": "H1" | "H2" | "H3"}}}:
                starts.append(source.rfind(b"\n", 0, span["start"]) + 1)
    return in_parts(source[start:end].decode() for start, end in pairwise([*starts, len(source)]))


def in_parts(sections: Iterable[str], drawn: int = 0) -> Extract:
    """`drawn` is of the whole file, so a change to it counts against every part."""
    parts = (re.sub(r"\A\s*\n", "", part).rstrip() for section in sections for part in _shortened(section))
    return Extract("part", [Page(part, drawn=drawn) for part in parts if part])


def _shortened(section: str) -> Iterator[str]:
    lines: list[str] = []
    size = 0
    for line in section.split("\n"):
        if size > _LONG * (2 if line.strip() else 1):
            yield "\n".join(lines)
            lines, size = [], 0
        lines.append(line)
        size += len(line) + 1
    yield "\n".join(lines)
