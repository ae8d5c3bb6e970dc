"""Runs the site on this machine's loopback address."""

import gc
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from etl.database.address import Database
from etl.errors import EtlError

_LOOPBACK = "127.0.0.1"
_SECONDS_TO_FINISH = 1  # for a download that is under way at Ctrl+C


def run_datasette(
    database: Database, metadata: dict[str, Any], port: int, announce: Callable[[str], None]
) -> None:
    """Serves until interrupted. `announce` gets the URL once connections are accepted."""
    try:
        import uvicorn
        from datasette.app import pm
    except ImportError:
        raise EtlError('Datasette is not installed. Run `pip install "datasette<1"`.') from None
    from etl.report.serve import plugin
    from etl.report.serve.site import Site

    gc.enable()  # `main` turns it off, which suits only a command that ends
    with _listen(port) as listener, suppress(KeyboardInterrupt):
        (name,) = metadata["databases"]
        site = Site(database, name, metadata)
        pm.register(plugin)  # only now, as its hooks need the finished site
        config = uvicorn.Config(
            site.app(), log_level="critical", timeout_graceful_shutdown=_SECONDS_TO_FINISH
        )
        announce(f"http://{_LOOPBACK}:{listener.getsockname()[1]}{site.urls.database(name)}")
        uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError:
        raise EtlError(
            f"Port {port} is taken or not allowed. Choose another with --port."
        ) from None
