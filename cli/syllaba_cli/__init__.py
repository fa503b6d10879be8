"""The transports: commands and MCP. They hold no rule of their own."""
