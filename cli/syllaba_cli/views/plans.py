"""The plan, and how it differs from a version or from the course."""

from typing import Any

from syllaba_cli.views.diagnostics import show_diagnostics
from syllaba_cli.views.differences import show_differences
from syllaba_cli.views.terminal import count, one_line, plain, say, styled

_STATUS = {
    "draft": ("not approved", "yellow"),
    "approved": ("approved", "green"),
    "changed-since-approval": ("changed since it was approved", "red"),
}
_LINKS = ("objectives", "screens", "questions", "sources")


def _heading(answer: dict[str, Any]) -> None:
    show_diagnostics(answer.get("diagnostics", []))
    words, colour = _STATUS[answer["status"]]
    name = f"Plan, version {answer['version']}" if answer["version"] else "Plan"
    say(f"{styled(name, bold=True)}: {styled(words, fg=colour)}")


def show_plan(answer: dict[str, Any]) -> None:
    _heading(answer)
    fields = {name: value for name, value in answer["plan"].items() if name != "format" and value}
    for name, value in fields.items():
        say(f"  {styled(name.capitalize() + ':', dim=True)} {plain(value)}")
    if not (fields or answer["elements"]):
        say("It is empty. Ask your agent to write it, or edit plan.json.")
    for type, title in (("objective", "Objectives"), ("topic", "Outline")):
        if elements := [each for each in answer["elements"] if each["type"] == type]:
            say(f"\n{styled(title, bold=True)}")
        for at, each in enumerate(elements, 1):
            _show_element(at, each)
    if answer["versions"]:
        say(f"\n{styled('Versions', bold=True)}")
    for version in answer["versions"]:
        say(f"  {version['version']}. {_record(version)}")
        for approval in answer["approvals"]:
            if approval["version"] == version["version"]:
                approved = styled(f"Approved by {one_line(approval['by'], 200)}", fg="green")
                say(f"     {approved}, {_record(approval)}")


def _show_element(at: int, element: dict[str, Any]) -> None:
    length = styled(f"  {element['minutes']} min", dim=True) if element.get("minutes") else ""
    words = element.get("text") or element.get("title") or ""
    say(f"  {at}. {plain(words)}  {styled(element['id'], fg='cyan')}{length}")
    if element.get("summary"):
        say(f"     {plain(element['summary'])}")
    for name in _LINKS:
        if (ids := element.get(name)) and isinstance(ids, list):
            say(styled(f"     {name}: {', '.join(map(str, ids))}", dim=True))


def _record(record: dict[str, Any]) -> str:
    note = f": {one_line(record['note'], 2000)}" if record["note"] else ""
    return plain(f"{record['at'][:10]}, recorded by {record['author']}{note}")


def show_comparison(answer: dict[str, Any]) -> None:
    _heading(answer)
    if "gaps" not in answer:
        show_differences(answer["differences"])
        say(f"{count(len(answer['differences']), 'difference')} from version {answer['against']}.")
        return
    for gap in answer["gaps"]:
        code = styled(f"[{gap['code']}]", dim=True)
        say(f"{styled(gap['element'], fg='cyan')}: {plain(gap['message'])} {code}")
        say(f"  {plain(gap['fix'])}")
    length = count(answer["estimated_minutes"], "minute")
    say(f"{count(len(answer['gaps']), 'gap')} between the plan and the course, which takes about {length}.")
