"""Finds what is wrong or unfinished in a course."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from pydantic import ValidationError

from syllaba import limits
from syllaba.course import jsontext, kinds, paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.faults import did_you_mean, explain
from syllaba.course.models.base import Model
from syllaba.course.references import references
from syllaba.course.view import CourseView

SCHEMA_CODES = ("unknown-field", "unknown-type", "invalid-field")
_SOURCE_CODE = (".css", ".html", ".js", ".json")


def _at(
    element: Element,
    code: str,
    message: str,
    fix: str,
    subject: str = "",
    severity: Literal["error", "warning"] = "error",
) -> Diagnostic:
    return Diagnostic(code, severity, message, fix, element.path, element, subject)


def validate(view: CourseView) -> Iterator[Diagnostic]:
    for path, problem in view.unreadable.items():
        if view.shows_file(path):
            yield Diagnostic.of_file(path, problem)
    if view.file_hash(paths.COURSE_FILE) is None:
        fix = "Undo its removal, or bring it back from your backup."
        yield Diagnostic("no-course", "error", "course.json is missing.", fix, paths.COURSE_FILE)
    for path in view.document_paths():
        yield from check(view, view.elements_in(path))
    for path in view.source.paths():
        checked = (
            path.endswith(_SOURCE_CODE) and not paths.is_document(path) and not path.startswith("sources/")
        )
        if checked and view.shows_file(path) and (line := jsontext.conflict_line(view.source.content(path))):
            yield Diagnostic.of_file(path, jsontext.conflicted(line))


def check(view: CourseView, elements: Iterable[Element]) -> Iterator[Diagnostic]:
    """The diagnostics of these elements. An option is checked with its block."""
    for element in dict.fromkeys(each.owner for each in elements):
        yield from check_content(element)
        yield from _check_id(view, element)
        for part in (element, *element.parts()):
            yield from _check_references(view, part)
        if element.kind is kinds.SCREEN:
            yield from _check_screen(view, element)
        elif element.kind is kinds.SECTION:
            yield from _check_listing(view, element)
        elif element.kind is kinds.COURSE:
            yield from _check_size(view, element)


def check_content(element: Element) -> Iterator[Diagnostic]:
    """What can be told from the element alone."""
    if element.kind.model is None:
        named = (
            "It has no type." if "type" not in element.data else f"{element.kind.name!r} is no block type."
        )
        fix = did_you_mean(element.kind.name, kinds.block_types()) + "syllaba_schema lists the types."
        yield _at(element, "unknown-type", named, fix)
        return
    try:
        valid = element.kind.model.model_validate(element.to_json(shallow=True))
    except ValidationError as invalid:
        for error in invalid.errors(include_url=False):
            part, place = element, error["loc"]
            while len(place) > 2 and place[0] in part.children:
                part, place = part.children[str(place[0])][int(place[1])], place[2:]
            yield _schema_fault(part, place, error)
    else:
        yield from _flaws(element, valid)


def _schema_fault(element: Element, place: tuple[int | str, ...], error: Mapping[str, Any]) -> Diagnostic:
    name = ".".join(str(step) for step in place if step not in ("bool", "float", "str"))
    known = [name for name in element.kind.fields if name != "key"]
    fault = explain(error, name or element.kind.name, "field" if name else "element", known)
    fix = fault.fix if len(place) == 1 else f"syllaba_schema with type {element.kind.name} shows its shape."
    return _at(element, "unknown-field" if fault.unknown else "invalid-field", fault.message, fix, name)


def _flaws(element: Element, valid: Model) -> Iterator[Diagnostic]:
    for flaw in valid.flaws():
        yield _at(element, flaw.code, flaw.message, flaw.fix, severity=flaw.severity)
    for slot, children in element.children.items():
        if children and children[0].kind.local:
            for child, model in zip(children, getattr(valid, slot), strict=True):
                yield from _flaws(child, model)


def _check_id(view: CourseView, element: Element) -> Iterator[Diagnostic]:
    twins = view.find(element.id)
    if len(twins) > 1:
        others = sorted({each.path for each in twins if each is not element and view.shows(each)})
        message = f"The id {element.id!r} is also used in {', '.join(others[:3]) or 'another section'}."
        yield _at(element, "duplicate-id", message, "Give one of them another id.")
    parts = element.parts()
    if len({part.id for part in parts}) < len(parts):
        counts = Counter(part.id for part in parts)
        for part in parts:
            if counts[part.id] > 1:
                yield _at(
                    part, "duplicate-id", f"Two have the id {part.id!r}.", "Give one of them another id."
                )


def _check_references(view: CourseView, element: Element) -> Iterator[Diagnostic]:
    for reference in dict.fromkeys(references(element)):
        name, wanted = reference.name, " or ".join(reference.expects)
        if reference.kind == "file":
            if view.file_hash(name) is None:
                message = f"It uses {name}, which is not in the course."
                fix = "Put the file there, or correct the path; letter case counts."
                is_error = reference.essential and element.path != paths.PLAN_FILE
                yield _at(
                    element,
                    "missing-file",
                    message,
                    fix,
                    reference.target,
                    "error" if is_error else "warning",
                )
        elif (holder := view.names([name])[0]) is None:
            if paths.screen_path(name) not in view.unreadable:
                message = f"It refers to the {wanted} {name!r}, which does not exist."
                yield _at(element, "broken-link", message, "Add that, or correct the id.", reference.target)
        elif (kind := kinds.KINDS.get(holder[1])) and not kind.is_one_of(reference.expects):
            message = f"It refers to {name!r}, which is not a {wanted}."
            yield _at(
                element, "wrong-target", message, f"Name a {wanted} in {reference.field}.", reference.target
            )


def _check_screen(view: CourseView, screen: Element) -> Iterator[Diagnostic]:
    if screen.path != paths.screen_path(screen.id):
        message = f"The screen {screen.id!r} belongs in {paths.screen_path(screen.id)}."
        yield _at(screen, "misnamed-file", message, "Rename the file, or correct its id.", severity="warning")
    listings = len(view.sections_listing(screen.id))
    if listings > 1:
        yield _at(screen, "listed-twice", "It is listed more than once.", "Move it to where it belongs.")
    elif not listings and paths.COURSE_FILE not in view.unreadable:
        message = "No section lists it, so learners will not see it."
        yield _at(screen, "unlisted-screen", message, "Move it into a section.", severity="warning")


def _check_listing(view: CourseView, section: Element) -> Iterator[Diagnostic]:
    for id, holder in zip(section.listed, view.names(section.listed), strict=True):
        if not (holder and holder[1] == "screen") and paths.screen_path(id) not in view.unreadable:
            message = f"It lists the screen {id!r}, which does not exist."
            fix = f"Bring {paths.screen_path(id)} back, or call syllaba_remove with that id."
            yield _at(section, "missing-screen", message, fix, f"id:{id}")


def _check_size(view: CourseView, course: Element) -> Iterator[Diagnostic]:
    if sum(len(section.listed) for section in view.sections()) > limits.SCREENS:
        message = f"The course has more than the limit of {limits.SCREENS:,} screens."
        yield _at(course, "limit", message, "Split it into several courses.")
