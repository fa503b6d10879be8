"""Everything that the scripted agent will say and do."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Call:
    """Use one of Syllaba's tools."""

    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True, slots=True)
class WriteFile:
    """Ask to write a file directly, as coding agents do."""

    path: str


Step = str | Call | WriteFile

TITLE = "Fire safety"
WRITE = "Write a short course on fire safety."
RESTYLE = "Make it more urgent, with red headings."
SCREEN, BLOCK = "welcome", "intro"
AUTHORS_EDIT = (b"Meet outside.", b"Meet at the north gate.")

_SECTION = {"type": "section", "id": "basics", "title": "Basics"}
_WELCOME = {
    "type": "screen",
    "id": SCREEN,
    "title": "Welcome",
    "blocks": [
        {"id": BLOCK, "type": "text", "text": "Know two ways out. Meet outside."},
        {"id": "onward", "type": "text", "text": "When you are ready, [check yourself](screen:check)."},
    ],
}
_CHECK = {
    "type": "screen",
    "id": "check",
    "title": "Check yourself",
    "blocks": [
        {
            "id": "first-step",
            "type": "choice",
            "prompt": "You smell smoke. What comes first?",
            "options": [
                {"id": "alarm", "text": "Raise the alarm", "correct": True},
                {"id": "bag", "text": "Pack your bag"},
            ],
        }
    ],
}
_STYLESHEET = "theme/style.css"

SCRIPT: dict[str, list[Step]] = {
    WRITE: [
        Call("syllaba_add", {"parent": "course", "element": _SECTION}),
        Call("syllaba_add", {"parent": "basics", "element": _CHECK}),
        Call("syllaba_add", {"parent": "basics", "element": _WELCOME, "before": "check"}),
        "I wrote a section with two screens and a question.",
    ],
    RESTYLE: [
        Call("syllaba_update", {"id": BLOCK, "set": {"text": "KNOW TWO WAYS OUT! Meet outside."}}),
        Call("syllaba_update", {"id": "first-step", "set": {"prompt": "SMOKE! What do you do?"}}),
        WriteFile(_STYLESHEET),
        "I may not write files myself, so I will use Syllaba's tool.",
        Call("syllaba_write_file", {"path": _STYLESHEET, "text": "h1 { color: firebrick; }\n"}),
        "Both screens are more urgent, and the headings are red.",
    ],
}
