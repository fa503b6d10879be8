"""The least that checking a course takes: each screen parsed by orjson, and validated by pydantic."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import orjson
from pydantic import BaseModel, ConfigDict, Field


class Element(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    id: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")


class Text(Element):
    type: Literal["text"]
    text: str


class Image(Element):
    type: Literal["image"]
    src: str
    alt: str = ""


class Option(Element):
    text: str
    correct: bool = False


class Choice(Element):
    type: Literal["choice"]
    prompt: str
    options: list[Option]


class Screen(Element):
    title: str
    blocks: list[Annotated[Text | Image | Choice, Field(discriminator="type")]]


files = Path(sys.argv[1], "screens").glob("*.json")
print(len([Screen.model_validate(orjson.loads(file.read_bytes())) for file in files]))
