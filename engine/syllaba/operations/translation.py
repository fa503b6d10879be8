"""The texts of a language: listed, translated, counted and approved."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from syllaba.course import ids
from syllaba.course.faults import did_you_mean
from syllaba.errors import Rejected
from syllaba.operations.call import Reading
from syllaba.operations.declare import Answer, Arguments, Paged, reads, writes
from syllaba.operations.seen import entry_key
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.translation.editing import Editor, Finder
    from syllaba.translation.store import Standing, Translation

Within = Annotated[str | None, Field(description='Only this section, screen or block, or "plan".')]
_ROW_BYTES = 3500
_STATES = ("missing", "stale", "current", "approved")


class Table(Paged):
    language: str
    within: Within = None
    state: Literal["todo", "missing", "stale", "current", "approved", "media"] | None = Field(
        None, description="todo is missing or stale; media lists what can be replaced."
    )


@reads("syllaba_translation_table")
def table(reading: Reading, request: Table) -> Answer:
    """List the texts to translate into a language, each with its source, context, glossary terms, state and
    translation; a stale one also with its old source. After saving some, ask for todo from offset 0."""
    from syllaba.translation import selecting, tags
    from syllaba.translation.store import Translation

    course = reading.course
    translation = Translation(course, tags.target(course, request.language))

    texts = translation.of_all(selecting.elements_within(course, request.within))
    found = (each for each in texts if is_in_state(each, request.state))
    return {
        "language": translation.language,
        "source_language": tags.source_language(course),
        **_noted(selecting.left_out(course, request.within)),
        "texts": _rows(reading, translation, request.page(part for each in found for part in _parts(each))),
    }


def is_in_state(standing: "Standing", state: str | None) -> bool:
    """Besides a text's own states there are `todo` and `media`."""
    if state == "media":
        from syllaba.translation.markup import Form

        return standing.text.form is Form.MEDIA
    if state == "todo":
        return standing.needs_work
    return standing.state == state if state else standing.state != "shared"


def _noted(notes: list[str]) -> Answer:
    return {"notes": notes} if notes else {}


def _parts(standing: "Standing") -> list[tuple["Standing", int, int]]:
    """An answer would cut a long row short, so such a text is given in several."""
    length = sum(len(each.encode()) for each in (standing.source, *standing.entry.values()))
    count = 1 + length // _ROW_BYTES
    return [(standing, at, count) for at in range(count)]


