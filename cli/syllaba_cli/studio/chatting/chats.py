"""All the chats that one studio hosts, and their news."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from syllaba import Rejected
from syllaba_cli.studio.chatting.agents import Agents
from syllaba_cli.studio.studio import Studio

if TYPE_CHECKING:
    from syllaba_cli.studio.chatting.session import Session

_BETWEEN_EVENTS = 0.06
_MOST_AT_WORK = 6
_SECONDS_TO_LEAVE = 1.5


class Chats:
    def __init__(self, studio: Studio) -> None:
        self.agents = Agents(studio.keyring)
        self.sessions: dict[tuple[str, str], Session] = {}
        self._studio, self._loop = studio, asyncio.get_running_loop()
        self._due: set[tuple[str, str]] = set()
        studio.resources.push_async_callback(lambda: self.let_go(*self.sessions.values()))

    async def let_go(self, *sessions: "Session") -> None:
        """End their turns, and wait until their agents have left."""

        def end(session: "Session") -> None:
            session.stop()
            session.rest()
            if not session.has_left(_SECONDS_TO_LEAVE):
                session.stop()
                session.has_left(None)

        await asyncio.gather(*(asyncio.to_thread(end, each) for each in sessions))

    def tell(self, handle: str, chat: str) -> None:
        """Any thread may call it, however often."""

        def publish() -> None:
            self._due.discard((handle, chat))
            session = self.sessions.get((handle, chat))
            asks = bool(session and session.is_busy and session.turns[-1].is_asking)
            self._studio.stream.publish("chat", course=handle, chat=chat, asks=asks)

        if (handle, chat) not in self._due:
            self._due.add((handle, chat))
            with suppress(RuntimeError):
                self._loop.call_soon_threadsafe(self._loop.call_later, _BETWEEN_EVENTS, publish)

    def make_room_for(self, session: "Session") -> None:
        """Before its next turn. The agents of idle chats are let go."""
        if session.is_busy:
            raise Rejected(
                "chat-busy", "The agent is still working in this chat.", "Wait for it, or stop it."
            )
        if sum(each.is_busy for each in self.sessions.values()) >= _MOST_AT_WORK:
            raise Rejected(
                "limit", f"{_MOST_AT_WORK} agents are working already.", "Wait for one, or stop one."
            )
        for each in self.sessions.values():
            if each is not session and not each.is_busy:
                each.rest()
