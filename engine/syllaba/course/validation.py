"""Finds what is wrong or unfinished in a course."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from syllaba import limits
from syllaba.course import components, jsontext, kinds, paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.faults import did_you_mean, explain
from syllaba.course.models.base import Model
from syllaba.course.references import Reference, references
from syllaba.course.rules import accessibility, quizzes, routes, variables, wiring
from syllaba.course.rules.facts import Mention, is_bank
from syllaba.course.view import CourseView

SCHEMA_CODES = ("unknown-field", "unknown-type", "invalid-field")
_SOURCE_CODE = (".css", ".html", ".js", ".json")


def validate(view: CourseView) -> Iterator[Diagnostic]:
    yield from _check_files(view)
    mentions: list[Mention] = []
    for path in view.document_paths():
        if document := view.document(path):
            elements = document.root.walk()
            found = (*check(view, elements, mentions), *check_file(view, elements))
            yield from shown(view, found)
    # A file that cannot be read may hold the link or the action that seems to be missing.
    if view.file_hash(paths.COURSE_FILE) and not any(map(paths.is_document, view.unreadable)):
        uses = variables.uses(view.course_parts("variables"), mentions)
        found = (*variables.check(uses.values()), *routes.Routes(view, mentions, uses).check())
        yield from shown(view, found)


def shown(view: CourseView, found: Iterable[Diagnostic]) -> Iterable[Diagnostic]:
    """Each fault once, and only those within the caller's scope."""
    once = {
        (each.identity, each.message): each for each in found if not each.element or view.shows(each.element)
    }
    return once.values()


def _check_files(view: CourseView) -> Iterator[Diagnostic]:
    for path, problem in view.unreadable.items():
        if view.shows_file(path):
            yield Diagnostic.of_file(path, problem)
    if view.file_hash(paths.COURSE_FILE) is None:
        fix = "Undo its removal, or bring it back from your backup."
        yield Diagnostic("no-course", "error", "course.json is missing.", fix, paths.COURSE_FILE)
    for path in view.source.paths():
        is_code = path.endswith(_SOURCE_CODE) and not (paths.is_document(path) or path.startswith("sources/"))
        if not (is_code and view.shows_file(path)):
            continue
        if components.is_schema(path):
            yield from components.check_schema(view, path)
        elif line := jsontext.conflict_line(view.content(path)):
            yield Diagnostic.of_file(path, jsontext.conflicted(line))


def check(
    view: CourseView, elements: Iterable[Element], mentions: list[Mention] | None = None
) -> list[Diagnostic]:
    """The diagnostics of these elements. An option is checked with its block.

    `mentions` gathers their references to ids.
    """
    found: list[Diagnostic] = []
    mentions = [] if mentions is None else mentions
    for element in dict.fromkeys([each.owner for each in elements]):
        own, parts = list(check_content(element)), element.parts()
        found += own
        found += _check_id(view, element, parts)
        for part in (element, *parts):
            if mentioned := references(part):
                found += _check_references(view, part, mentioned, mentions)
            if not wiring.FIELDS.isdisjoint(part.data):
                found += wiring.check(view, part)
        rule = _RULES.get(element.kind.name) if element.kind.model else None
        if rule:
            found += rule(view, element)
        if (rule := _RULES_IF_VALID.get(element.kind.name)) and not any(e.code in SCHEMA_CODES for e in own):
            found += rule(view, element)
    return found


def check_file(view: CourseView, elements: list[Element]) -> Iterator[Diagnostic]:
    """What shows only when a file's elements are taken together. They come in reading order."""
    root = elements[0]
    yield from accessibility.check_markdown(elements)
    if root.kind is kinds.SCREEN:
        yield from wiring.check_screen(view, elements)
        yield from quizzes.check_bank(root) if is_bank(root) else routes.check_screen(view, root)
        for quiz in [each for each in elements if each.kind.name == "quiz"]:
            yield from quizzes.check_quiz(view, quiz, _is_answerable)


def _is_answerable(question: Element) -> bool:
    return not any(each.code == "no-right-answer" for each in check_content(question))


def check_content(element: Element) -> Iterator[Diagnostic]:
    """What can be told from the element alone."""
    if element.kind.model is None:
        named = (
            "It has no type." if "type" not in element.data else f"{element.kind.name!r} is no block type."
        )
        fix = did_you_mean(element.kind.name, kinds.block_types()) + "syllaba_schema lists the types."
        yield Diagnostic.error(element, "unknown-type", named, fix)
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
    return Diagnostic.error(
        element, "unknown-field" if fault.unknown else "invalid-field", fault.message, fix, name
    )


def _flaws(element: Element, valid: Model) -> Iterator[Diagnostic]:
    for flaw in valid.flaws():
        yield Diagnostic(flaw.code, flaw.severity, flaw.message, flaw.fix, element.path, element)
    for slot, children in element.children.items():
        if children and children[0].kind.local:
            for child, model in zip(children, getattr(valid, slot), strict=True):
                yield from _flaws(child, model)


