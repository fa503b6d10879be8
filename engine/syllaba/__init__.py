"""Syllaba: a person and an AI agent write a course together, and any turn can be undone."""

from typing import TYPE_CHECKING, Any

from syllaba.caller import Caller
from syllaba.errors import Rejected

if TYPE_CHECKING:
    from syllaba.api import Course
    from syllaba.library import Library
    from syllaba.operations.declare import Arguments
    from syllaba.operations.definitions import Definition, definitions
    from syllaba.operations.own_tools import Workbench, reading_tool, writing_tool
    from syllaba.operations.results import pictures
    from syllaba.serving.access import EVERYTHING, Access, Scope
    from syllaba.serving.toolbox import Toolbox
    from syllaba.serving.turn import Turn
    from syllaba.teaching.guide import AGENT_GUIDE

__all__ = [
    "AGENT_GUIDE",
    "EVERYTHING",
    "Access",
    "Arguments",
    "Caller",
    "Course",
    "Definition",
    "Library",
    "Rejected",
    "Scope",
    "Toolbox",
    "Turn",
    "Workbench",
    "definitions",
    "pictures",
    "reading_tool",
    "writing_tool",
]

_HOMES = {
    "AGENT_GUIDE": "teaching.guide",
    "EVERYTHING": "serving.access",
    "Access": "serving.access",
    "Scope": "serving.access",
    "Toolbox": "serving.toolbox",
    "Turn": "serving.turn",
    "Arguments": "operations.declare",
    "Workbench": "operations.own_tools",
    "reading_tool": "operations.own_tools",
    "writing_tool": "operations.own_tools",
    "pictures": "operations.results",
    "Course": "api",
    "Library": "library",
    "Definition": "operations.definitions",
    "definitions": "operations.definitions",
}


def __getattr__(name: str) -> Any:
    """The engine is imported when it is first used, so that `--help` need not wait for it."""
    if name not in _HOMES:
        raise AttributeError(f"module 'syllaba' has no attribute {name!r}")
    import importlib

    return getattr(importlib.import_module(f"syllaba.{_HOMES[name]}"), name)
