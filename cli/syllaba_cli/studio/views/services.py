"""Naming the services that speak, transcribe and draw."""

from contextlib import suppress
from typing import get_args

from starlette.requests import Request

from syllaba import Rejected
from syllaba.media import services
from syllaba.operations.declare import Arguments
from syllaba_cli.studio.studio import Studio
from syllaba_cli.studio.web import Answer, checked_body, route


class Naming(Arguments):
    purpose: services.Purpose
    model: str
    key: str = ""


def _described(studio: Studio) -> Answer:
    names = {}
    for purpose in get_args(services.Purpose):
        # One that the settings get wrong is explained when it is used, and can be named anew here.
        with suppress(Rejected):
            if found := services.named(purpose, studio.caller):
                names[purpose] = f"{found.name}@{found.url}" if found.is_foreign else f"openai:{found.name}"
    return {"services": names} | studio.keyring.described()


async def _list(studio: Studio, request: Request) -> Answer:
    return await studio.in_thread(lambda: _described(studio))


async def _name(studio: Studio, request: Request) -> Answer:
    body = await checked_body(request, Naming)
    studio.keyring.keep(services.check_name(body.purpose, body.model), body.key, purpose=body.purpose)
    return {}


routes = [route("GET", "/named", _list), route("POST", "/named", _name)]
