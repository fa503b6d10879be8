"""What is wrong or unfinished in a translation."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from syllaba.course import components, keyed_files, kinds
from syllaba.course.diagnostics import Diagnostic
from syllaba.course.document import Element
from syllaba.course.jsontext import Unreadable
from syllaba.course.rules import narration
from syllaba.course.rules.content import check_content
from syllaba.course.view import CourseView
from syllaba.translation import tags
from syllaba.translation.edition import Edition
from syllaba.translation.markup import Form
from syllaba.translation.selecting import elements_within
from syllaba.translation.store import Standing, Translation, read_entries
from syllaba.translation.texts import VALUES, Text


def broken_file(path: str, problem: Unreadable, *, blocks: bool) -> Diagnostic:
    """It is an error only for whoever needs that language."""
    found = Diagnostic.of_file(path, problem)
    severity = found.severity if blocks else "warning"
    message = f"{found.message} Its texts count as missing."
    return Diagnostic("unreadable-translation", severity, message, found.fix, path, line=found.line)


def check_files(view: CourseView, needed: Iterable[str] = ()) -> Iterator[Diagnostic]:
    for path in filter(keyed_files.is_keyed, view.source.paths()):
        if not path.startswith(tags.FOLDER):
            continue
        if (language := tags.language_of(path)) is None:
            message = f"{path} is not in a folder that is named by a language tag, so it is not used."
            yield Diagnostic("unreadable-translation", "warning", message, "Move it, or remove it.", path)
            continue
        try:
            read_entries(view.content(path))
        except Unreadable as problem:
            yield broken_file(path, problem, blocks=language in needed)


def untranslated(view: CourseView, standing: Standing, language: str) -> Diagnostic:
    text = standing.text
    if standing.state == "missing":
        message = f"Its {text.field} has no translation into {language}."
    else:
        cause = standing.problem or "The source has changed since."
        message = f"The translation of its {text.field} into {language} is stale. {cause}"
    fix = "Translate it: syllaba_translation_table and `syllaba translate export` list what is left."
    report = Diagnostic.error if is_delivered(view, text.element.root) else Diagnostic.warning
    return report(text.element, f"{standing.state}-translation", message, fix, f"{language}:{text.field}")


def is_delivered(view: CourseView, root: Element) -> bool:
    """Learners see neither the plan nor a screen that no section lists."""
    return root.kind is kinds.COURSE or (root.kind is kinds.SCREEN and bool(view.sections_listing(root.id)))


def _new_errors(view: CourseView, source: Element, translated: Element) -> list[Diagnostic]:
    """The errors that a block has only in translation, such as a prop that has grown too long."""

    def errors(element: Element) -> list[Diagnostic]:
        found = [each for each in check_content(element) if each.severity == "error"]
        is_component = element.kind.name == "component" and not found
        return found + list(components.check_props(view, element) if is_component else ())

    found = errors(translated)
    had = {(each.code, each.message) for each in errors(source)} if found else set()
    return [each for each in found if (each.code, each.message) not in had]


def confusions(standings: Iterable[Standing], language: str) -> Iterator[Diagnostic]:
    """Answers and values that are told apart in only one of the two languages."""
    by_wording: dict[tuple[object, str], Standing] = {}
    by_source: dict[tuple[object, str], Standing] = {}
    for each in (each for each in standings if each.is_usable and _is_compared(each.text)):
        text, wording, source = each.text, each.entry["text"].strip(), each.source.strip()
        if (other := by_wording.setdefault((text.steps[0], wording), each)).source.strip() != source:
            fault = "reads the same as the {}, though their sources differ"
        elif (other := by_source.setdefault((text.steps[0], source), each)).entry["text"].strip() != wording:
            fault = "differs from the {}, though their sources are the same"
        else:
            continue
        message = (
            f"In {language} its {text.field} {fault.format(f'{other.text.field} of {other.text.address}')}."
        )
        yield Diagnostic.warning(text.element, "ambiguous-translation", message, "Reword one.", language)


def _is_compared(text: Text) -> bool:
    element = text.element
    is_answer = element.kind.local and "question" in element.owner.kind.traits and text.field != "feedback"
    return text.form is not Form.MEDIA and (is_answer or text.steps[0] == VALUES)


def check(view: CourseView, language: str) -> Iterator[Diagnostic]:
    """All that stands between the course and a build in this language."""
    translation = Translation(view, language)
    edition = Edition(translation)
    for owner in (each for each in elements_within(view) if not each.kind.local):
        standings = list(translation.of_all((owner, *owner.parts())))
        yield from (untranslated(view, each, language) for each in standings if each.needs_work)
        yield from confusions(standings, language)
        for each in misfits(edition, owner, standings):
            yield in_language(each, language)
        if any(each.is_usable and each.text.steps == ("narration",) for each in standings):
            yield from _check_narration(edition, owner, standings)


def _check_narration(edition: Edition, screen: Element, standings: list[Standing]) -> Iterator[Diagnostic]:
    view, language = edition.translation.view, edition.translation.language
    spoken = replace(screen, data=edition.data(screen, standings))
    for each in (
        *narration.check_in(view, view.course, spoken, language),
        *narration.check_cues(spoken, screen.walk()),
    ):
        element = screen if each.element is spoken else each.element
        message, subject = f"In {language}: {each.message}", f"{language}:{each.subject}"
        yield each._replace(element=element, message=message, subject=subject)


def in_language(found: Diagnostic, language: str) -> Diagnostic:
    message, fix = f"In {language}: {found.message}", "Correct the translation."
    return found._replace(code="invalid-translation", message=message, fix=fix)


def misfits(edition: Edition, owner: Element, standings: list[Standing]) -> list[Diagnostic]:
    own = [each for each in standings if each.text.element is owner]
    if not any(each.is_usable and each.text.is_constrained for each in own):
        return []
    copy = Element(
        owner.kind, edition.data(owner, own), owner.key, owner.parent, owner.slot, owner.children, owner.file
    )
    return _new_errors(edition.translation.view, owner, copy)
