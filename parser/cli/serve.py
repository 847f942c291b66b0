"""``treesense serve``"""

from typing import Any

import click

from parser.cli.options import load_pipeline, model_options
from parser.extras import require_extra
from parser.server.settings import HOST, MAX_BYTES, MAX_WAITING, PORT


@click.command(context_settings={"show_default": True})
@click.option("--host", default=HOST, help="0.0.0.0 lets other machines in, with no password.")
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, help="0 takes a free one.")
@click.option(
    "--max-bytes", type=click.IntRange(1), default=MAX_BYTES, help="A larger request gets 413."
)
@click.option(
    "--max-waiting",
    type=click.IntRange(1),
    default=MAX_WAITING,
    help="A request that finds this many unanswered gets 503.",
)
@model_options
def command(host: str, port: int, max_bytes: int, max_waiting: int, **model: Any) -> None:
    """Run a web page, a JSON API and UDPipe's REST API."""
    require_extra("serve", "treesense serve")
    import socket

    import uvicorn

    from parser.server.app import create_app

    if not host:  # as from an unset shell variable; the socket would take it for 0.0.0.0
        raise click.BadParameter("name an address", param_hint="--host")
    pipeline = load_pipeline(**model)
    pipeline("A damaged model should fail now, not at the first request.")
    app = create_app(pipeline, max_bytes=max_bytes, max_waiting=max_waiting)
    # Bound here, so that a port in use is an ordinary error, and port 0 can be reported.
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    with socket.create_server((host, port), family=family) as listener:
        # asyncio sets this only on sockets of its own making; without it, answers wait 40 ms.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        click.echo(f"Serving on http://{shown}:{listener.getsockname()[1]}/", err=True)
        # No access log: a GET to /process has the user's text in its address.
        config = uvicorn.Config(app, log_level="warning", access_log=False)
        uvicorn.Server(config).run([listener])
