"""Listens, if it is safe to, and serves the console."""

import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from crawler.garbage import rarer_garbage_collection
from kaimu.console.app import make_app
from kaimu.console.state import Console
from pipelines.errors import KaimuError
from store.database import Store, open_store
from workers.settings import Settings

SECONDS_TO_FINISH_REQUESTS = 3


def serve(settings: Settings, port: int | None = None, host: str | None = None) -> None:
    """Serve until interrupted."""
    with suppress(KeyboardInterrupt), open_console(settings, port, host) as (server, listener):
        address, port = listener.getsockname()[:2]
        shown = f"[{address}]" if ":" in address else address
        print(f"The console is at http://{shown}:{port}/ (Ctrl-C stops it)", file=sys.stderr, flush=True)
        server.run([listener])


@contextmanager
def open_console(
    settings: Settings, port: int | None = None, host: str | None = None
) -> Iterator[tuple[uvicorn.Server, socket.socket]]:
    """A server that is ready to run, and the socket for it to run on."""
    port = settings.console_port if port is None else port
    with (
        _listen(host or settings.console_host, port, settings) as listener,
        _open_store(settings) as store,
        closing(Console(store, settings)) as console,
        # A full collection holds a page up for a tenth of a second.
        rarer_garbage_collection(),
    ):
        config = uvicorn.Config(
            make_app(console, *listener.getsockname()[:2]),
            log_config=None,
            access_log=False,
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=SECONDS_TO_FINISH_REQUESTS,
        )
        yield uvicorn.Server(config), listener


def _open_store(settings: Settings) -> Store:
    """A store that was named and is missing is a slip, except in a cluster: its nodes start in any order."""
    is_first_use = "store" not in settings.model_fields_set and not Path(settings.store).exists()
    if is_first_use:
        print(f"Making an empty store, {settings.store}. --store opens another.", file=sys.stderr)
    return open_store(settings.store, create=is_first_use or bool(settings.broker))


def _listen(host: str, port: int, settings: Settings) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        _check_exposure(str(address[0]), settings)
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise KaimuError(
            f"cannot listen on {host}:{port}: {error}; choose another --host or --port"
        ) from None
    # asyncio sets this only on sockets that name their protocol. Without it, each answer waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_exposure(address: str, settings: Settings) -> None:
    # A host name means a proxy in front, which carries the console beyond this machine.
    reached_at = settings.console_allowed_hosts if ip_address(address).is_loopback else [address]
    if reached_at and not (settings.console_password or settings.console_token):
        raise KaimuError(
            f"anyone who can reach {reached_at[0]} could use the console: "
            "set KAIMU_CONSOLE_PASSWORD, or KAIMU_CONSOLE_TOKEN for the API alone"
        )
