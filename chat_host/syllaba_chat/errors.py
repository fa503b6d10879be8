"""How the host reports an agent that cannot go on."""

from syllaba.errors import Rejected


class AgentFailed(Rejected):
    """The agent is missing, wants a login, has crashed, is silent or answered with an error."""
