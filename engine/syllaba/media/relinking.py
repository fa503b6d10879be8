"""Finishes the renames in media/ that were made in a file manager, or on a branch that has been merged."""

from collections import defaultdict
from collections.abc import Iterator

from syllaba.course.draft import Draft
from syllaba.course.view import Source
from syllaba.journal.past import Past
from syllaba.media import credits, usage
from syllaba.media.moving import Move


def follow_renames(draft: Draft, past: Past, *, may_approve: bool) -> Iterator[tuple[str, str, list[str]]]:
    """Each path that was still named, with the one that is named now, and the notes on that."""
    now, listed = successors(draft.source, past), draft.source.paths()
    files = (*usage.code_files(listed), *usage.translation_files(listed)) if now else ()
    named = {each.path for file in files for each in usage.mentions(usage.text_in(draft, file), now, file)}
    for old, new in now.items():
        credit = draft.file_hash(credits.path_for(old))
        is_stranded = credit and not draft.file_hash(credits.path_for(new))
        if is_stranded:
            draft.put_stored(credits.path_for(new), credit)
            draft.edits.files[credits.path_for(old)] = None
        if is_stranded or old in named or draft.referrers(f"file:{old}"):
            move = Move(draft, old, new, may_approve=may_approve)
            move.redirect()
            if is_stranded or move.followed:
                yield old, new, move.notes


def successors(source: Source, past: Past) -> dict[str, str]:
    """A file has no key, so it is known by its bytes. Of several that have them, none is chosen."""
    holders = defaultdict[str, list[str]](list)
    for path, digest in source.hashes_under(usage.FOLDER).items():
        if usage.is_managed(path):
            holders[digest].append(path)
    return {
        path: holders[digest][0]
        for path, digest in past.removed_under(usage.FOLDER).items()
        if usage.is_managed(path) and len(holders[digest]) == 1
    }
