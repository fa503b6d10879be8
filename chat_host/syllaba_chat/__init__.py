"""The chat host: runs an ACP agent against a course, and lets it write only through Syllaba's tools."""

from syllaba_chat.chat import Chat
from syllaba_chat.errors import AgentFailed
from syllaba_chat.listener import Listener
from syllaba_chat.profiles import Profile, profile_for_command, profile_named
from syllaba_chat.servers import ToolServer

__all__ = ["AgentFailed", "Chat", "Listener", "Profile", "ToolServer", "profile_for_command", "profile_named"]
