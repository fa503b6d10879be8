"""Jinja as the player's templates need it."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup, escape

_SPECIAL = re.compile("[&<>'\"]").search
as_html: Callable[[str], Markup] = partial(str.__new__, Markup)
"""`Markup` of a plain string, at a fifth of its cost."""


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Keeps compiled templates where Python keeps compiled modules, or does without where it cannot."""

    _in_memory: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._in_memory.get((bucket.key, bucket.checksum))
        if bucket.code is None:
            with suppress(OSError, EOFError):
                super().load_bytecode(bucket)
            self._in_memory[bucket.key, bucket.checksum] = bucket.code

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._in_memory[bucket.key, bucket.checksum] = bucket.code
        with suppress(OSError):
            Path(self.directory).mkdir(exist_ok=True)
            super().dump_bytecode(bucket)


def escaped(value: object) -> str:
    """Most values need no escaping, and making each a `Markup` takes a sixth of the rendering."""
    if type(value) is Markup or (type(value) is str and not _SPECIAL(value)):
        return value
    return escape(value)


class _Template(jinja2.Template):
    @classmethod
    def from_code(cls, *arguments: Any, **named: Any) -> jinja2.Template:
        template = super().from_code(*arguments, **named)
        template.root_render_func.__globals__["escape"] = escaped
        return template


class _Environment(jinja2.Environment):
    template_class = _Template


def environment(templates: Path) -> jinja2.Environment:
    # Jinja notices that a template has changed, but not a change to itself or to these options.
    names = f"%s.jinja-{jinja2.__version__}-{Path(__file__).stat().st_mtime_ns}"
    return _Environment(
        loader=jinja2.FileSystemLoader(templates),
        bytecode_cache=_Compiled(str(Path(__file__).with_name("__pycache__")), names),
        autoescape=True,
        auto_reload=False,
        cache_size=-1,
        optimized=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
