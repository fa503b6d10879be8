"""Which models to ask, where they are, and which variable holds the key for each."""

import ipaddress
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from syllaba import extras
from syllaba.errors import Rejected

Api = Literal["anthropic", "openai-responses", "openai-chat"]

MODELS_VARIABLE = "SYLLABA_MODEL"
GATEWAY_TIMEOUTS = (504, 524)
"""A proxy gave up waiting, so the model behind it may have done the work, and charged for it."""

_FORMS = "Write anthropic:NAME, openai:NAME, or NAME@URL for a server with OpenAI's API."
_NAME = re.compile(r"[\w./:@+-]{1,200}")
_ON_A_SERVER = re.compile(r"(.*?)@(https?://.*)", re.IGNORECASE | re.DOTALL)
_MAKERS = {"claude-": "anthropic", "gpt-": "openai"}
_ADDRESSES = {"ANTHROPIC": "https://api.anthropic.com", "OPENAI": "https://api.openai.com/v1"}


@dataclass(frozen=True, slots=True)
class Choice:
    api: Api
    name: str
    url: str
    key_variable: str
    key: str | None = field(repr=False)
    is_foreign: bool = False
    """It is neither maker's server, nor one that the person set in a maker's place."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def origin(self) -> str:
        """As a browser writes it."""
        parts = urlsplit(self.url)
        usual_port = ":443" if parts.scheme == "https" else ":80"
        return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"

    @property
    def is_this_machine(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    def __str__(self) -> str:
        return self.name if self.url in _ADDRESSES.values() else f"{self.name} at {urlsplit(self.url).netloc}"


def choose(
    models: Iterable[str], environment: Mapping[str, str], keys: Mapping[str, str] | None = None
) -> list[Choice]:
    """Without `models`, those that SYLLABA_MODEL lists. A spare's key is checked before it is needed."""
    extras.require("llm", "Using a model")
    if not (models := list(models) or environment.get(MODELS_VARIABLE, "").replace(",", " ").split()):
        raise Rejected("no-model", f"No model is named, by --model or in {MODELS_VARIABLE}.", _FORMS)
    return [choice_of(model.strip(), environment, keys) for model in models]


def choice_of(model: str, environment: Mapping[str, str], keys: Mapping[str, str] | None = None) -> Choice:
    """`keys` are by origin, and come before the environment's."""
    choice = located(model, environment)
    variable, given = choice.key_variable, (keys or {}).get(choice.origin)
    if re.search(r"[^!-~]", key := (given or environment.get(variable, "")).strip()):
        message = f"{'The key' if given else variable} holds a space or an odd character."
        raise Rejected("bad-key", message, "Copy the key again.")
    if not key and not choice.is_foreign and choice.url in _ADDRESSES.values():
        hint = f"Set {variable} in your environment. Syllaba never stores it."
        raise Rejected("missing-key", f"There is no key for {choice.name}.", hint)
    return replace(choice, key=key or None)


def located(model: str, environment: Mapping[str, str]) -> Choice:
    """Without its key. No message quotes a model that cannot be read: a key may have been pasted into it."""
    if served := _ON_A_SERVER.fullmatch(model):
        url = _checked_url(served[2], "A model's address")
        # Named after the host, so that no key ever goes to a server that it was not meant for.
        variable = "SYLLABA_KEY_" + re.sub(r"[^A-Z0-9]", "_", str(urlsplit(url).hostname).upper())
        return Choice("openai-chat", _checked_name(served[1]), url, variable, None, is_foreign=True)
    guessed = next((f"{maker}:" for start, maker in _MAKERS.items() if model.startswith(start)), "")
    prefix, _, name = (guessed + model).partition(":")
    if (prefix := prefix.lower()) not in ("anthropic", "openai", "openai-responses"):
        raise Rejected("bad-model", "A model's name does not say whose it is.", _FORMS)
    name, maker = _checked_name(name), prefix.partition("-")[0].upper()
    variable, elsewhere = f"{maker}_API_KEY", environment.get(f"{maker}_BASE_URL", "").strip()
    url = _checked_url(elsewhere, f"{maker}_BASE_URL") if elsewhere else _ADDRESSES[maker]
    is_makers = url == _ADDRESSES[maker]
    # Nearly every server that stands in for OpenAI's has Chat Completions, and few have Responses.
    openai: Api = "openai-responses" if is_makers or prefix == "openai-responses" else "openai-chat"
    return Choice("anthropic" if prefix == "anthropic" else openai, name, url, variable, None)


def _checked_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise Rejected("bad-model", "A model's name is empty, or has a character that no name has.", _FORMS)
    return name


def _checked_url(url: str, what: str) -> str:
    try:
        parts = urlsplit(url)
        is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or re.search(r"[^!-~]|,", url):
        raise Rejected("bad-model", f"{what} is not a URL.", "Write it as http://localhost:8080/v1.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        message = f"{what} holds a login or a query, where a key would be seen."
        raise Rejected("bad-model", message, "Leave that out, and put the key in the environment.")
    return url.rstrip("/")
