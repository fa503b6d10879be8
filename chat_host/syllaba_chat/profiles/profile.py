"""What the host has to know about one agent."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from syllaba_chat.recognition import by_any_sign
from syllaba_chat.tool_calls import ToolCall
from syllaba_chat.usage import Tokens, tokens_in_response


@dataclass(frozen=True, slots=True)
class Profile:
    command: tuple[str, ...]
    name: str | None = None
    """Its turns' author is `agent:<name>`. Without one, the agent's own name for itself is used."""
    introduces_itself_as: str | None = None
    """Its ACP `agentInfo.name`, by which the profile applies however the agent was started."""
    install: str = "Check the command, and that its program is installed and on the PATH."
    log_in: str = "Log in with the agent's own command, then try again."
    environment: Mapping[str, str | None] = field(default_factory=dict)
    """Changes to the person's environment; `None` removes a variable."""
    session_meta: Mapping[str, Any] | None = None
    mode: str | None = None
    """The session mode in which it asks before it acts."""
    is_ours: Callable[[ToolCall, Collection[str]], bool] = by_any_sign
    tokens: Callable[[Any], Tokens | None] = tokens_in_response
