"""Translations that are made elsewhere: by a translator in a file, or by a language model."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from syllaba.errors import Rejected
from syllaba.operations.call import Job, Reading
from syllaba.operations.declare import Answer, Arguments, job
from syllaba.operations.translation import Within
from syllaba.operations.writing import Writing

if TYPE_CHECKING:
    from syllaba.llm.choice import Choice
    from syllaba.translation.exchange import Incoming, Outgoing

_EVERY = 500
"""Progress is told after so many texts."""


def _telling(job: Job, doing: str, total: int | None = None) -> Callable[[int], None]:
    return lambda done: None if done % _EVERY else job.progress(done, total, doing)


def _outgoing(job: Job, language: str, within: str | None, *, todo: bool) -> "Outgoing":
    from syllaba.translation import checking, selecting, tags
    from syllaba.translation.exchange import Outgoing, units_of
    from syllaba.translation.store import Translation

    def gather(reading: Reading) -> Outgoing:
        course, tell = reading.course, _telling(job, "Finding the texts")
        translation = Translation(course, tags.target(course, language))
        found = translation.of_all(selecting.elements_within(course, within))
        outgoing = Outgoing(
            str(course.course.data.get("title")), tags.source_language(course), translation.language, []
        )
        for unit in units_of(translation, (each for each in found if each.needs_work or not todo)):
            tell(len(outgoing.units))
            outgoing.units.append(unit)
        # Otherwise someone would be paid to translate these texts a second time.
        for path, problem in translation.broken.items():
            broken = checking.broken_file(path, problem, blocks=True)
            raise Rejected(broken.code, broken.message, broken.fix, file=path)
        outgoing.notes.extend(selecting.left_out(course, within))
        return outgoing

    return job.read(gather)


class Export(Arguments):
    language: str
    out: str = Field(min_length=1, description="Within dist/. XLIFF, unless it ends in .xlsx, .csv or .tsv.")
    xliff: Literal["1.2", "2.0"] = "1.2"
    within: Within = None
    todo: bool = Field(False, description="Only the texts that are missing or stale.")
    overwrite: bool = Field(False, description="Replace a file that was made or changed by something else.")


@job("syllaba_translate_export", listed=False, whole_course=True)
def export(job: Job, request: Export) -> Answer:
    """Write a language's texts to a file for a translator."""
    from syllaba import sheets
    from syllaba.delivery import places
    from syllaba.delivery.exports import write_export

    out = places.destination(job.root, request.out, job.caller)
    if (suffix := out.suffix.lower()) in (".xls", ".ods", ".docx", ".pdf", ".po", ".tmx", ".json"):
        message = f"Texts cannot be exported as {suffix}."
        raise Rejected("unsupported-format", message, "End the name in .xlf, .xlsx, .csv or .tsv.")
    outgoing = _outgoing(job, request.language, request.within, todo=request.todo)
    if not outgoing.units:
        message = (
            f"No text there is missing or stale in {outgoing.language}."
            if request.todo
            else "It has no text."
        )
        raise Rejected("nothing-to-translate", message, "`syllaba translate status` shows what there is.")
    job.progress(0, None, f"Writing {out.name}")
    if suffix in sheets.SUFFIXES:
        from syllaba.translation.sheet import write_sheet

        content = write_sheet(outgoing, suffix)
    else:
        from syllaba.translation.xliff_writing import write_xliff

        content = write_xliff(outgoing, request.xliff)
    write_export(out, content, job.journal.home, overwrite=request.overwrite)
    todo = [each for each in outgoing.units if each.state in ("missing", "stale")]
    return {
        "out": places.shown(job.root, out),
        "language": outgoing.language,
        "texts": len(outgoing.units),
        "todo": len(todo),
        "words_todo": sum(len(each.source.split()) for each in todo),
        "notes": outgoing.notes,
    }


class Import(Arguments):
    path: str = Field(min_length=1)
    language: str | None = Field(None, description="By default the one that the file names.")
    skip_bad: bool = Field(False, description="Take the sound texts even if others are not.")
    overwrite: bool = Field(False, description="Take the translator's wording over a later correction.")
    dry_run: bool = False


