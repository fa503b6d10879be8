"""Finds what is wrong or unfinished in a course."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from unicodedata import normalize

from syllaba import limits
from syllaba.course import components, jsontext, kinds, paths
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.references import Reference, references
from syllaba.course.rules import (
    accessibility,
    citations,
    narration,
    quizzes,
    renames,
    routes,
    tracking,
    variables,
    wiring,
)
from syllaba.course.rules.content import SCHEMA_CODES, check_content
from syllaba.course.rules.facts import Mention, is_bank
from syllaba.course.view import CourseView

__all__ = ["SCHEMA_CODES", "check", "check_alone", "check_content", "check_file", "shown", "validate"]

_NOTABLE = frozenset({"layer", "button", "quiz"})
"""The types that are judged with the rest of their screen, as hidden blocks are."""
_SOURCE_CODE = (".css", ".html", ".js", ".json")
Twins = dict[str, dict[str, int]]
"""For an id that is used twice: the first few files within the caller's scope, and how often each has it."""


def validate(view: CourseView) -> Iterator[Diagnostic]:
    yield from _check_files(view)
    found: list[Diagnostic] = []
    mentions: list[Mention] = []
    twins: Twins = {}
    for document in view.read_all():
        elements = document.root.walk()
        found += _check_named(view, [each for each in elements if not each.kind.local], mentions, twins)
        found += check_file(view, elements, document.source)
        if document.came_with_own_keys:
            found += renames.check(view, elements)
    # A file that cannot be read may hold the link or the action that seems to be missing.
    if view.file_hash(paths.COURSE_FILE) and not any(map(paths.is_document, view.unreadable)):
        uses = variables.uses(view.course_parts("variables"), mentions)
        found += (*variables.check(uses.values()), *routes.check(view, mentions, uses), *tracking.check(view))
    yield from shown(view, found)


def check_alone(view: CourseView, root: Element) -> list[Diagnostic]:
    """One file's diagnostics, without those that take the whole course to find."""
    elements = root.walk()
    return list(shown(view, check(view, elements) + check_file(view, elements)))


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
    files = view.source.paths()
    if view.scope is None and any(path.startswith("plans/") for path in files):
        from syllaba.course.plan_versions import Records

        yield from Records(view).problems
    for path in files:
        is_code = path.endswith(_SOURCE_CODE) and not path.startswith(
            ("screens/", "sources/", "plans/", "translations/", paths.COMMENTS, *paths.ROOT_FILES)
        )
        if not (is_code and view.shows_file(path)):
            continue
        if components.is_schema(path):
            yield from components.check_schema(view, path)
        elif line := jsontext.conflict_line(view.content(path)):
            yield Diagnostic.of_file(path, jsontext.conflicted(line))


def check(view: CourseView, elements: Iterable[Element]) -> list[Diagnostic]:
    """The diagnostics of these elements. An option is checked with its block."""
    return _check_named(view, dict.fromkeys(each.owner for each in elements), [], {})


def _check_named(
    view: CourseView, elements: Iterable[Element], mentions: list[Mention], twins: Twins
) -> list[Diagnostic]:
    """`mentions` gathers their references to ids, and `twins` what is known of shared ids."""
    found: list[Diagnostic] = []
    for element in elements:
        found += (own := check_content(element))
        if (id := element.id) not in twins and len(holders := view.find(id)) > 1:
            # An unreadable file is known only as it last was, and the block may have left it since.
            holders = [each for each in holders if each.path not in view.unreadable]
            if len(holders) > 1:
                files = Counter(each.path for each in holders if view.shows(each))
                twins[id] = dict(sorted(files.items())[:4])
        if id in twins:
            found.append(_duplicate(element, twins[id]))
        if parts := element.children and element.parts():
            found += _check_local_ids(parts)
        for part in (element, *parts):
            if mentioned := references(part):
                found += _check_references(view, part, mentioned, mentions)
            if not wiring.FIELDS.isdisjoint(part.data):
                found += wiring.check(view, part)
        if element.kind.name in _RULES and element.kind.model:
            is_valid = not own or not any(each.code in SCHEMA_CODES for each in own)
            for rule in _RULES[element.kind.name]:
                found += rule(view, element) if is_valid or rule not in _ONLY_IF_VALID else ()
    return found


