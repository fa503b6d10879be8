"""Services with OpenAI's API for speech, transcription and images. The user names them, never a course."""

import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

import orjson

from syllaba import settings
from syllaba.caller import Caller
from syllaba.errors import Rejected
from syllaba.llm.choice import GATEWAY_TIMEOUTS, Choice, choice_of, located
from syllaba.media import spending

if TYPE_CHECKING:
    import ssl

    import httpx2

Purpose = Literal["speech", "transcription", "images"]

_FORM = "NAME@URL for a server with OpenAI's API, or openai:NAME"
_TRIES = 4
_FIRST_WAIT, _LONGEST_WAIT = 0.5, 60.0
_MOST_BYTES = 128 << 20
_MAY_HAVE_CHARGED = "It may have charged for that request, so trying again needs a new approval."


@dataclass(frozen=True, slots=True)
class Service:
    purpose: Purpose
    choice: Choice
    is_free: bool
    """The user's settings say that this address charges nothing."""

    def __str__(self) -> str:
        return f"{self.choice.name} at {self.choice.url}"


@dataclass(frozen=True)
class Order:
    """One request. The service's model is added to its fields."""

    path: str
    fields: dict[str, Any]
    amount: int
    label: str = ""
    """What the person is shown of it, such as a screen's id or a prompt."""
    upload: str = ""
    """Names the content of the file that will be sent with it."""

    @property
    def item(self) -> spending.Item:
        content = orjson.dumps([self.path, self.fields, self.upload], option=orjson.OPT_SORT_KEYS)
        return spending.Item(content, self.amount, self.label)


def _in_settings(purpose: Purpose) -> str:
    """The environment comes first."""
    table = settings.table("services")
    for name in table.keys() - {*get_args(Purpose), "free"}:
        raise settings.invalid(f"[services] has no setting {name[:100]!r}")
    if not isinstance(written := table.get(purpose, ""), str):
        raise settings.invalid(f"the {purpose} service must be in quotes, as {_FORM}")
    return os.environ.get(_variable(purpose), "").strip() or written.strip()


def _variable(purpose: Purpose) -> str:
    return f"SYLLABA_{purpose.upper()}_SERVICE"


def _how_to_name(purpose: Purpose) -> str:
    where = f"{purpose} under [services] in {settings.file()}, or {_variable(purpose)}"
    return f"Name one in the studio, or set {where}, to {_FORM}."


def check_name(purpose: Purpose, name: str) -> str:
    if "@" not in name and not name.lower().startswith("openai:"):
        raise Rejected("bad-model", f"The {purpose} service has no address.", _how_to_name(purpose))
    return name


def named(purpose: Purpose, caller: Caller) -> Choice | None:
    """Where the service is, whether or not there is a key for it."""
    if purpose in caller.services:
        return caller.services[purpose]
    return located(check_name(purpose, name), os.environ) if (name := _in_settings(purpose)) else None


def service(purpose: Purpose, caller: Caller) -> Service:
    """A rejection that naming the service anew would put right has its purpose as `service`."""
    if (choice := caller.services.get(purpose)) is None:
        if not (name := _in_settings(purpose)):
            message = f"No service is set up for {purpose}."
            raise Rejected("no-service", message, _how_to_name(purpose), service=purpose)
        try:
            choice = choice_of(check_name(purpose, name), os.environ, caller.keys)
        except Rejected as rejection:
            raise Rejected(rejection.code, rejection.message, rejection.hint, service=purpose) from None
    free = settings.table("services").get("free", [])
    if not isinstance(free, list) or not all(isinstance(each, str) for each in free):
        raise settings.invalid("free must be a list of addresses, such as ['http://localhost:8880/v1']")
    return Service(purpose, choice, choice.url in (each.rstrip("/") for each in free))


class _Unbilled(Rejected):
    """The service certainly did no work."""

    wait: float | None = None
    """How long to wait, if another try may succeed."""


