"""The least that a server on the MCP SDK does before it can list a tool."""

from typing import Any

import anyio
from mcp.server.lowlevel.server import Server
from mcp.server.stdio import stdio_server
from mcp_types import CallToolRequestParams, CallToolResult, ListToolsResult, TextContent, Tool


async def list_tools(_context: Any, _page: Any) -> ListToolsResult:
    return ListToolsResult(tools=[Tool(name="echo", input_schema={"type": "object"})])


async def echo(_context: Any, request: CallToolRequestParams) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=str(request.arguments))])


async def serve() -> None:
    server: Server[Any] = Server("echo", on_list_tools=list_tools, on_call_tool=echo)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


anyio.run(serve)