def check_file(view: CourseView, elements: list[Element], source: bytes | None = None) -> list[Diagnostic]:
    """What shows only when a file's elements are taken together. They come in reading order.

    `source` is the file's content, if the elements are unedited. Most files are cleared by a look at it.
    """
    root = elements[0]
    found: list[Diagnostic] = []
    if source is None or accessibility.may_have_faults(source):
        found += accessibility.check_markdown(elements)
    if root.kind is kinds.SCREEN:
        notable = [
            each
            for each in elements
            if not each.kind.local
            and (each.kind.name in _NOTABLE or "hidden" in each.data or "cue" in each.data)
        ]
        if notable:
            found += narration.check_cues(root, notable)
            found += wiring.check_screen(view, elements)
        if is_bank(root):
            found += quizzes.check_bank(root)
        elif "role" in root.data or "requires" in root.data:
            found += routes.check_screen(view, root)
        for each in notable:
            if each.kind.name == "quiz":
                found += quizzes.check_quiz(view, each)
    else:
        found += narration.check_cues(root, root.children.get("events", ()))
    return found


def _duplicate(element: Element, files: dict[str, int]) -> Diagnostic:
    others = [path for path, count in files.items() if count > (path == element.path)]
    message = f"The id {element.id!r} is also used in {', '.join(others[:3]) or 'another section'}."
    return Diagnostic.error(element, "duplicate-id", message, "Give one of them another id.")


def _check_local_ids(parts: list[Element]) -> list[Diagnostic]:
    ids = [part.data["id"] for part in parts]
    if len(set(ids)) == len(ids):
        return []
    counts, fix = Counter(ids), "Give one of them another id."
    twins = (part for part in parts if counts[part.id] > 1)
    return [Diagnostic.error(part, "duplicate-id", f"Two have the id {part.id!r}.", fix) for part in twins]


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
            if not view.hiding(name):
                message = f"It refers to the {wanted} {name!r}, which does not exist."
                fix = renames.advice(view, name) or "Add that, or correct the id."
                yield Diagnostic.error(element, "broken-link", message, fix, reference.target)
        elif (kind := kinds.KINDS.get(holder[1])) and not kind.is_one_of(reference.expects):
            message = f"It refers to {name!r}, which is not a {wanted}."
            fix = f"Name a {wanted} in {reference.field}."
            yield Diagnostic.error(element, "wrong-target", message, fix, reference.target)
        elif kind is kinds.SCREEN:
            yield from quizzes.check_target(view, element, reference)


def _with_other_accents(view: CourseView, path: str) -> str | None:
    """A name that came from a Mac looks the same on the screen."""
    return next(filter(view.file_hash, (normalize("NFC", path), normalize("NFD", path))), None)


def _check_file_used(view: CourseView, element: Element, reference: Reference) -> Iterator[Diagnostic]:
    if view.file_hash(reference.name) is None:
        message = f"It uses {reference.name}, which is not in the course."
        fix = "Put the file there, or correct the path; letter case counts."
        if reference.name.startswith("media/"):
            fix += " If it was renamed, try `syllaba relink`."
        if not reference.name.isascii() and (twin := _with_other_accents(view, reference.name)):
            fix = f"The file is {twin!a}, with its accents written otherwise. Rename it, or use that name."
        is_error = reference.essential and element.path != paths.PLAN_FILE and reference.field != "cites"
        report = Diagnostic.error if is_error else Diagnostic.warning
        yield report(element, "missing-file", message, fix, reference.target)
    elif reference.field == "captions" and not reference.name.lower().endswith(".vtt"):
        message = "Browsers read captions only as WebVTT."
        fix = "Save them as a .vtt file, and set captions to it."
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
        # A quiz would go out without these questions.
        is_needed = is_bank(screen) and any(e.kind.name == "quiz" for e in view.referrers(f"id:{screen.id}"))
        report = Diagnostic.error if is_needed else Diagnostic.warning
        message = "No section lists it, so learners will not see it."
        yield report(screen, "unlisted-screen", message, "Move it into a section.")


def _check_listing(view: CourseView, section: Element) -> Iterator[Diagnostic]:
    for id, holder in zip(section.listed, view.names(section.listed), strict=True):
        if not (holder and holder[1] == "screen") and paths.screen_path(id) not in view.unreadable:
            message = f"It lists the screen {id!r}, which does not exist."
            fix = f"Bring {paths.screen_path(id)} back, or call syllaba_remove with that id."
            fix = renames.advice(view, id) or fix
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
_RULES: dict[str, tuple[Rule, ...]] = {
    "course": (_check_size, _check_theme),
    "section": (_check_listing,),
    "screen": (_check_screen, citations.check, narration.check),
    "component": (components.check_props,),
    "objective": (_check_objective,),
}
_ONLY_IF_VALID = (_check_theme, components.check_props)
