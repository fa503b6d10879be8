"""The cells of a workbook, such as a question bank that an import has kept."""

import re
import zlib
from pathlib import Path
from zipfile import ZipFile

from syllaba.sheets.workbook import read_workbook
from syllaba.sources.extract import Extract, PagesRead
from syllaba.sources.texts import in_parts

_DRAWN = re.compile(r"xl/(drawings|charts|diagrams|media|ink)/")


def read_cells(file: Path, name: str, _progress: PagesRead) -> Extract:
    grids, _ = read_workbook(file, name)
    with ZipFile(file) as archive:
        drawn = sorted(each.CRC for each in archive.infolist() if _DRAWN.match(each.filename))
    sheets = (
        "\n".join([f"# {grid.name}", *(" | ".join(line.cells).rstrip(" |") for line in grid.lines)])
        for grid in grids
        if grid.lines
    )
    return in_parts(sheets, zlib.crc32(repr(drawn).encode()))
