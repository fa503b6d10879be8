"""The built-in agent's process."""

import asyncio
import os
import sys
from typing import cast

from syllaba.errors import Rejected
from syllaba.llm.choice import Choice, choose


async def serve(choices: list[Choice]) -> None:
    import acp

    from syllaba.llm.client import Client
    from syllaba_chat.builtin.agent import BuiltinAgent

    async with Client(choices) as client:
        # The SDK answers "method not found" for the optional methods that are left out.
        await acp.run_agent(cast(acp.Agent, BuiltinAgent(client)))


if __name__ == "__main__":
    try:
        asyncio.run(serve(choose((), os.environ)))
    except Rejected as rejection:
        sys.exit(f"{rejection.message} {rejection.hint}")
