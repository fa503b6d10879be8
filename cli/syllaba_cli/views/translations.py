"""How each language stands, and what an export or an import did."""

from pathlib import Path
from typing import Any

from syllaba_cli.views.diagnostics import show_diagnostics
from syllaba_cli.views.terminal import count, one_line, plain, say, styled

Answer = dict[str, Any]

_STATES = ("missing", "stale", "current", "approved")
_MOST_NAMED = 10
_LISTS = {
    "stale": "Stale, because the source has changed since",
    "outdated": "Not taken, because the course has a newer translation",
    "kept": "Not taken without --overwrite, because the translator may not have seen the course's wording",
    "replaced": "Taken, in place of a translation that the translator had not seen",
    "gone": "Not taken, because the course no longer has the text",
    "like_source": "The same as the source, and of three words or more",
}


def _warn(line: str) -> None:
    say(styled(one_line(line, 1000), fg="yellow"))


def _show_notes(answer: Answer) -> None:
    for note in answer.get("notes", ()):
        _warn(note)


def show_status(answer: Answer) -> None:
    _show_notes(answer)
    if not answer["languages"]:
        say(f"The course is in {answer['source_language']}, and has no translation.")
        say("Start one with `syllaba translate export` or `syllaba translate auto`, or ask your agent.")
        return
    width = max(len(each["language"]) for each in answer["languages"]) + len(" plan")
    say(styled(" " * width + "".join(f"{state:>10}" for state in _STATES), bold=True))
    for each in answer["languages"]:
        verdict = styled("ready to build", fg="green") if each["ready"] else styled("not ready", fg="yellow")
        say(f"{each['language']:<{width}}{_counts(each)}  {verdict}")
        if "plan" in each:
            say(f"{each['language'] + ' plan':<{width}}{_counts(each['plan'])}")
    show_diagnostics([found for each in answer["languages"] for found in each.get("diagnostics", ())])


def _counts(counts: Answer) -> str:
    return "".join(f"{counts[state]:>10,}" for state in _STATES)


def show_export(answer: Answer, out: Path) -> None:
    _show_notes(answer)
    todo = f"{answer['todo']:,} to translate, with {count(answer['words_todo'], 'word')}"
    say(f"Exported {count(answer['texts'], 'text')} to {plain(out)}: {todo}.")


def show_problems(problems: list[Answer]) -> None:
    for each in problems:
        say(f"{styled(one_line(each['text'], 300), fg='red')}: {one_line(each['problem'], 1000)}")


def show_intake(answer: Answer) -> None:
    _show_notes(answer)
    show_problems(answer["problems"])
    for name, heading in _LISTS.items():
        if ids := answer[name]:
            unnamed = len(ids) - _MOST_NAMED
            more = f" and {unnamed:,} more, which --json lists" if unnamed > 0 else ""
            _warn(f"{heading}: {', '.join(ids[:_MOST_NAMED])}{more}.")
    if stopped := answer.get("stopped"):
        _warn(f"Stopped early. {stopped['message']} {stopped['hint']}")
    others = {
        "unchanged": answer["unchanged"],
        "not translated": answer["untranslated"],
        "refused": len(answer["problems"]),
    }
    rest = "".join(f", {number:,} {name}" for name, number in others.items() if number)
    lead = "Would save" if answer.get("dry_run") else "Saved"
    say(f"{lead} {count(answer['imported'], 'text')} in {answer['language']}{rest}.")
    if (tokens := answer.get("tokens")) and tokens["input"]:
        say(f"The model read {count(tokens['input'], 'token')} and wrote {tokens['output']:,}.")
    if batch := answer["batch"]:
        say(f"`syllaba diff {batch}` shows them, and `syllaba undo {batch}` takes them back.")


def show_approval(answer: Answer) -> None:
    approved = count(answer["approved"], "text")
    say(f"Approved {approved} in {answer['language']}." if answer["change"] else "It is approved already.")
    if answer["missing"] or answer["stale"]:
        _warn(f"Not approved: {answer['missing']:,} missing and {answer['stale']:,} stale.")
