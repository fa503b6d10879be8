"""The chat host: runs an ACP agent on a course."""
