"""The Chat panel's routes. An event says only that a chat has news, and each page then asks for it."""

from typing import TYPE_CHECKING

from pydantic import Field
from starlette.requests import Request

from syllaba import Course, Rejected
from syllaba.caller import check_chat
from syllaba.operations.declare import Arguments, Words
from syllaba_cli.studio.chatting.agents import Choice
from syllaba_cli.studio.chatting.chats import Chats
from syllaba_cli.studio.studio import Studio
from syllaba_cli.studio.web import Answer, checked_body, route

if TYPE_CHECKING:
    from syllaba_cli.studio.chatting.session import Session

_LONGEST_REQUEST = 200_000


class Send(Arguments):
    id: str = Field(
        pattern=r"^[\w-]{8,64}$", description="The page's own, so that sending twice does no harm."
    )
    request: Words
    choice: Choice
    about: str | None = None


class Choose(Arguments):
    choice: Choice
    key: str = ""


class Reply(Arguments):
    question: str
    is_yes: bool


def _session(studio: Studio, request: Request) -> "Session | None":
    return studio.kept(Chats).sessions.get((request.path_params["course"], request.path_params["chat"]))


async def _named(studio: Studio, request: Request) -> tuple[Course, str, "Session | None"]:
    chat = check_chat(request.path_params["chat"])
    return await studio.course(request.path_params["course"]), chat, _session(studio, request)


def _number(request: Request, name: str) -> int:
    given = request.query_params.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 15 else 0


async def _agents(studio: Studio, request: Request) -> Answer:
    return await studio.in_thread(studio.kept(Chats).agents.described)


async def _choose(studio: Studio, request: Request) -> Answer:
    """Whatever would stop the built-in agent from starting is said while the person is still choosing."""
    body, agents = await checked_body(request, Choose), studio.kept(Chats).agents
    if body.key.strip():
        await studio.in_thread(lambda: agents.keep_key(body.choice, body.key))
    await studio.in_thread(lambda: agents.profile(body.choice))
    return {}


async def _list(studio: Studio, request: Request) -> Answer:
    from syllaba_chat.presence import end_abandoned_turns
    from syllaba_chat.transcripts import list_chats

    course = await studio.course(handle := request.path_params["course"])
    await studio.in_thread(lambda: end_abandoned_turns(course))
    chats = await studio.in_thread(lambda: list_chats(course.root))
    busy = {
        chat for (own, chat), each in studio.kept(Chats).sessions.items() if own == handle and each.is_busy
    }
    return {
        "chats": [
            each | {"request": (each["request"] or "")[:200], "is_busy": each["id"] in busy} for each in chats
        ]
    }


async def _read(studio: Studio, request: Request) -> Answer:
    from syllaba_chat.presence import end_abandoned_turns
    from syllaba_chat.transcripts import earlier_turns
    from syllaba_cli.studio.chatting.live import recorded

    course, chat, session = await _named(studio, request)

    def read() -> Answer:
        if session is None:
            end_abandoned_turns(course)
        written = earlier_turns(course.root, chat)
        live = [each.shown() for each in list(session.turns)] if session else []
        # The last one counts, since a journal that was made anew gives the same ids again.
        places = {turn["batch"]: at for at, turn in enumerate(written)}
        better = {places[each["batch"]]: each for each in live if each["batch"] in places}
        first = max(0, len(written) - (_number(request, "turns") or 20))
        turns = [better.get(at) or recorded(written[at]) for at in range(first, len(written))]
        newest = [each for each in live[-1:] if each["batch"] not in places]
        return {"turns": turns + newest, "earlier": first}

    return await studio.in_thread(read)


async def _news(studio: Studio, request: Request) -> Answer:
    """Of the turn that the page names, if that is still the latest."""
    session = _session(studio, request)
    if not (session and session.turns and (turn := session.turns[-1]).id == request.query_params.get("turn")):
        return {"turn": None}
    return {"turn": await studio.in_thread(lambda: turn.shown(_number(request, "after")))}


async def _send(studio: Studio, request: Request) -> Answer:
    from syllaba_cli.studio.chatting.deeds import titled
    from syllaba_cli.studio.chatting.live import LiveTurn
    from syllaba_cli.studio.chatting.session import Session

    (course, chat, _), body = await _named(studio, request), await checked_body(request, Send)
    handle, chats = request.path_params["course"], studio.kept(Chats)
    if len(body.request) > _LONGEST_REQUEST:
        message = f"The message is longer than the limit of {_LONGEST_REQUEST:,} characters."
        raise Rejected("limit", message, "Import long material as a file, and ask the agent to read it.")
    profile = await studio.in_thread(lambda: chats.agents.profile(body.choice))
    confirmed = await studio.in_thread(lambda: body.choice.confirmed)
    if not (about := await studio.in_thread(lambda: titled(course, body.about))) and body.about:
        message = "What you selected is no longer in the course."
        raise Rejected("unknown-id", message, "Leave it out of the message, or select something else.")
    session = chats.sessions.setdefault((handle, chat), Session(course, chat, studio.keyring))
    if any(turn.id == body.id for turn in session.turns):
        return {}
    chats.make_room_for(session)
    turn = LiveTurn(body.id, body.request, body.choice.agent, about, lambda: chats.tell(handle, chat))
    session.send(turn, profile, confirmed)
    chats.tell(handle, chat)
    return {}


async def _stop(studio: Studio, request: Request) -> Answer:
    if session := _session(studio, request):
        session.stop()
    return {}


async def _answer(studio: Studio, request: Request) -> Answer:
    (*_, session), body = await _named(studio, request), await checked_body(request, Reply)
    if not (session and session.turns and session.turns[-1].answer(body.question, body.is_yes)):
        raise Rejected("not-asked", "That question is no longer open.", "It was answered, or its turn ended.")
    return {}


async def _delete(studio: Studio, request: Request) -> Answer:
    from syllaba_chat.transcripts import delete_chat

    course, chat, session = await _named(studio, request)
    handle, chats = request.path_params["course"], studio.kept(Chats)
    if session and session.is_busy:
        raise Rejected("chat-busy", "The agent is still working in this chat.", "Stop it first.")
    if session:
        await chats.let_go(session)
    await studio.in_thread(lambda: delete_chat(course, chat, studio.caller))
    if session:
        session.turns.clear()
    chats.tell(handle, chat)
    return {}


routes = [
    route("GET", "/agents", _agents),
    route("POST", "/agents", _choose),
    route("GET", "/{course}/chats", _list),
    route("GET", "/{course}/chats/{chat}", _read),
    route("DELETE", "/{course}/chats/{chat}", _delete),
    route("GET", "/{course}/chats/{chat}/news", _news),
    route("POST", "/{course}/chats/{chat}/send", _send),
    route("POST", "/{course}/chats/{chat}/stop", _stop),
    route("POST", "/{course}/chats/{chat}/answer", _answer),
]