def _check_id(view: CourseView, element: Element, parts: list[Element]) -> Iterator[Diagnostic]:
    twins = view.find(element.id)
    if len(twins) > 1:
        others = sorted({each.path for each in twins if each is not element and view.shows(each)})
        message = f"The id {element.id!r} is also used in {', '.join(others[:3]) or 'another section'}."
        yield Diagnostic.error(element, "duplicate-id", message, "Give one of them another id.")
    if parts and len({part.id for part in parts}) < len(parts):
        counts = Counter(part.id for part in parts)
        for part in parts:
            if counts[part.id] > 1:
                yield Diagnostic.error(
                    part, "duplicate-id", f"Two have the id {part.id!r}.", "Give one of them another id."
                )


def _check_references(
    view: CourseView, element: Element, mentioned: list[Reference], mentions: list[Mention]
) -> Iterator[Diagnostic]:
    for reference in dict.fromkeys(mentioned):
        if reference.kind == "file":
            yield from _check_file_used(view, element, reference)
            continue
        mentions.append((element, reference))
        name, wanted = reference.name, " or ".join(reference.expects)
        if (holder := view.names([name])[0]) is None:
            if paths.screen_path(name) not in view.unreadable:
                message = f"It refers to the {wanted} {name!r}, which does not exist."
                fix = "Add that, or correct the id."
                yield Diagnostic.error(element, "broken-link", message, fix, reference.target)
        elif (kind := kinds.KINDS.get(holder[1])) and not kind.is_one_of(reference.expects):
            message, fix = (
                f"It refers to {name!r}, which is not a {wanted}.",
                f"Name a {wanted} in {reference.field}.",
            )
            yield Diagnostic.error(element, "wrong-target", message, fix, reference.target)
        elif kind is kinds.SCREEN:
            yield from quizzes.check_target(view, element, reference)


def _check_file_used(view: CourseView, element: Element, reference: Reference) -> Iterator[Diagnostic]:
    if view.file_hash(reference.name) is None:
        message = f"It uses {reference.name}, which is not in the course."
        fix = "Put the file there, or correct the path; letter case counts."
        is_error = reference.essential and element.path != paths.PLAN_FILE
        report = Diagnostic.error if is_error else Diagnostic.warning
        yield report(element, "missing-file", message, fix, reference.target)
    elif reference.field == "captions" and not reference.name.lower().endswith(".vtt"):
        message, fix = (
            "Browsers read captions only as WebVTT.",
            "Save them as a .vtt file, and set captions to it.",
        )
        yield Diagnostic.warning(element, "missing-captions", message, fix, reference.target)


def _check_screen(view: CourseView, screen: Element) -> Iterator[Diagnostic]:
    if screen.path != paths.screen_path(screen.id):
        message = f"The screen {screen.id!r} belongs in {paths.screen_path(screen.id)}."
        yield Diagnostic.warning(screen, "misnamed-file", message, "Rename the file, or correct its id.")
    listings = len(view.sections_listing(screen.id))
    if listings > 1:
        yield Diagnostic.error(
            screen, "listed-twice", "It is listed more than once.", "Move it to where it belongs."
        )
    elif not listings and paths.COURSE_FILE not in view.unreadable:
        message = "No section lists it, so learners will not see it."
        yield Diagnostic.warning(screen, "unlisted-screen", message, "Move it into a section.")


def _check_listing(view: CourseView, section: Element) -> Iterator[Diagnostic]:
    for id, holder in zip(section.listed, view.names(section.listed), strict=True):
        if not (holder and holder[1] == "screen") and paths.screen_path(id) not in view.unreadable:
            message = f"It lists the screen {id!r}, which does not exist."
            fix = f"Bring {paths.screen_path(id)} back, or call syllaba_remove with that id."
            yield Diagnostic.error(section, "missing-screen", message, fix, f"id:{id}")


def _check_size(view: CourseView, course: Element) -> Iterator[Diagnostic]:
    if sum(len(section.listed) for section in view.sections()) > limits.SCREENS:
        message = f"The course has more than the limit of {limits.SCREENS:,} screens."
        yield Diagnostic.error(course, "limit", message, "Split it into several courses.")


def _check_theme(_: CourseView, course: Element) -> Iterable[Diagnostic]:
    return accessibility.check_theme(course, theme) if (theme := course.data.get("theme")) else ()


def _check_objective(view: CourseView, objective: Element) -> Iterator[Diagnostic]:
    # Until the first screen is written, the plan has nothing to name.
    if not objective.data.get("questions") and any(section.listed for section in view.sections()):
        fix = "Write a question for it, and add its id to questions."
        yield Diagnostic.warning(objective, "unassessed-objective", "No question assesses it.", fix)


Rule = Callable[[CourseView, Element], Iterable[Diagnostic]]
_RULES: dict[str, Rule] = {
    "course": _check_size,
    "section": _check_listing,
    "screen": _check_screen,
    "objective": _check_objective,
}
_RULES_IF_VALID: dict[str, Rule] = {"course": _check_theme, "component": components.check_props}
