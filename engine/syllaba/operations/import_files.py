"""Lessons, decks and question banks from other formats."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pydantic import Field

from syllaba.caller import Progress
from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, Paged, job
from syllaba.operations.writing import Writing


class Import(Paged):
    paths: list[str] = Field(
        min_length=1, description="Files or folders in the course, or in a folder that the author allowed."
    )
    dry_run: bool = False
    again: bool = Field(False, description="Add a copy of what was imported before.")
    offset: int = Field(0, ge=0, le=10**9, description="Lists more notes, and imports nothing.")


@job("syllaba_import", whole_course=True)
def import_files(job: Job, request: Import) -> Answer:
    """Import Markdown, Word or PowerPoint as screens, and GIFT, CSV or xlsx as questions, in one change.
    Originals go to sources/ and images to media/. The notes list what was not carried over."""
    from syllaba.importers.files import is_bank
    from syllaba.importers.intake import Intake
    from syllaba.importers.keeping import Keeping
    from syllaba.importers.placing import place
    from syllaba.importers.reach import Reach
    from syllaba.operations.reimport import Reimport
    from syllaba.translation.tags import source_language

    dry_run = request.dry_run or request.offset > 0
    language = job.read(lambda now: source_language(now.course))
    intake = Intake(Reach(job.root, job.caller), Keeping(None if dry_run else job.store_file), language)
    tell = _in_percent(job.progress)
    tell(0, "Looking for files")
    files = [listed for path in request.paths for listed in intake.listed(path)]
    # Learners are taught first and tested afterwards, except where a book's contents give a bank its place.
    files.sort(key=lambda each: is_bank(each.chapter.path.suffix) and not each.chapter.title)

    def reading(at: int, done: int, total: int) -> None:
        tell(40 * (at + done / max(total, done, 1)) / len(files), f"Reading {files[at].chapter.path.name}")

    for at, listed in enumerate(files):
        reading(at, 0, 1)
        intake.read(listed, partial(reading, at))
    addresses = intake.addresses()
    for at, (source, address) in enumerate(addresses):
        tell(40 + 10 * at / len(addresses), "Copying images")
        intake.follow(source, address)

    reimport = Reimport(job, intake.sources)

    def add(draft: Writing) -> Answer:
        earlier = reimport.sections(draft, may_copy=dry_run or request.again)
        answer = place(
            intake, draft, lambda share: tell(50 + 30 * share, "Adding screens"), earlier, dry_run=dry_run
        )
        tell(80, "Checking" if dry_run else "Checking and saving")
        return answer

    tell(50, "Adding screens")
    named = ", ".join(Path(each).name for each in request.paths[:5])
    answer = job.commit(add, f"import {named}", dry_run=dry_run)
    notes = (note.to_json(file) for file, note in intake.notes())
    return answer | {"notes": request.page(notes)} | ({"dry_run": True} if dry_run else {})


def _in_percent(progress: Progress) -> Callable[[float, str], None]:
    """Progress only rises, and is told a hundred times at most."""
    told = -1

    def tell(percent: float, doing: str) -> None:
        nonlocal told
        if int(percent) > told:
            progress(told := int(percent), 100, doing)

    return tell
