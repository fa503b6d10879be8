"""Takes back fields and whole files."""

import codecs
from collections.abc import Callable
from typing import Any

from syllaba import limits
from syllaba.course import jsontext, paths
from syllaba.course.difference import EXISTS, FILE, Part, Step, unkeyed
from syllaba.course.document import Element
from syllaba.course.fields import Role
from syllaba.journal.blobs import Blobs
from syllaba.undo import passages
from syllaba.undo.attempt import Attempt, Kept
from syllaba.undo.text_merge import take_back
from syllaba.undo.trails import Trail

CHANGED = Kept("changed-later", "it was changed again later")
OVERLAPS = Kept("changed-later", "a later edit changed the same passage")
NO_COPY = Kept("no-copy", "the history has no copy of it")


def removed_later(key: str) -> Kept:
    return Kept("removed-later", "it was removed later", Part(key, EXISTS))


def same(attempt: Attempt, one: Any, other: Any) -> bool:
    """Equal, if need be after naming screens as they are named today: a link may have lost its screen."""
    return bool(one == other or unkeyed(one, attempt.sketch.id_of) == unkeyed(other, attempt.sketch.id_of))


def revert_fields(attempt: Attempt) -> None:
    sketch = attempt.sketch
    for part, trail in attempt.wanted.items():
        if not part.is_field:
            continue
        if (element := sketch.element(part.key)) is None:
            attempt.kept[part] = attempt.kept.get(Part(part.key, EXISTS)) or removed_later(part.key)
            continue
        value = current = sketch.value(element, part.aspect)
        for step in trail.steps:
            value = _revert_value(attempt, element, step, value)
        if value != current:
            sketch.values[part] = value
            order = list(old.data) if (old := trail.steps[-1].old) else []
            if part.aspect in order[1:]:
                sketch.field_order[part] = order[order.index(part.aspect) - 1]


def _revert_value(attempt: Attempt, element: Element, step: Step, value: Any) -> Any:
    if same(attempt, value, step.after):
        return step.before
    if same(attempt, value, step.before):
        return value
    is_prose = step.part.aspect in element.kind.roles[Role.PROSE]
    if not (
        is_prose
        and isinstance(value, str)
        and all(isinstance(each, str | None) for each in (step.before, step.after))
    ):
        attempt.kept[step.part] = CHANGED
        return value
    text, conflicted = take_back(step.before or "", step.after or "", value, passages.sentences)
    if conflicted:
        attempt.kept[step.part] = OVERLAPS
    return text


def revert_files(attempt: Attempt, blobs: Blobs) -> None:
    for part, trail in attempt.with_aspect(FILE):
        if not paths.is_document(part.key):
            digest = _revert_file(attempt, part, trail, blobs)
            if digest != attempt.sketch.now.file_hash(part.key):
                attempt.sketch.edits.files[part.key] = digest


def _revert_file(attempt: Attempt, part: Part, trail: Trail, blobs: Blobs) -> str | None:
    edits = attempt.sketch.edits
    digest = attempt.sketch.now.file_hash(part.key)

    def text(digest: str) -> str:
        if blobs.file_size(digest) > limits.JSON_BYTES:
            raise ValueError
        content = edits.contents[digest] if digest in edits.contents else blobs.get(digest)
        if b"\0" in content:
            raise ValueError
        return content.decode("utf-8-sig")

    for step in trail.steps:
        before, after = (version and version.hash for version in (step.before, step.after))
        if digest == before:
            continue
        needed = (digest, before) if digest == after else (digest, before, after)
        if not all(each in edits.contents or blobs.has(each) for each in needed if each):
            attempt.kept[part] = NO_COPY
        elif digest == after:
            digest = before
        elif digest and before and after:
            try:
                merged, conflicted = take_back(text(before), text(after), text(digest), _cut_for(part.key))
                has_bom = (edits.contents.get(digest) or blobs.get(digest)).startswith(codecs.BOM_UTF8)
                content = codecs.BOM_UTF8 * has_bom + merged.encode()
                if part.key.endswith(".json"):
                    jsontext.parse(content)
            except (ValueError, jsontext.Unreadable):
                attempt.kept[part] = CHANGED
                continue
            digest = edits.keep(content)
            if conflicted:
                attempt.kept[part] = OVERLAPS
        else:
            attempt.kept[part] = CHANGED if digest else Kept("removed-later", "it was removed later")
    return digest


def _cut_for(path: str) -> Callable[[str], passages.Passages]:
    return passages.sentences if path.lower().endswith((".md", ".txt")) else passages.lines
