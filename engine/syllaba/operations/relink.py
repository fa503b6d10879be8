"""Finishes the renames that were made in an editor, or on a branch that has been merged."""

from collections.abc import Iterator

from syllaba.course import ids, kinds, paths
from syllaba.course.document import Element
from syllaba.course.references import references, relinked
from syllaba.course.rules import renames
from syllaba.journal.past import Past
from syllaba.operations.call import Call
from syllaba.operations.declare import Answer, Arguments, records
from syllaba.operations.writing import Writing, write


class Relink(Arguments):
    after_merge: bool = False
    """It is then a batch of its own, and no part of the request that an agent last marked."""


@records("syllaba_relink", listed=False, whole_course=True)
def relink(call: Call, request: Relink) -> Answer:
    """Have references to an element's earlier id, or a media file's earlier path, name the present one, and
    write out each key that only the history knows."""
    from syllaba.media.relinking import follow_renames

    def edit(draft: Writing) -> Answer:
        elements = [each for document in draft.read_all() for each in document.root.walk()]
        now = dict(_successors(draft, call.journal.past, elements))
        for element in elements:
            _follow(draft, element, now)
        keyless = [each for each in elements if renames.lacks_key(draft, each)]
        for element in keyless:
            key = element.key.removeprefix(element.key_prefix)
            draft.set_field(element, "key", None if key == element.id else key, after="id")
            if element.kind is kinds.SCREEN and draft.is_free(paths.screen_path(element.id)):
                draft.set_id(element, element.id, element.written_key)
        notes: list[str] = []
        for was, path, own in follow_renames(draft, call.journal.past, may_approve=not call.caller.is_agent):
            now[was] = path
            notes += own
        followed = [{"was": was, "id": id} for was, id in now.items()]
        return {"followed": followed, "keyed": [each.address for each in keyless], "notes": notes}

    if request.after_merge:
        return write(call, edit, "git settle", kind="edit")
    return call.write(edit, None if call.caller.is_agent else "relink")


def _successors(draft: Writing, past: Past, elements: list[Element]) -> Iterator[tuple[str, str]]:
    """Each id that is named and that no element has, with the present id of the last one that had it."""
    named = [found.name for each in elements for found in references(each) if found.kind == "id"]
    # Of a file with a conflict the journal knows only an earlier version, whose ids may no longer hold.
    unread = "\n".join(map(draft.text_of, draft.unreadable))
    for id in dict.fromkeys((*named, *(id for each in elements for id in each.listed))):
        if draft.find(id) or not (element := draft.by_key(next(iter(past.former_keys(id)), id))):
            continue
        if element.path not in draft.unreadable and not ids.mentions(unread, id):
            yield id, element.id


def _follow(draft: Writing, element: Element, now: dict[str, str]) -> None:
    for field in {each.field for each in references(element) if each.kind == "id" and each.name in now}:
        draft.set_field(element, field, relinked(element, field, lambda id: now.get(id, id)))
    for id in [id for id in element.listed if id in now]:
        if not draft.sections_listing(now[id]):
            draft.list_screen(now[id], element, element.listed.index(id))
        draft.unlist(id)
