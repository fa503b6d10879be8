"""Who speaks a course's narration, and how."""

from typing import Annotated

from pydantic import Field

from syllaba.course.fields import Id, shaped
from syllaba.course.models.logic import Strict

LONGEST_SCRIPT = 20_000
Language = Annotated[str, Field(pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*$")]
VoiceName = Annotated[
    str,
    Field(max_length=100),
    shaped(
        r"service:[\w.+()-]+|[a-z]+_[A-Z]+-\w+-\w+", "a voice such as en_US-ljspeech-medium, or service:NAME"
    ),
]
Phrase = Annotated[str, Field(min_length=1, max_length=200)]
Cue = Annotated[
    Id | None, Field(description="Its moment: the word after {cue:NAME} in the screen's narration.")
]


class Voice(Strict):
    voice: VoiceName = Field(description="A Piper voice such as en_US-ljspeech-medium, or service:NAME.")
    speaker: str | None = Field(None, description="One of a Piper voice that has several.")
    speed: float = Field(1, ge=0.5, le=2)
