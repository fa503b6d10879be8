"""Markdown is cut into screens and blocks, never rendered and rewritten, so unknown syntax survives."""

from syllaba.importers.markdown.pages import read_markdown

__all__ = ["read_markdown"]
