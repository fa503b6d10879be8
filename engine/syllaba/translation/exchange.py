"""What goes to a translator and what comes back, whatever the file's format."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from syllaba.course import kinds
from syllaba.course.view import CourseView
from syllaba.translation import markup, tags
from syllaba.translation.context import Glossary, context_of, is_term
from syllaba.translation.markup import Form
from syllaba.translation.pieces import Piece, joined, pieces_of
from syllaba.translation.store import Standing, State, Translation, digest

Verdict = Literal["pending", "unsaid", "done"]
"""Whether a returned text is still to be translated or reviewed. Some tools drop the states."""

_UNSAFE = re.compile(r"[^A-Za-z0-9_.:-]")


def unit_id(name: str) -> str:
    """An entry's name as an XML name token."""
    key, _, own = name.partition(":")
    return _UNSAFE.sub(lambda found: f"_x{ord(found[0]):04x}_", f"{key.replace('/', ':')}:{own}")


def loose(text: str) -> str:
    """Without what tools change unasked: line ends, runs of spaces and the composition of accents."""
    if not text.isprintable() or "  " in text:
        text = re.sub(r" [ \t\r\n]+|[\t\r\n][ \t\r\n]*", " ", markup.CONTROL.sub(" ", text))
    return unicodedata.normalize("NFC", text.strip())


def is_alike(one: str, other: str) -> bool:
    return one == other or loose(one) == loose(other)


@lru_cache(maxsize=2)  # Every other one asked for is often that of no wording.
def fingerprint(text: str, form: Form) -> str:
    """The same for a text that has come back as it went, in a cell or in pieces."""
    written = joined(pieces_of(text, form)) if "[" in text else text
    return digest(unicodedata.normalize("NFC", written.strip()), length=8)


def course_mark(view: CourseView) -> str:
    return digest(loose(str(view.course.data.get("title"))), length=6)


class Check(NamedTuple):
    """Travels with each text, and says where it came from."""

    language: str = ""
    course: str = ""
    wording: str = ""
    """Of the translation that went out, so that one which comes back untouched replaces no newer one."""

    def __str__(self) -> str:
        return "/".join(self)

    @classmethod
    def of(cls, written: str) -> "Check":
        parts = written.strip().lower().split("/")
        return cls(*parts) if len(parts) == 3 and tags.is_tag(parts[0]) else cls()


@dataclass(frozen=True, slots=True)
class Unit:
    id: str
    label: str
    """Its element and field, as they are called today."""
    group: str
    form: Form
    state: State
    source: str
    target: str | None
    old_source: str | None
    context: str
    terms: dict[str, str | None]
    check: Check
    is_term: bool

    @property
    def glossary(self) -> str:
        return "; ".join(f"{term} = {words}" if words else term for term, words in self.terms.items())


@dataclass(frozen=True, slots=True)
class Outgoing:
    title: str
    source_language: str
    language: str
    units: list[Unit]
    notes: list[str] = field(default_factory=list)
    """What is left out."""


def units_of(translation: Translation, standings: Iterable[Standing]) -> Iterator[Unit]:
    """Links name keys, so a file can come back after a rename."""
    glossary, course = Glossary(translation), course_mark(translation.view)
    for each in standings:
        text, root, old = each.text, each.text.element.root, each.entry.get("source")
        if text.form is not Form.MEDIA:
            yield Unit(
                unit_id(text.name),
                f"{text.address} {text.field}",
                root.id if root.kind is kinds.SCREEN else root.kind.name,
                text.form,
                each.state,
                each.source,
                each.wording,
                old if old != each.source else None,
                " ".join(filter(None, (context_of(text), each.problem))),
                glossary.terms_in(text),
                Check(translation.language, course, fingerprint(each.wording or "", text.form)),
                is_term=is_term(text),
            )


@dataclass(frozen=True, slots=True)
class Returned:
    id: str
    place: str
    """Its line or row."""
    source: list[Piece]
    target: list[Piece]
    check: Check = field(default_factory=Check)
    verdict: Verdict = "done"
    problem: str | None = None


@dataclass(frozen=True, slots=True)
class Incoming:
    language: str | None
    units: list[Returned]
    notes: list[str] = field(default_factory=list)
    """What else the file holds, and was not read."""