def _rows(
    reading: Reading, translation: "Translation", found: Iterator[tuple["Standing", int, int]]
) -> Iterator[Answer]:
    from syllaba.translation.context import Glossary, context_of

    glossary = Glossary(translation)
    for each, at, count in found:
        text, old = each.text, each.entry.get("source")
        reading.showed(entry_key(each.path, each.name), {"source": each.source, "text": each.wording})
        words = {
            "source": text.source,
            "text": each.wording and translation.unkeyed(each.wording, text.form),
            "old_source": old and old != each.source and translation.unkeyed(old, text.form),
        }
        row: Answer = {"id": text.address, "field": text.field, "state": each.state}
        for name, value in words.items():
            row[name] = value and value[len(value) * at // count : len(value) * (at + 1) // count]
        broken = translation.broken.get(each.path)
        row |= {
            "part": count > 1 and f"{at + 1} of {count}: join the parts, and translate them as one text",
            "problem": f"{each.path} cannot be read: {broken.reason}." if broken else each.problem,
            "context": context_of(text),
            "terms": glossary.terms_in(text),
        }
        yield {name: value for name, value in row.items() if value}


class Wording(Arguments):
    id: str
    field: str
    text: str | None = Field(description="null removes it. For media, another file's path.")


class Translate(Arguments):
    language: str
    texts: list[Wording] = Field(min_length=1)


@writes("syllaba_translate_text", destructive=True)
def translate_text(draft: Writing, request: Translate) -> Answer:
    """Save translations, all or nothing. Take id and field from syllaba_translation_table. Links,
    {var:…}, [[blanks]], code and other markup must survive. Only a person can approve."""
    from syllaba.translation import editing, tags

    editor = editing.Editor(draft, tags.target(draft, request.language))
    finder = editing.Finder(editor.translation)
    named = Counter((each.id, each.field) for each in request.texts)
    problems = []
    for each in request.texts:
        problem = (
            "It is given twice." if named[each.id, each.field] > 1 else _put(draft, editor, finder, each)
        )
        if problem:
            problems.append({"text": f"{each.id[:100]} {each.field[:100]}", "problem": problem})
    if problems:
        raise editing.refusal(problems, len(request.texts), "Correct those, and send the whole batch again.")
    return {"language": editor.translation.language, "changed": editor.save()}


def _put(draft: Writing, editor: "Editor", finder: "Finder", wording: Wording) -> str | None:
    try:
        element = draft.get(wording.id)
    except Rejected as rejection:
        if rejection.code != "unknown-id":
            raise
        raise Rejected(rejection.code, f"{rejection.message} No text was saved.", rejection.hint) from None
    if not draft.shows(element):
        return "It is outside your section."
    fields = finder.fields_of(element)
    if (standing := fields.get(wording.field)) is None:
        known = ", ".join(fields) or "none"
        return f"It has no such text. {did_you_mean(wording.field, fields)}Its texts: {known}."
    if wording.text is None:
        return editor.remove(standing, with_approval=not draft.caller.is_agent)
    return editor.put(standing, editor.translation.keyed(wording.text, standing.text.form))


class Status(Arguments):
    language: str | None = Field(None, description="By default every translation.")


@reads("syllaba_translation_status")
def status(reading: Reading, request: Status) -> Answer:
    """Count each language's missing, stale, current and approved texts, and say whether it can be built."""
    from syllaba.translation import selecting, tags

    course = reading.course
    languages = [tags.target(course, request.language)] if request.language else tags.translated_into(course)
    return {
        "source_language": tags.source_language(course),
        "languages": [_counted(reading, each) for each in languages],
    } | _noted(selecting.left_out(course))


def _counted(reading: Reading, language: str) -> Answer:
    from syllaba.translation import checking, selecting
    from syllaba.translation.store import Translation

    course = reading.course
    translation = Translation(course, language)
    wording, plan = Counter[str](), Counter[str]()
    is_ready = not selecting.left_out(course)
    for each in translation.of_all(selecting.elements_within(course)):
        (plan if each.text.is_planning else wording)[each.state] += 1
        if is_ready and each.needs_work and checking.is_delivered(course, each.text.element.root):
            is_ready = False
    answer: Answer = {"language": language, "ready": is_ready} | {state: wording[state] for state in _STATES}
    if plan:
        answer["plan"] = {state: plan[state] for state in _STATES}
    broken = [checking.broken_file(*each, blocks=True).to_json() for each in translation.broken.items()]
    return answer | ({"diagnostics": broken[:20]} if broken else {})


class Approve(Arguments):
    language: str | None = Field(None, description="Needed once the course has several translations.")
    within: Within = None


@writes("syllaba_translate_approve", listed=False, person_only=True)
def approve(draft: Writing, request: Approve) -> Answer:
    """Approve the current translations of what learners see, or of the plan, as they are worded now."""
    from syllaba.translation import editing, selecting, tags

    editor = editing.Editor(draft, tags.chosen(draft, request.language))
    found = list(editor.translation.of_all(selecting.elements_within(draft, request.within or ids.COURSE)))
    counts = Counter(each.state for each in found)
    if not (counts["current"] or counts["approved"]):
        message = f"Nothing there has a current translation into {editor.translation.language}."
        raise Rejected("untranslated", message, "`syllaba translate status` shows what there is.")
    for each in found:
        if each.state == "current":
            editor.approve(each, draft.caller.author)
    left = {state: counts[state] for state in ("missing", "stale")}
    return {"language": editor.translation.language, "approved": editor.save()} | left
