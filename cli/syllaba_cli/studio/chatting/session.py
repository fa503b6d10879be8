"""One chat that the studio hosts. The host waits for the course's lock, so it has a thread of its own."""

import asyncio
import logging
import queue
import threading
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from syllaba import Course, Rejected
from syllaba_chat.listener import Listener
from syllaba_chat.profiles import Profile
from syllaba_cli.studio.chatting import deeds
from syllaba_cli.studio.chatting.live import LiveTurn
from syllaba_cli.studio.keyring import Keyring

if TYPE_CHECKING:
    from syllaba_chat import Chat

_KEPT_TURNS = 100
_IDLE_SECONDS = 900
_ENDING = ("outcome", "reason", "tokens", "direct_edits", "error")
_log = logging.getLogger("syllaba")

Order = tuple[LiveTurn, Profile, list[str]]


class Session(Listener):
    """Its agent starts with a request, and is let go when it has been idle for a while."""

    def __init__(self, course: Course, id: str, keyring: Keyring) -> None:
        self.course, self.id, self._keyring = course, id, keyring
        self.turns: deque[LiveTurn] = deque(maxlen=_KEPT_TURNS)
        self._orders: queue.SimpleQueue[Order | None] = queue.SimpleQueue()
        self._guard = threading.Lock()
        self._thread: threading.Thread | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._chat: Chat | None = None
        self._made_with: object = None
        self._starting: asyncio.Task[Any] | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self.turns) and self.turns[-1].state != "ended"

    def send(self, turn: LiveTurn, profile: Profile, confirm: list[str]) -> None:
        if self.turns and self.turns[-1].batch is None:
            self.turns.pop()
        self.turns.append(turn)
        with self._guard:
            self._orders.put((turn, profile, confirm))
            if self._thread is None:
                self._thread = threading.Thread(target=lambda: asyncio.run(self._work()), name=self.id)
                self._thread.start()

    def stop(self) -> None:
        """The second time, an agent that goes on regardless is ended at once."""
        if self.is_busy:
            self.turns[-1].wind_down()
            if loop := self._loop:
                with suppress(RuntimeError):
                    asyncio.run_coroutine_threadsafe(self._cancel(self.turns[-1]), loop)

    def rest(self) -> None:
        """Let the agent go, once it has ended its turn."""
        with self._guard:
            if self._thread:
                self._orders.put(None)

    def has_left(self, seconds: float | None) -> bool:
        if thread := self._thread:
            thread.join(seconds)
        return not (thread and thread.is_alive())

    async def _cancel(self, turn: LiveTurn) -> None:
        if turn.state != "stopping":
            return
        if self._starting:
            self._starting.cancel()
        elif self._chat and turn.batch:
            await self._chat.cancel()
        turn.decline_all()

    async def _work(self) -> None:
        self._loop = asyncio.get_running_loop()
        while True:
            order = None
            with suppress(queue.Empty):
                order = await asyncio.to_thread(self._orders.get, timeout=_IDLE_SECONDS)
            if order:
                await self._take(*order)
                continue
            await self._close()
            with self._guard:
                if self._orders.empty():
                    self._thread = self._loop = None
                    return

    async def _take(self, turn: LiveTurn, profile: Profile, confirm: list[str]) -> None:
        ending: dict[str, Any] = {"outcome": "cancelled"}
        try:
            if chat := await self._started(turn, profile, confirm):
                summary = await chat.send(turn.request, about=turn.about["id"] if turn.about else None)
                ending = {name: summary.get(name) for name in _ENDING}
        except Rejected as rejection:
            ending = {"outcome": "failed", "error": rejection.answer()["error"]}
        except Exception:
            _log.exception("The chat %s failed", self.id)
            hint = "Try again. If it goes on, the window that started the studio shows what went wrong."
            error = Rejected("internal-error", "Syllaba itself failed in this turn.", hint)
            ending = {"outcome": "failed", "error": error.answer()["error"]}
        finally:
            turn.end(ending)

    async def _started(self, turn: LiveTurn, profile: Profile, confirm: list[str]) -> "Chat | None":
        """`None` if the person stops it first."""
        from syllaba_chat import Chat
        from syllaba_cli.mcp import TOOL_SERVER

        if self._made_with != (profile, confirm):
            await self._close()
        if self._chat is None:
            self._chat = Chat(
                self.course,
                profile,
                TOOL_SERVER,
                id=self.id,
                listener=self,
                confirm=confirm,
                services=self._keyring.services,
            )
            self._made_with = profile, confirm
        if turn.state == "stopping":
            return None
        starting = self._starting = asyncio.create_task(self._chat.start())
        await asyncio.wait([starting])
        self._starting = None
        if starting.cancelled():
            return None
        starting.result()
        return None if turn.state == "stopping" else self._chat

    async def _close(self) -> None:
        chat, self._chat = self._chat, None
        if chat:
            with suppress(Rejected):
                await chat.close()

    def turn(self, batch: str) -> None:
        self.turns[-1].begin(batch)

    def text(self, words: str) -> None:
        self.turns[-1].say(words)

    def operation(self, name: str, answer: dict[str, Any]) -> None:
        self.turns[-1].add(deeds.done(self.course, name, answer))

    def refusal(self, refusal: dict[str, Any]) -> None:
        self.turns[-1].add(
            {"kind": "refusal"} | {name: refusal[name] for name in ("target", "need", "action")}
        )

    async def confirm(self, question: str) -> bool:
        return await self.turns[-1].ask(deeds.proposed(self.course, question))
