"""A viser server that also serves the studio's page, and talks to no other page.

viser has no option for either, so its call of websockets' `serve` is intercepted as it starts.
"""

import contextlib
import io
import ipaddress
import socket
from asyncio import BaseTransport
from collections.abc import Awaitable, Callable
from http import HTTPStatus
from typing import Any
from unittest import mock
from urllib.parse import urlsplit
from weakref import WeakSet

import viser
import websockets.asyncio.server
from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from pegwright.errors import InputError

Handler = Callable[[ServerConnection], Awaitable[None]]


class PrivateServer(viser.ViserServer):
    """`/` is `page`, `/studio` its socket, and `/cell` viser's own page and socket."""

    def __init__(self, host: str, port: int, page: str, talk: Handler) -> None:
        _check_host(host)
        serve = websockets.asyncio.server.serve
        self._open = opened = WeakSet[ServerConnection]()

        class Tracked(ServerConnection):
            def connection_made(self, transport: BaseTransport) -> None:
                super().connection_made(transport)
                opened.add(self)

        def serve_privately(
            handler: Handler, *address: Any, process_request: Any, **options: Any
        ) -> Any:
            async def route(connection: ServerConnection) -> None:
                is_ours = connection.request and connection.request.path == "/studio"
                await (talk if is_ours else handler)(connection)

            def answer(connection: ServerConnection, request: Request) -> Response | None:
                # Always asked for, as the call also stops websockets logging plain HTTP.
                cell: Response = process_request(connection, Request("/", _encodings(request)))
                return _answer(connection, request, host, page, cell)

            return serve(
                route, *address, process_request=answer, create_connection=Tracked, **options
            )

        intercepted = mock.patch.object(websockets.asyncio.server, "serve", serve_privately)
        with intercepted, contextlib.redirect_stdout(io.StringIO()):
            super().__init__(host, port, verbose=False)

    def request_share_url(self, verbose: bool = True) -> None:
        """Does nothing. viser's would open a public tunnel for any client that asked."""

    def stop(self) -> None:
        """Hangs up first: a browser's spare, silent connection would hold the end up for 6 s."""
        self.get_event_loop().call_soon_threadsafe(self._hang_up)
        with contextlib.redirect_stdout(io.StringIO()):
            super().stop()

    def _hang_up(self) -> None:
        for connection in self._open:
            connection.transport.abort()


def _check_host(host: str) -> None:
    """viser would wait for ever on an address that it cannot have."""
    with contextlib.suppress(OSError, TypeError):
        if host:  # an empty one, as from an unset variable, would mean every address
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            socket.create_server((host, 0), family=family).close()
            return
    raise InputError(
        f"--host '{host}' is not an address of this machine. "
        "Leave it out, or give 0.0.0.0 for all of them."
    )


def _encodings(request: Request) -> Headers:
    return Headers({"Accept-Encoding": ", ".join(request.headers.get_all("Accept-Encoding"))})


def _answer(
    connection: ServerConnection, request: Request, host: str, page: str, cell: Response
) -> Response | None:
    """None lets a socket open."""
    if not is_own_page(request.headers, host):
        return connection.respond(HTTPStatus.FORBIDDEN, "Only the studio's own page may connect.\n")
    if request.headers.get_all("Upgrade"):
        return None
    # viser's page obeys any server that its query names, so it is served with no other query.
    if request.path in ("/cell", f"/cell?websocket=ws://{request.headers['Host']}/cell"):
        response = cell
    elif request.path == "/":
        response = connection.respond(HTTPStatus.OK, page)
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/html; charset=utf-8"
    else:
        return connection.respond(HTTPStatus.NOT_FOUND, "Not found.\n")
    response.headers["Content-Security-Policy"] = "frame-ancestors 'self'"
    return response


def is_own_page(headers: Headers, host: str) -> bool:
    """A foreign page gives itself away by its Origin, or by a name that it has pointed here."""
    try:
        address = headers["Host"]
        name = urlsplit(f"//{address}").hostname or ""
        if name not in ("localhost", host.lower(), socket.gethostname().lower()):
            ipaddress.ip_address(name)
    except (LookupError, ValueError):
        return False
    return headers.get_all("Origin") in ([], [f"http://{address}"])
