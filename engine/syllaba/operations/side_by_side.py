"""A translation for a person: whole texts beside their sources, edited and approved as they were seen."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from syllaba.course import keyed_files, kinds, paths
from syllaba.course.jsontext import Style
from syllaba.errors import Rejected
from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Arguments, reads, writes
from syllaba.operations.seen import stale
from syllaba.operations.translation import Within, is_in_state
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.translation.editing import Editor
    from syllaba.translation.store import Standing, Translation


class InLanguage(Arguments):
    language: str


class Rows(InLanguage):
    within: Within = None
    state: Literal["todo", "stale", "current", "approved", "media"] | None = None
    words: str = Field("", description="That the source or the translation holds.")
    start: int = Field(
        0, ge=0, le=10**9, description="The `next` of an answer. Translating does not shift it."
    )
    limit: int = Field(40, ge=1, le=1000)
    ids: list[str] | None = Field(None, description="In place of all that, the texts of these elements.")


@reads("syllaba_translation_rows", listed=False, whole_course=True)
def rows(reading: Reading, request: Rows) -> Answer:
    """Give a page of texts with their translations, and of a stale one what changed in its source."""
    from syllaba.render.language import is_right_to_left
    from syllaba.translation import selecting, tags
    from syllaba.translation.store import Translation

    course = reading.course
    translation = Translation(course, tags.target(course, request.language))
    source, found = tags.source_language(course), list["Standing"]()
    answer: Answer = {
        "language": translation.language,
        "direction": "rtl" if is_right_to_left(translation.language) else "ltr",
        "source_language": source,
        "source_direction": "rtl" if is_right_to_left(source) else "ltr",
        "notes": selecting.left_out(course, request.within),
    }
    if request.ids is not None:
        roots = [course.course] if paths.PLAN_FILE in course.unreadable else [course.course, course.plan]
        named = (each for id in request.ids for each in course.find(id))
        found += translation.of_all(dict.fromkeys((*roots, *named)))
        return answer | {"texts": _rows(translation, found)}
    elements = enumerate(selecting.elements_within(course, request.within))
    for at, element in islice(elements, request.start, None):
        wanted = [each for each in translation.of(element) if _is_wanted(each, request)]
        if wanted and len(found) >= request.limit and not element.kind.local:
            answer["next"] = at
            break
        found += wanted
    return answer | {"texts": _rows(translation, found)}


def _is_wanted(standing: "Standing", request: Rows) -> bool:
    from syllaba.operations.search import folded

    fits = is_in_state(standing, request.state)
    return fits and folded(request.words) in folded(f"{standing.text.source}\n{standing.wording or ''}")


def _wording(translation: "Translation", standing: "Standing") -> str:
    return translation.unkeyed(standing.wording or "", standing.text.form)


def _rows(translation: "Translation", found: "list[Standing]") -> list[Answer]:
    from syllaba.course.words_changed import words_changed
    from syllaba.operations.overview import gist
    from syllaba.translation.context import Glossary, context_of

    def row(standing: "Standing") -> Answer:
        text, old, root = standing.text, standing.entry.get("source"), standing.text.element.root
        has_changed = old and old != standing.source and standing.wording
        return {
            "id": text.address,
            "field": text.field,
            "name": text.name,
            "type": text.element.kind.name,
            "owner": text.element.owner.id,
            "form": text.form.name.lower(),
            "place": gist(root) or root.id if root.kind is kinds.SCREEN else root.kind.name.capitalize(),
            "file": root.path,
            "state": standing.state,
            "source": text.source,
            "text": _wording(translation, standing),
            "pieces": words_changed(translation.unkeyed(str(old), text.form), text.source)
            if has_changed
            else [],
            "problem": standing.problem,
            "context": context_of(text),
            "terms": glossary.terms_in(text),
        }

    glossary = Glossary(translation)
    return list(map(row, found))


@writes("syllaba_translation_start", listed=False, whole_course=True)
def start(draft: Writing, request: InLanguage) -> Answer:
    """Add a language, with nothing translated yet."""
    from syllaba.translation import tags

    language = tags.target(draft, request.language)
    if language not in tags.translated_into(draft):
        empty = Style().dump({"format": keyed_files.FORMAT, "entries": {}})
        draft.put_file(f"{tags.FOLDER}/{language}/course.json", empty)
    return {"language": language}


class Shown(Arguments):
    """A text as the person saw it."""

    id: str
    field: str
    source: str
    text: str


def _standings(draft: Writing, editor: "Editor", texts: list[Shown]) -> Iterator["Standing"]:
    from syllaba.translation.editing import Finder

    finder = Finder(editor.translation)
    for each in texts:
        if (standing := finder.fields_of(draft.get(each.id)).get(each.field)) is None:
            raise Rejected("unknown-field", "The course no longer has this text.", "Undo its removal first.")
        yield standing


class Reword(InLanguage):
    shown: Shown
    text: str = Field(description="Blank removes the translation.")


@writes("syllaba_translation_reword", listed=False, whole_course=True)
def reword(draft: Writing, request: Reword) -> Answer:
    """Save one translation, unless someone else has changed it. If its source has changed, it is stale."""
    from syllaba.translation import editing, tags

    editor = editing.Editor(draft, tags.target(draft, request.language))
    translation, shown = editor.translation, request.shown
    (standing,) = _standings(draft, editor, [shown])
    if (now := _wording(translation, standing)) not in (shown.text, request.text):
        raise stale("The translation", {"text": now}, "has changed since you read it")
    wording, source = (translation.keyed(each, standing.text.form) for each in (request.text, shown.source))
    problem = (
        editor.put(standing, wording, source)
        if wording.strip()
        else editor.remove(standing, with_approval=not draft.caller.is_agent)
    )
    if problem:
        raise Rejected("invalid-translation", problem, "Correct the translation.")
    editor.save()
    (saved,) = _standings(draft, editing.Editor(draft, translation.language), [shown])
    return {"row": _rows(translation, [saved])[0]}


class ApproveShown(InLanguage):
    texts: list[Shown] = Field(min_length=1)


@writes("syllaba_translation_approve_shown", listed=False, whole_course=True)
def approve_shown(draft: Writing, request: ApproveShown) -> Answer:
    """Approve current translations, if each still reads as it was shown."""
    from syllaba.translation import editing, tags

    editor = editing.Editor(draft, tags.target(draft, request.language))
    for shown, standing in zip(request.texts, _standings(draft, editor, request.texts), strict=True):
        is_same = (standing.text.source, _wording(editor.translation, standing)) == (shown.source, shown.text)
        if not (is_same and standing.is_usable):
            message = "A text is not as it was shown, or is not translated, so none was approved."
            raise Rejected("stale", message, "Read it again, and then approve it.")
        if standing.state == "current":
            editor.approve(standing, draft.caller.author)
    return {"approved": editor.save()}
