"""Which screens a call is about, in which languages, and how each one's narration stands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from syllaba.course import kinds, validation
from syllaba.course.document import Element
from syllaba.course.takes import Narration
from syllaba.course.view import CourseView
from syllaba.errors import Rejected
from syllaba.translation import tags
from syllaba.translation.edition import Edition
from syllaba.translation.store import Translation

_FIELDS = ("voices", "pronunciations", "narration", "recording")


class Standing(NamedTuple):
    narration: Narration
    state: str
    """A take's state; or `untranslated`, or `silent` for a screen with nothing to say."""


def screens_in(view: CourseView, ids: Sequence[str]) -> list[Element]:
    """Without ids, all that the caller can see, in the course's order."""
    found: list[Element | None] = []
    for element in map(view.get, ids or ["course"]):
        if element.kind is kinds.COURSE:
            documents = filter(None, map(view.document, view.document_paths()))
            found += (each.root for each in documents if each.root.kind is kinds.SCREEN)
        elif element.kind is kinds.SECTION:
            found += map(view.screen, element.listed)
        elif element.kind is kinds.SCREEN:
            found.append(element)
        else:
            message = f"The {element.kind.name} {element.id!r} has no narration of its own."
            raise Rejected("invalid-arguments", message, "Name a screen or a section.")
    return [each for each in dict.fromkeys(found) if each and view.shows(each)]


def listed_screens(view: CourseView) -> Iterator[Element]:
    """In the course's order, each read only when it is reached."""
    sections = [view.scope] if view.scope else view.sections()
    found = (view.screen(id) for section in sections for id in section.listed)
    return (each for each in found if each and each.path not in view.unreadable)


def languages(view: CourseView, listed: str | None) -> list[str]:
    known = [tags.source_language(view), *tags.translated_into(view)]
    asked = known if listed == "all" else tags.asked_for(view, listed) if listed else known[:1]
    for tag in (each for each in asked if each not in known):
        hint = f"Its languages are {', '.join(known)}. Translate the scripts first."
        raise Rejected("bad-language", f"The course has no translation into {tag}.", hint)
    return asked


def check_sound(element: Element) -> None:
    """A direct edit may have left a setting that no voice should be given."""
    for fault in validation.check_content(element):
        if fault.code in validation.SCHEMA_CODES and fault.subject.startswith(_FIELDS):
            raise Rejected(fault.code, f"{element.path}: {fault.message}", fault.fix)


def standings(view: CourseView, screens: Iterable[Element], language: str) -> Iterator[Standing]:
    edition = None if language == tags.source_language(view) else Edition(Translation(view, language))
    for screen in screens:
        is_translated = True
        if edition and "narration" in screen.data:
            texts = edition.translation.of(screen)
            is_translated = not any(each.needs_work and each.text.steps == ("narration",) for each in texts)
            screen = replace(screen, data=edition.data(screen, texts))
        narration = Narration(view.course, screen, language)
        if narration.script.is_empty and not narration.recording:
            yield Standing(narration, "silent")
        else:
            yield Standing(narration, narration.state(view) if is_translated else "untranslated")