@job("syllaba_translate_import", listed=False, destructive=True, whole_course=True)
def import_file(job: Job, request: Import) -> Answer:
    """Take in a file from a translator, as one change. A text whose source has changed since is stale."""
    from syllaba.translation import editing
    from syllaba.translation.intake import Intake, language_of

    job.progress(0, None, f"Reading {Path(request.path).name}")
    incoming = _read(job, request.path)
    units = incoming.units

    def take(draft: Writing) -> Answer:
        language = language_of(draft, incoming, request.language)
        intake = Intake(draft, language, later="replaced" if request.overwrite else "kept")
        intake.check_course(units)
        intake.take(units, _telling(job, "Checking the texts", len(units)))
        if intake.problems and not request.skip_bad:
            hint = "Have those corrected, or take the others now with --skip-bad."
            raise editing.refusal(intake.problems, len(units), hint)
        job.progress(len(units), len(units), "Saving them")
        intake.editor.save()
        return intake.account() | {"notes": incoming.notes} | ({"dry_run": True} if request.dry_run else {})

    return job.commit(take, f"translate import {Path(request.path).name}", dry_run=request.dry_run)


def _read(job: Job, given: str) -> "Incoming":
    from syllaba import sheets
    from syllaba.importers.files import source_file
    from syllaba.importers.reach import Reach
    from syllaba.textfile import empty

    with source_file(given, Reach(job.root, job.caller)) as path:
        if not path.stat().st_size:
            raise empty(given)
        if path.suffix.lower() in sheets.SUFFIXES:
            from syllaba.translation.sheet import read_sheet

            incoming = read_sheet(path)
        else:
            from syllaba.translation.xliff_reading import read_xliff

            incoming = read_xliff(path)
    if not incoming.units:
        raise empty(given)
    return incoming


class Auto(Arguments):
    language: str
    models: list[str] = Field([], description="Later ones are spares. By default those of SYLLABA_MODEL.")
    within: Within = None


@job("syllaba_translate_auto", listed=False, whole_course=True, open_world=True)
def auto(job: Job, request: Auto) -> Answer:
    """Have a language model translate the missing and stale texts, as one change. If the model fails midway,
    what it has finished is saved, and `stopped` says why."""
    from syllaba.llm.choice import choose
    from syllaba.translation import tags

    choices = choose(request.models, os.environ, job.caller.keys)
    language = job.read(lambda reading: tags.target(reading.course, request.language))
    # Nothing is saved until the end, so a second run would pay for the same texts.
    with job.alone(f"translation-{language}", f"A model's translation into {language}"):
        return _by_machine(job, choices, _outgoing(job, language, request.within, todo=True), request.within)


def _by_machine(job: Job, choices: "Sequence[Choice]", outgoing: "Outgoing", within: str | None) -> Answer:
    from syllaba.translation.exchange import Returned
    from syllaba.translation.intake import Intake
    from syllaba.translation.machine import Machine

    units, doing = outgoing.units, "Translating"
    machine = Machine(choices, outgoing, lambda done: job.progress(done, len(units), doing))
    job.progress(0, len(units), doing)
    machine.run()
    if machine.stopped and not machine.done:
        raise machine.stopped
    returned = [
        Returned(each.id, "", [each.source], [machine.done[each.id]])
        for each in units
        if each.id in machine.done
    ]
    refused = [Returned(id, "", [], [], problem=problem) for id, problem in machine.problems.items()]

    def take(draft: Writing) -> Answer:
        # Someone may have translated a text while the model worked, or moved it elsewhere.
        part = within if within and len(draft.find(within)) == 1 else None
        intake = Intake(draft, outgoing.language, later="outdated", within=part)
        if part and not all(intake.knows(each.id) for each in returned):
            intake = Intake(draft, outgoing.language, later="outdated")
        intake.take([*returned, *refused])
        intake.editor.save()
        return intake.account() | {
            "untranslated": len(units) - len(returned) - len(refused),
            "notes": outgoing.notes,
            "tokens": machine.work.tokens,
            "stopped": machine.stopped and machine.stopped.answer()["error"],
        }

    return job.commit(take, f"translate auto --language {outgoing.language}")
