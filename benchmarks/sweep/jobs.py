"""Sample calls of every operation, in jobs that each stand alone."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Protocol

from benchmarks.courses import prose, screen
from benchmarks.rows.imports import write_lessons
from benchmarks.rows.review import returned_comments
from benchmarks.rows.translation import translate_file
from benchmarks.sweep.shapes import Subject


class Calls(Protocol):
    """A call is named by its operation, and then by any words that tell it from the others."""

    def local(self, name: str, /, **arguments: Any) -> Awaitable[Any]:
        """One whose job does not grow with the course."""

    def whole(self, name: str, /, **arguments: Any) -> Awaitable[Any]: ...
    def untimed(self, name: str, /, **arguments: Any) -> Awaitable[Any]:
        """By a person, to prepare for the next."""

    def start_chat(self) -> str:
        """Gives the batch of its first turn."""


Script = Callable[[Calls, Subject], Awaitable[None]]


@dataclass(frozen=True)
class Job:
    script: Script
    operations: list[str]
    needs: tuple[str, Callable[[], bool]] | None
    """What it needs from outside Syllaba, and whether that is installed."""


JOBS: dict[str, Job] = {}


def job(operations: str, needs: tuple[str, Callable[[], bool]] | None = None) -> Callable[[Script], None]:
    return lambda script: JOBS.update({script.__name__: Job(script, operations.split(), needs)})


def _text(subject: Subject) -> str:
    blocks = json.loads((subject.folder / "screens/screen-0.json").read_bytes())["blocks"]
    return str(next(each["text"] for each in blocks if each["id"] == "text-0"))


def _updates(ids: list[str], text: str) -> list[dict[str, Any]]:
    return [
        {"tool": "syllaba_update", "arguments": {"id": id, "set": {"text": f"{prose(id, 14)} {text}"}}}
        for id in ids
    ]


@job("overview read search validate outline titles candidates inspect preview status media narration_status")
async def reading(calls: Calls, subject: Subject) -> None:
    for name in ("overview", "validate", "outline", "status", "media", "narration_status"):
        await calls.whole(name)
    await calls.whole("search common", query="alarm exit")
    await calls.whole("search absent", query="nowhere")
    await calls.whole("candidates", types=["screen"], words="screen 4")
    await calls.local("overview screen", screen="screen-0")
    await calls.local("read block", id="text-0")
    await calls.local("read screen", id="screen-0")
    await calls.local("titles", ids=[f"screen-{number}" for number in range(5)])
    await calls.local("inspect", id="text-0")
    await calls.local("preview", screen="screen-0")
    await calls.local("preview pending", screen="screen-0", pending=[{"id": "image-0", "set": {"alt": "A"}}])


@job("schema forms agent_guide docs approvals courses create_course")
async def general(calls: Calls, subject: Subject) -> None:
    for name in ("schema", "forms", "agent_guide", "approvals"):
        await calls.local(name)
    await calls.whole("courses")
    await calls.local("docs", query="undo a turn")
    await calls.local("create_course", title="Another")


@job("add update move rename duplicate remove write_file narration_cue narration_from_notes relink")
async def editing(calls: Calls, subject: Subject) -> None:
    await calls.local("update", id="text-0", set={"text": f"{_text(subject)} Once more."})
    await calls.local("add block", parent="screen-0", element={"id": "new", "type": "text", "text": "New."})
    await calls.local("move block", id="new", before="text-0")
    await calls.local("rename block", id="new", to="newer")
    await calls.untimed("update", id="screen-0", set={"narration": "Know two ways out."})
    await calls.local("narration_cue", id="newer", words="two")
    await calls.untimed("update", id="screen-0", set={"narration": None})
    await calls.local("remove block", id="newer")
    await calls.whole("add screen", parent="section-0", element=screen(99_999) | {"type": "screen"})
    await calls.whole("move screen", id="screen-99999", before="screen-1")
    await calls.whole("remove screen", id="screen-99999")
    await calls.whole("duplicate screen", id="screen-0")
    await calls.untimed("undo")
    await calls.whole("narration_from_notes")
    await calls.whole("relink")
    await calls.local("write_file", path="theme/style.css", text="h1 { color: teal; }\n")


@job("mark history diff blame timeline changes recent undo undo_as_shown redo restore")
async def undoing(calls: Calls, subject: Subject) -> None:
    text = _text(subject)
    await calls.local("mark", request="Reword")
    for step in range(5):
        text = text.replace(". ", f", step {step}. ", 1)
        batch = (await calls.local("update in a turn", id="text-0", set={"text": text}))["batch"]
    await calls.local("add in a turn", parent="screen-0", element={"type": "text", "text": "Added."})
    await calls.untimed("update", id="text-0", set={"text": f"{text} And by hand."})
    await calls.untimed("update", id="image-0", set={"alt": "Changed by hand."})
    for name in ("history", "timeline", "recent"):
        await calls.local(name)
    await calls.local("history of an element", element="text-0")
    await calls.local("history of an author", author="human:nobody")
    await calls.local("timeline search", words="nowhere")
    await calls.local("diff", batch=batch)
    await calls.local("changes", batches=[batch])
    await calls.local("blame block", id="text-0")
    await calls.local("blame screen", id="screen-0")
    await calls.local("undo_as_shown", batches=[batch])
    await calls.local("undo after later edits", batch=batch)
    await calls.local("redo")
    await calls.local("restore", id="text-0", before=batch)


@job("apply rename undo diff changes remove")
async def bulk(calls: Calls, subject: Subject) -> None:
    await calls.local("mark", request="Link")
    linking = _updates(subject.texts, "[See](screen:screen-1).")
    batch = (await calls.whole("apply updates", operations=linking))["batch"]
    await calls.whole("diff of many", batch=batch)
    await calls.whole("changes of many", batches=[batch])
    await calls.local("mark", request="Rename")
    await calls.whole("rename much linked", id="screen-1", to="hub")
    await calls.untimed("apply", operations=_updates(subject.texts, "[See](screen:hub). By hand."))
    await calls.whole("undo many after later edits", batch=batch)
    await calls.untimed("rename", id="hub", to="screen-1")
    blocks = [
        {"id": f"more-{id}", "type": "text", "text": f"[See](screen:screen-2) {id}."} for id in subject.texts
    ]
    steps: dict[str, list[dict[str, Any]]] = {
        "add": [{"parent": "screen-0", "element": each} for each in blocks],
        "move": [{"id": each["id"], "before": "text-0"} for each in blocks],
        "rename": [{"id": each["id"], "to": f"{each['id']}-x"} for each in blocks],
        "remove": [{"id": f"{each['id']}-x"} for each in blocks],
    }
    for tool, calls_inside in steps.items():
        operations = [{"tool": f"syllaba_{tool}", "arguments": each} for each in calls_inside]
        await calls.whole(f"apply {tool}s", operations=operations)
    await calls.untimed("apply", operations=_updates(subject.texts, "No link."))
    await calls.local("mark", request="Remove")
    batch = (await calls.whole("remove section", id="section-0"))["batch"]
    await calls.whole("undo a section's removal", batch=batch)


@job("import undo export_questions")
async def importing(calls: Calls, subject: Subject) -> None:
    lessons = write_lessons(
        subject.folder.with_name("lessons"), subject.screens // 5, min(10, subject.screens // 5)
    )
    await calls.local("mark", request="Import")
    batch = (await calls.whole("import", paths=[str(lessons)]))["batch"]
    await calls.untimed("update", id="section-0", set={"title": "Retitled"})
    await calls.whole("undo an import", batch=batch)
    await calls.whole("export_questions", out="dist/questions.gift")


@job("build")
async def building(calls: Calls, subject: Subject) -> None:
    await calls.whole("build web")
    await calls.whole("build scorm2004", format="scorm2004")


@job("plan plan_version plan_approve sources add_sources sources_checked")
async def planning(calls: Calls, subject: Subject) -> None:
    (source := subject.folder.with_name("manual.md")).write_text(prose("manual", 200))
    await calls.local("add_sources", paths=[str(source)])
    await calls.untimed("update", id="screen-0", set={"cites": [{"source": "sources/manual.md"}]})
    await calls.local("sources")
    await calls.local("sources search", query="alarm")
    await calls.local("sources_checked", screens=["screen-0"])
    await calls.untimed("update", id="plan", set={"goal": "Everyone is out in three minutes."})
    await calls.whole("plan")
    await calls.local("plan_version", note="First")
    await calls.local("plan_approve", by="Client")


@job("import_media edit_media shift_captions prune_media")
async def media(calls: Calls, subject: Subject) -> None:
    (picture := subject.folder.with_name("new.svg")).write_text(
        '<svg xmlns="http://www.w3.org/2000/svg"></svg>'
    )
    await calls.local("import_media", paths=[str(picture)])
    await calls.local("edit_media cues", path="media/talk.vtt", cues=[{"start": 0, "end": 1, "text": "Go."}])
    await calls.local("shift_captions", path="media/talk.vtt", seconds=1)
    await calls.whole("edit_media much used", path="media/plan.svg", to="media/map.svg")
    await calls.whole("prune_media")


@job(
    "translation_start translate_export translate_import translation_status translation_table translate_text "
    "translation_rows translation_reword translation_approve_shown translate_approve"
)
async def translating(calls: Calls, subject: Subject) -> None:
    file = subject.folder / "dist/fr.xlf"
    await calls.local("translation_start", language="fr")
    await calls.whole("translate_export", language="fr", out="dist/fr.xlf")
    translate_file(file)
    await calls.whole("translate_import", path=str(file))
    await calls.whole("translation_status")
    await calls.whole("translation_table", language="fr")
    await calls.whole("translation_table todo", language="fr", state="todo")
    await calls.local("translation_rows", language="fr")
    await calls.local(
        "translate_text", language="fr", texts=[{"id": "image-0", "field": "alt", "text": "Un"}]
    )
    source = (await calls.untimed("read", id="image-0"))["element"]["alt"]
    shown = {"id": "image-0", "field": "alt", "source": source, "text": "Un"}
    await calls.local("translation_reword", language="fr", shown=shown, text="Deux")
    await calls.local("translation_approve_shown", language="fr", texts=[shown | {"text": "Deux"}])
    await calls.whole("translate_approve", language="fr")
    await calls.local("read block", id="text-0")
    await calls.local("update translated", id="text-0", set={"text": f"{_text(subject)} Stale."})
    await calls.local("translation_rows stale", language="fr", ids=["text-0"])


@job("review_export review_import review_add review_reply review_resolve review_reopen comments comment_link")
async def reviewing(calls: Calls, subject: Subject) -> None:
    # By default a large copy is zipped and a small one is not, which would look like growth.
    await calls.whole("review_export page", out="dist/review.html")
    await calls.whole("review_export zip", out="dist/review.zip")
    returned = returned_comments(subject.folder.with_name("returned.json"), subject.screens // 5)
    await calls.whole("review_import", path=returned, any_course=True)
    comment = (await calls.local("review_add", id="text-0", text="Shorter?"))["comment"]
    await calls.whole("comments")
    await calls.local("comments of a block", within="text-0")
    await calls.local("review_reply", comment=comment, text="Yes.")
    change = (await calls.local("update commented", id="image-2", set={"alt": "Shorter."}))["change"]
    await calls.local("comment_link", comment=comment, change=change)
    await calls.local("review_resolve", comments=[comment])
    await calls.local("review_reopen", comments=[comment])


@job("record_refusal record_reply end_turn turn_summary chat_summary hook")
async def chatting(calls: Calls, subject: Subject) -> None:
    batch = calls.start_chat()
    await calls.local("record_refusal", batch=batch, tool="Write", path="theme/style.css")
    await calls.local("record_reply", batch=batch, text="Done.")
    await calls.local("end_turn", batch=batch)
    await calls.local("turn_summary", batch=batch)
    await calls.local("chat_summary")
    await calls.local("hook prompt", event="prompt", session="one", request="Reword")
    await calls.local("hook stop", event="stop", session="one")


@job("check_journal doctor backup gc")
async def upkeep(calls: Calls, subject: Subject) -> None:
    await calls.whole("check_journal")
    await calls.whole("doctor")
    await calls.whole("backup", path=str(subject.folder.parent))
    await calls.whole("gc", before=datetime.now(UTC).isoformat())
