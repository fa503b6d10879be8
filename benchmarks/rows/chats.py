"""The statistics of many chats."""

import json
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

from benchmarks.courses import prose, write_course
from benchmarks.programs import JQ, SYLLABA, megabytes_in, run, weighed
from benchmarks.results import Result, compared, peak_memory
from benchmarks.timing import Stopwatch
from syllaba.chats.transcript import append_record, transcript_path, transcript_paths

LINES = 500_000
_TURNS = 250
_LINES_A_CHAT = 1000

# A streaming reduction, which is faster in jq than reading every record and calling group_by.
_BY_NEED = """
reduce (inputs | select(.kind == "refusal" or .kind == "detour" or .kind == "end")) as $record ({};
  if $record.kind == "refusal" then .refusals[$record.need] += 1
  elif $record.kind == "detour" then .detours[$record.need][$record.operation] += 1
  else .ended[$record.outcome] += 1 | .changes += $record.changes | .input += $record.tokens.input
    | .output += $record.tokens.output end)
"""


async def summary(scratch: Path) -> AsyncIterator[Result]:
    watch = Stopwatch()
    course = write_course(scratch / "course", 50)
    run(SYLLABA, "history", folder=course)
    _write_chats(course)
    command = (SYLLABA, "history", "--chats", "--json")
    for _ in range(6):
        with watch.lap("ours"):
            printed = run(*command, folder=course)
        if JQ:
            with watch.lap("jq"):
                printed_by_jq = run(JQ, "--null-input", _BY_NEED, *transcript_paths(course))
            refusals = {each["need"]: each["refusals"] for each in json.loads(printed)["needs"]}
            if refusals != json.loads(printed_by_jq)["refusals"]:
                raise RuntimeError("Syllaba and jq count different refusals.")
    work = f"history --chats, {LINES:,} lines"
    yield compared(work, watch.median("ours"), "jq", watch.median_if_run("jq"), faster=3)
    run(*weighed(scratch / "peak", *command), folder=course)
    yield peak_memory(work, megabytes_in(scratch / "peak"), under=100)


def _write_chats(course: Path) -> None:
    """Every other turn meets a refusal and takes a detour."""
    for number in range(_TURNS):
        turn, need = f"b{number + 1}", ("*.css", "shell:node", "screens/*.json")[number % 3]
        append_record(course, "chat", "start", turn, author="agent:claude", request=prose(number, 1))
        if number % 2:
            append_record(course, "chat", "refusal", turn, tool="Write", target="theme/style.css", need=need)
            append_record(course, "chat", "detour", turn, need=need, operation="syllaba_write_file")
        append_record(course, "chat", "reply", turn, text=prose(-number, 3))
        tokens = {"input": 1000 + number, "output": number}
        append_record(course, "chat", "end", turn, outcome="completed", changes=number % 5, tokens=tokens)
    for copy in range(1, LINES // _LINES_A_CHAT):
        shutil.copyfile(transcript_path(course, "chat"), transcript_path(course, f"chat-{copy}"))
