"""What a client is sent as it connects, asked of the real server."""

from typing import Any

import orjson
from mcp import Client

from syllaba import Access, Toolbox
from syllaba_cli.mcp.server import create_server


async def as_a_client_sees(toolbox: Toolbox, access: Access) -> dict[str, Any]:
    async with Client(create_server(toolbox, access, alone=True)) as client:
        tools = _plain((await client.list_tools()).tools)
        page = await client.list_resources()
        resources = _plain(page.resources)
        while page.next_cursor:
            page = await client.list_resources(cursor=page.next_cursor)
            resources += _plain(page.resources)
        return {
            "instructions": client.instructions,
            "tools": tools,
            "tool_list_bytes": len(orjson.dumps(tools)),
            "resources": resources,
        }


def _plain(models: list[Any]) -> list[dict[str, Any]]:
    return [each.model_dump(mode="json", by_alias=True, exclude_none=True) for each in models]
