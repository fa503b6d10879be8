"""A model's answer as a checked value, and a cache that saves asking twice."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import orjson
from pydantic import BaseModel, ValidationError
from pydantic_ai.messages import ModelMessage, ModelRequest, ModelResponse, ToolReturnPart
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from syllaba.llm.client import Client, Work
from syllaba.llm.failures import ModelFailed

Shape = TypeVar("Shape", bound=BaseModel)

TRIES = 3
_FORMAT = 1
_TOOL = "answer"
_STOPS = {
    "length": ("The model's answer was cut off at its limit of tokens.", "Ask for less at once."),
    "content_filter": ("The model declined the request.", "Reword it, or name another model."),
}


class Cache:
    """Answers as files, named by a hash of the question. Trouble with it only costs a request."""

    def __init__(self, folder: Path, *, most_bytes: int = 64 << 20) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._written = most_bytes

    def get(self, key: str) -> bytes | None:
        with suppress(OSError):
            content = (path := self._folder / f"{key}.answer").read_bytes()
            with suppress(OSError):
                os.utime(path)
            return content
        return None

    def put(self, key: str, content: bytes) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=self._folder, suffix=".answer", delete=False) as file:
                file.write(content)
            os.replace(file.name, self._folder / f"{key}.answer")
            self._written += len(content)
            if self._written > self._most_bytes // 10:
                self._prune()

    def _prune(self) -> None:
        """The answers that were used longest ago go first."""
        self._written, room = 0, self._most_bytes
        found = [(path.stat(), path) for path in self._folder.glob("*.answer")]
        for status, path in sorted(found, key=lambda pair: -pair[0].st_mtime_ns):
            if (room := room - status.st_size) < 0:
                path.unlink(missing_ok=True)


async def structured(
    client: Client,
    shape: type[Shape],
    prompt: str,
    *,
    instructions: str | None = None,
    cache: Cache | None = None,
    work: Work | None = None,
) -> Shape:
    """An answer that fails `shape`'s checks goes back to the model with the reasons."""
    schema = shape.model_json_schema()
    models = [(choice.api, choice.url, choice.name) for choice in client.choices]
    question = orjson.dumps([_FORMAT, models, instructions, prompt, schema], option=orjson.OPT_SORT_KEYS)
    key = hashlib.sha256(question).hexdigest()
    if cache and (kept := cache.get(key)):
        # The checks may have grown stricter since.
        with suppress(ValidationError):
            return shape.model_validate_json(kept)
    tool = ToolDefinition(
        name=_TOOL, description="Give the answer.", parameters_json_schema=schema, kind="output"
    )
    parameters = ModelRequestParameters(output_mode="tool", output_tools=[tool], allow_text_output=False)
    messages: list[ModelMessage] = [ModelRequest.user_text_prompt(prompt, instructions=instructions)]
    work = work or Work()
    for _ in range(TRIES):
        response = await client.ask(messages, parameters, work)
        if response.finish_reason in _STOPS:
            raise ModelFailed("bad-answer", *_STOPS[response.finish_reason])
        given = _json_in(response)
        try:
            value = shape.model_validate_json(given)
        except ValidationError as invalid:
            problems = "; ".join(
                f"{'.'.join(map(str, each['loc'])) or 'the answer'}: {each['msg']}"
                for each in invalid.errors()[:10]
            )
            messages += [response, _correction(response, problems, instructions)]
        else:
            if cache:
                cache.put(key, given.encode())
            return value
    message = f"The model gave no valid answer in {TRIES} tries ({problems[:300]})."
    raise ModelFailed("bad-answer", message, "Try again, or name a more capable model.")


def _json_in(response: ModelResponse) -> str:
    """Small models write the value as text, often in a code fence, instead of calling the tool."""
    for call in response.tool_calls:
        return call.args_as_json_str()
    return (response.text or "").strip().removeprefix("```json").strip("`")


def _correction(response: ModelResponse, problems: str, instructions: str | None) -> ModelRequest:
    words = f"That is not valid: {problems}. Call {_TOOL} again, with the whole answer."
    returns = [
        ToolReturnPart(call.tool_name, words, call.tool_call_id, outcome="retried")
        for call in response.tool_calls
    ]
    if not returns:
        return ModelRequest.user_text_prompt(words, instructions=instructions)
    return ModelRequest(returns, instructions=instructions)
