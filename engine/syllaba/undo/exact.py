"""Gives a file its earlier bytes back, where the undo has brought back all that they said."""

import orjson

from syllaba.course import paths
from syllaba.course.difference import FILE, Part, substance
from syllaba.course.document import Document
from syllaba.course.jsontext import Style
from syllaba.journal.index import Index
from syllaba.journal.versions import Version
from syllaba.undo.attempt import Attempt
from syllaba.undo.content import CHANGED


def exact_versions(attempt: Attempt, index: Index) -> dict[str, Version | None]:
    edited = attempt.sketch.edits.documents
    exact = {}
    for path, (before, after) in attempt.trails.files.items():
        layout = Part(path, FILE)
        if not paths.is_document(path) or not (path in edited or layout in attempt.wanted):
            continue
        oldest = next(layer for layer in reversed(attempt.trails.layers) if path in layer.run.files)
        if oldest.run.is_lost:
            continue
        current = index.version(path)
        result = edited[path] if path in edited else attempt.untouched.document(path)
        earlier = oldest.old_documents[path]
        is_readable = before is None or before.is_readable
        if (current and current.hash) == (after and after.hash):
            fits = (is_readable or layout in attempt.wanted) and substance(result) == substance(earlier)
        else:
            fits = is_readable and path in edited and _same_layout(result, earlier)
        if fits:
            exact[path] = before
        elif layout in attempt.wanted and (current and current.hash) != (before and before.hash):
            attempt.kept[layout] = CHANGED
    return exact


def _same_layout(result: Document | None, earlier: Document | None) -> bool:
    if not (result and result.source and earlier and earlier.source):
        return False
    same_order = orjson.dumps(result.root.to_json()) == orjson.dumps(earlier.root.to_json())
    return (
        same_order
        and substance(result) == substance(earlier)
        and Style.of(result.source) == Style.of(earlier.source)
    )
