"""The least that a typer command does when it validates its input with pydantic."""

import typer
from pydantic import BaseModel


class Update(BaseModel):
    id: str
    set: dict[str, str]


def main(arguments: str) -> None:
    print(Update.model_validate_json(arguments).model_dump_json())


typer.run(main)
