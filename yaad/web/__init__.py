"""The HTTP server: the REST API, MCP and the explorer."""