class Client:
    """Sends these orders and no others, each once. It cannot be made until a person has approved them."""

    def __init__(
        self, root: Path, caller: Caller, service: Service, doing: str, unit: str, orders: Sequence[Order]
    ) -> None:
        self._service = service
        self._quote = spending.Quote("service", str(service), doing, unit, [each.item for each in orders])
        # Made in any case, since it refuses settings that came with the course.
        ledger = spending.Ledger(root)
        self._ledger = None if service.is_free else ledger
        if self._ledger:
            self._ledger.require(self._quote, caller)

    def send(
        self, order: Order, waiting: Callable[[], None] = lambda: None, file: tuple[str, bytes] | None = None
    ) -> bytes:
        """The answer's body. `waiting` is called between tries, and cancels by raising."""
        spent = self._ledger.spend(self._quote, order.item) if self._ledger else None
        tried, is_billed = 0, False
        try:
            while True:
                try:
                    tried, is_billed = tried + 1, True
                    return self._post(order, file)
                except _Unbilled as failure:
                    is_billed = False
                    if failure.wait is None or failure.wait > _LONGEST_WAIT or tried == _TRIES:
                        raise
                    until = time.monotonic() + (failure.wait or _FIRST_WAIT * 2 ** (tried - 1))
                while (left := until - time.monotonic()) > 0:
                    waiting()
                    time.sleep(min(left, 0.2))
        finally:
            if self._ledger and spent is not None and not is_billed:
                self._ledger.refund(spent)

    @cached_property
    def _certificates(self) -> "ssl.SSLContext":
        """Loading them is most of our own work for a request, even one that is not encrypted."""
        import httpx2

        return httpx2.create_ssl_context(trust_env=not self._service.choice.is_this_machine)

    def _post(self, order: Order, file: tuple[str, bytes] | None) -> bytes:
        """It follows no redirect, which could carry the key elsewhere."""
        import httpx2

        choice = self._service.choice
        fields = {"model": choice.name} | order.fields
        body: dict[str, Any] = {"data": fields, "files": {"file": file}} if file else {"json": fields}
        try:
            with httpx2.stream(
                "POST",
                choice.url + order.path,
                headers={"authorization": f"Bearer {choice.key}"} if choice.key else {},
                timeout=httpx2.Timeout(300, connect=10),
                trust_env=not choice.is_this_machine,
                verify=self._certificates,
                **body,
            ) as response:
                content = bytearray()
                for piece in response.iter_bytes():
                    content += piece
                    if len(content) > _MOST_BYTES:
                        message = f"{self._service} answered with more than {_MOST_BYTES >> 20} MB."
                        raise Rejected("service-error", message, "Check the service's address.")
        except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.ProxyError):
            hint = "Check the address and your network, and that the server is running."
            failure = _Unbilled("service-unreachable", f"{self._service} cannot be reached.", hint)
            failure.wait = 0
            raise failure from None
        except httpx2.HTTPError:
            raise Rejected("service-error", f"{self._service} broke off.", _MAY_HAVE_CHARGED) from None
        if response.status_code in GATEWAY_TIMEOUTS:
            message = f"{self._service} answered {response.status_code}: it took too long."
            raise Rejected("service-error", message, _MAY_HAVE_CHARGED)
        if response.status_code != 200:
            raise self._refusal(response, bytes(content))
        return bytes(content)

    def _refusal(self, response: "httpx2.Response", content: bytes) -> _Unbilled:
        choice, status = self._service.choice, response.status_code
        if status == 401:
            # Servers quote the key, or its ends, in this answer.
            what = "did not accept the key" if choice.key else "wants a key"
            hint = f"Set a valid one in {choice.key_variable}, or paste it in the studio."
            return _Unbilled("key-rejected", f"{self._service} {what}.", hint, service=self._service.purpose)
        error: Any = None
        with suppress(ValueError, AttributeError):
            error = orjson.loads(content).get("error")
        error = error if isinstance(error, dict) else {"message": error or ""}
        words = str(error.get("message", ""))
        words = " ".join((words.replace(choice.key, "[key]") if choice.key else words).split())
        said = f" ({words[:200].rstrip('.')})" if words else ""
        message = f"{self._service} answered {status}{said}."
        if error.get("code") == "insufficient_quota":
            return _Unbilled("service-quota", message, "Add credit, or use another service.")
        if status < 500 and status not in (408, 409, 429):
            return _Unbilled(
                "service-error", message, "Check the service's address and model, and the request."
            )
        failure = _Unbilled("service-error", message, "Try again later.")
        failure.wait = _wait_asked(response.headers)
        return failure


def _wait_asked(headers: Mapping[str, str]) -> float | None:
    """Seconds, by HTTP's header or by OpenAI's own two; `None` when it asks for no other try."""
    from email.utils import parsedate_to_datetime

    if headers.get("x-should-retry") == "false":
        return None
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after-ms"]) / 1000)
    with suppress(KeyError, ValueError):
        return max(0, float(headers["retry-after"]))
    with suppress(KeyError, ValueError, OverflowError):
        return max(0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0
