"""What a server costs to start and to keep."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.courses import rewrite, write_course
from benchmarks.programs import SERVE, call, connect, megabytes_in, python_file, weighed
from benchmarks.results import Result, compared, peak_memory
from benchmarks.timing import Stopwatch


async def start(scratch: Path) -> AsyncIterator[Result]:
    watch = Stopwatch()
    course = str(write_course(scratch / "course", 500))
    commands = {"ours": [*SERVE, course], "echo": python_file("peers/echo_server.py")}
    for _ in range(10):
        for name, command in commands.items():
            async with AsyncExitStack() as stopping:
                with watch.lap(name):
                    client = await stopping.enter_async_context(connect(*command))
                    await client.list_tools()
    work = "MCP start to tool list, 500 screens"
    yield compared(work, watch.median("ours"), "SDK echo server", watch.median("echo"), within=1.25)


async def memory(scratch: Path) -> AsyncIterator[Result]:
    """The server indexes the course from nothing, reads all of it, and makes and undoes 200 edits."""
    report = scratch / "peak"
    async with connect(*weighed(report, *SERVE, write_course(scratch / "course", 5000))) as client:
        await call(client, "syllaba_overview")
        await call(client, "syllaba_validate")
        await call(client, "syllaba_search", query="warden")
        for number in range(0, 5000, 25):
            await call(client, "syllaba_update", **rewrite(number, 1))
        await call(client, "syllaba_undo")
    yield peak_memory("A server's peak memory, 5,000 screens", megabytes_in(report), under=250)
