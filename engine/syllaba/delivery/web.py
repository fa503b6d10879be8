"""A static site."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from syllaba.delivery.folder import write_site
from syllaba.delivery.snapshots import JournaledFiles
from syllaba.render.site import PAGE, site
from syllaba.render.snapshot import Snapshot


def build_site(
    snapshot: Snapshot, files: JournaledFiles, out: Path, progress: Callable[[int, int | None, str], None]
) -> dict[str, Any]:
    screens = sum(len(section.listed) for section in snapshot.course.children["sections"])
    steps = 0

    def step(doing: str) -> None:
        nonlocal steps
        progress(steps := steps + 1, None, doing)

    def copy(path: str, target: Path) -> None:
        step(f"Copying {path}")
        files.copy(path, target)

    outputs = site(snapshot, lambda done: step(f"Rendered {done:,} of {screens:,} screens"))
    sizes = write_site(out, outputs, copy)
    return {"page": PAGE, "screens": screens, "files": len(sizes), "bytes": sum(sizes.values())}
