"""The desktop extension. It holds a launcher and no Syllaba, so that an upgrade needs no new extension."""

import io
import json
import zipfile
from importlib.metadata import metadata
from pathlib import Path

from syllaba import definitions
from syllaba_cli.connecting import launch

_LAUNCHER = "launcher.cjs"


def bundle() -> bytes:
    about = metadata("syllaba")
    manifest = {
        "manifest_version": "0.3",
        "name": "syllaba",
        "display_name": "Syllaba",
        "version": about["Version"],
        "description": about["Summary"],
        "long_description": "Starts the Syllaba on this computer, with your library of courses.",
        "author": {"name": "The Syllaba contributors"},
        "license": "MIT",
        # Claude Desktop brings its own Node, and no Python.
        "server": {
            "type": "node",
            "entry_point": _LAUNCHER,
            "mcp_config": {"command": "node", "args": [f"${{__dirname}}/{_LAUNCHER}"]},
        },
        "tools": [{"name": each.name, "description": each.description} for each in definitions()],
        "tools_generated": True,
        "compatibility": {"runtimes": {"node": ">=16.0.0"}},
    }
    program, *words = launch.by_path()
    installation = {
        "command": [_from_home(program), *words],
        "env": {name: _from_home(value) for name, value in launch.environment().items()},
    }
    files = {
        "manifest.json": json.dumps(manifest, indent=2),
        "installation.json": json.dumps(installation, indent=2),
        _LAUNCHER: Path(__file__).with_name(_LAUNCHER).read_text("utf-8"),
    }
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def _from_home(path: str) -> str:
    """An extension that is passed on neither names its maker nor depends on their home's name."""
    home = Path.home()
    return f"~/{Path(path).relative_to(home).as_posix()}" if Path(path).is_relative_to(home) else path
