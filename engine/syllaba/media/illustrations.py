"""Asks the images service for a picture, and checks what comes back."""

import base64
import hashlib
from contextlib import suppress
from dataclasses import replace
from typing import Any

import orjson

from syllaba.errors import Rejected
from syllaba.media import formats, services, soundness
from syllaba.media.arrivals import Arrival
from syllaba.operations.call import Job

_LONGEST_PROMPT = 32_000
_PICTURES = ("png", "jpg", "webp", "gif", "svg")


def generate(job: Job, prompt: str, options: dict[str, str], name: str) -> tuple[Arrival, dict[str, str]]:
    """The picture, and the record of how it was made."""
    if len(prompt) > _LONGEST_PROMPT:
        raise Rejected("limit", f"A prompt has at most {_LONGEST_PROMPT:,} characters.", "Shorten it.")
    chosen = services.service("images", job.caller)
    fields: dict[str, Any] = {"prompt": prompt, "n": 1} | options
    # OpenAI's present models always answer so, and refuse the field. Others answer with a link without it.
    if not chosen.choice.name.rpartition("/")[2].startswith(("gpt-image", "chatgpt-image")):
        fields["response_format"] = "b64_json"
    label = f"{', '.join(options.values())}: {prompt}" if options else prompt
    order = services.Order("/images/generations", fields, 1, label)
    client = services.Client(job.root, job.caller, chosen, "Illustrating", "images", [order])
    job.journal.hold(job.claim)

    def waiting() -> None:
        job.progress(0, None, f"Waiting for {chosen.choice.name}")

    waiting()
    # From here on nothing asks whether to cancel, since the picture is paid for.
    content, revised = _picture_in(client.send(order, waiting), chosen)
    (file := job.claim.scratch / "picture").write_bytes(content)
    if (format := formats.format_of(file)) not in _PICTURES:
        raise _no_picture(chosen, "something that is no picture")
    facts = soundness.checked(file, f"{name}.{format}")
    arrival = Arrival(f"{name}.{format}", f"{name}.{format}", file, "", facts, f".{format}", len(content))
    generated = {"prompt": prompt, "model": chosen.choice.name} | options
    generated |= {"revised_prompt": revised[:_LONGEST_PROMPT]} if revised and revised != prompt else {}
    return replace(arrival, content=content, digest=hashlib.sha256(content).hexdigest()), generated


def _picture_in(body: bytes, service: services.Service) -> tuple[bytes, str]:
    with suppress(ValueError):
        match orjson.loads(body):
            case {"data": [{"b64_json": str(encoded)} as first, *_]} if encoded:
                return base64.b64decode(encoded.rpartition(",")[2]), str(first.get("revised_prompt") or "")
            case {"data": [{"url": str()}, *_]}:
                raise _no_picture(service, "a link, which Syllaba does not follow")
    raise _no_picture(service, "no picture")


def _no_picture(service: services.Service, what: str) -> Rejected:
    hint = "Check that its model makes pictures, and can answer with b64_json. It may have charged for this."
    return Rejected("service-error", f"{service} answered with {what}.", hint)
