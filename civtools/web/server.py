"""The local host: one page and one API endpoint, on loopback, protected by a secret."""

import hmac
import os
import secrets
import socket
import tempfile
import threading
import zlib
from collections.abc import Callable
from pathlib import Path
from wsgiref.types import WSGIApplication

from waitress.server import create_server
from werkzeug import Request, Response

from civtools.common import limits
from civtools.common.errors import CivError, FileName
from civtools.web.api import EditorApi
from civtools.web.page import editor_page

_LOOPBACK = "127.0.0.1"
# These are below the ephemeral ports, and above the ports that browsers block.
_DEFAULT_PORTS = range(20000, 30000)
_PORTS_TRIED = 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def open_editor(place: FileName, on_ready: Callable[[str], None], port: int | None = None) -> None:
    """Serve the editor for a folder, a zip or a save, until interrupted.

    `on_ready` receives its URL. Port 0 picks any free port. By default, a place gets the same port
    each time, because the browser stores unsaved edits per port.
    """
    secret = secrets.token_urlsafe(24)
    ports = _default_ports(Path(place)) if port is None else [port]
    with tempfile.TemporaryDirectory(prefix="civtools-") as scratch:
        api = EditorApi(Path(place), Path(scratch))
        with _listen(ports) as listener:
            server = create_server(
                _application(api, secret),
                sockets=[listener],
                max_request_body_size=limits.EDITOR_REQUEST_BYTES,
            )
            _, own_port = listener.getsockname()
            on_ready(f"http://{_LOOPBACK}:{own_port}/{secret}/")
            server.run()


def _default_ports(place: Path) -> list[int]:
    """Return a place's own port, and a few to fall back on if that one is in use."""
    number = zlib.crc32(os.fsencode(os.path.normcase(os.path.realpath(place))))
    return [_DEFAULT_PORTS[(number + step) % len(_DEFAULT_PORTS)] for step in range(_PORTS_TRIED)]


def _listen(ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((_LOOPBACK, port))
        except OSError as error:
            cause = f"could not listen on port {port}: {error.strerror}"
    raise CivError(cause, "io-error")


def _application(api: EditorApi, secret: str) -> WSGIApplication:
    """Return the application that serves the page at `/SECRET/`, and the API at `/SECRET/ask`."""
    page = editor_page()
    one_at_a_time = threading.Lock()

    def respond(request: Request) -> Response:
        given_secret, _, rest = request.path.removeprefix("/").partition("/")
        has_secret = hmac.compare_digest(given_secret.encode(), secret.encode())
        if not (has_secret and _is_from_our_page(request)):
            return Response("Open the address that civtools printed.", 403)
        if request.method == "GET" and not rest:
            return Response(page, mimetype="text/html")
        if request.method == "POST" and rest == "ask" and request.mimetype == "application/json":
            with one_at_a_time:
                return Response(api.answer(request.get_data()), mimetype="application/json")
        return Response("Not found.", 404)

    @Request.application
    def application(request: Request) -> Response:
        response = respond(request)
        response.headers.update(_HEADERS)
        return response

    return application


def _is_from_our_page(request: Request) -> bool:
    # A web page could reach this server under another host name, through DNS rebinding.
    port = request.environ["SERVER_PORT"]
    host = request.headers.get("Host")
    if host not in (f"{_LOOPBACK}:{port}", f"localhost:{port}"):
        return False
    return request.origin in (None, f"http://{host}")
