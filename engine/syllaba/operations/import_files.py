"""Lessons from other formats."""

from pathlib import Path

from pydantic import Field

from syllaba.operations.call import Job
from syllaba.operations.declare import Answer, Arguments, job


class Import(Arguments):
    paths: list[str] = Field(
        min_length=1, description="Files in the course's folder, or in a folder that the author allowed."
    )


@job("syllaba_import", whole_course=True)
def import_files(job: Job, request: Import) -> Answer:
    """Import Markdown lessons as one change: each file becomes a section and its headings screens, and its
    images are copied to media/. The notes list what could not be brought over."""
    from syllaba.importers.intake import Intake
    from syllaba.importers.reach import Reach

    intake = Intake(Reach(job.root, job.caller), job.store_file)
    files = len(request.paths)
    for done, path in enumerate(request.paths):
        job.progress(done, None, f"Reading {path}")
        intake.read(path)
    addresses = intake.addresses()
    total = files + len(addresses) + 1
    for done, (source, address) in enumerate(addresses, files):
        if address.is_image:
            job.progress(done, total, "Copying images")
        intake.follow(source, address)
    job.progress(total - 1, total, "Adding screens")
    return job.commit(intake.add_to, f"import {', '.join(Path(each).name for each in request.paths[:5])}")
