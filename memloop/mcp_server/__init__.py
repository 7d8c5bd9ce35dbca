"""The MCP server: a few tools, each a thin face of one or more operations."""
