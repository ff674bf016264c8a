"""`hotstove mcp` starts the MCP server."""

import click

from hotstove.errors import needs_extra


@click.command()
def mcp() -> None:
    """Serve the MCP tools on stdin and stdout."""
    with needs_extra("mcp", "`hotstove mcp`"):
        from hotstove.frameworks.mcp_server import server

    server.run()
