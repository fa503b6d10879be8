"""The chat host: runs an ACP agent against a course, and lets it write only through Syllaba's tools."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from syllaba_chat.chat import Chat
    from syllaba_chat.errors import AgentFailed
    from syllaba_chat.listener import Listener
    from syllaba_chat.profiles import Profile, profile_for_command, profile_named
    from syllaba_chat.servers import ToolServer

__all__ = ["AgentFailed", "Chat", "Listener", "Profile", "ToolServer", "profile_for_command", "profile_named"]

_HOMES = {"AgentFailed": "errors", "Chat": "chat", "Listener": "listener", "ToolServer": "servers"}


def __getattr__(name: str) -> Any:
    """The ACP SDK takes most of a second to import, and only `Chat` needs it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'profiles')}"), name)
