"""The engine's resources in MCP's shapes."""

from itertools import islice

import anyio
import mcp_types as types

from syllaba import Rejected, Toolbox
from syllaba.serving.resources import COURSES, Resources
from syllaba_cli.garbage import freeing_garbage
from syllaba_cli.mcp.identity import Context, Identity
from syllaba_cli.mcp.notices import Notices

_PAGE = 100


class ResourceHandlers:
    def __init__(self, toolbox: Toolbox, identity: Identity, notices: Notices) -> None:
        self._toolbox, self._identity, self._notices = toolbox, identity, notices

    async def _resources(self, context: Context) -> Resources:
        return Resources(self._toolbox, await self._identity.of(context))

    async def list(
        self, context: Context, page: types.PaginatedRequestParams | None
    ) -> types.ListResourcesResult:
        await self._notices.expect_changes_to_lists(context)
        cursor = (page and page.cursor) or "0"
        if not (cursor.isdecimal() and len(cursor) < 10):
            raise Rejected("bad-cursor", "That cursor did not come from this server.", "List from the start.")
        start = int(cursor)
        found = [
            types.Resource(
                uri=each.uri, name=each.name, description=each.description, mime_type=each.mime_type
            )
            for each in islice(await self._resources(context), start, start + _PAGE + 1)
        ]
        more = str(start + _PAGE) if len(found) > _PAGE else None
        return types.ListResourcesResult(resources=found[:_PAGE], next_cursor=more)

    async def templates(self, context: Context, _page: object) -> types.ListResourceTemplatesResult:
        templates = [
            types.ResourceTemplate(
                uri_template=f"{COURSES}{{name}}/{part.name}",
                name=part.name,
                description=part.description,
                mime_type=part.mime_type,
            )
            for part in (await self._resources(context)).parts
        ]
        return types.ListResourceTemplatesResult(resource_templates=templates)

    async def read(
        self, context: Context, request: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        uri, resources = str(request.uri), await self._resources(context)
        text, mime_type = await anyio.to_thread.run_sync(freeing_garbage()(resources.read), uri)
        return types.ReadResourceResult(
            contents=[types.TextResourceContents(uri=uri, text=text, mime_type=mime_type)]
        )
