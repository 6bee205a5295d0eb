"""The local host: one page and one address for requests, on loopback, behind a secret."""

import hmac
import secrets
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from waitress.server import create_server
from werkzeug import Request, Response

from civtools.common import limits
from civtools.common.errors import CivError, FileName
from civtools.web.api import EditorApi
from civtools.web.page import editor_page

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def open_editor(place: FileName, on_ready: Callable[[str], None], port: int = 0) -> None:
    """Serve the editor for a folder, a zip or a save, until interrupted.

    `on_ready` is given its address. The port 0 is any free one.
    """
    secret, page, one_at_a_time = secrets.token_urlsafe(24), editor_page(), threading.Lock()

    def respond(request: Request) -> Response:
        # Another name for this address is how a web page would reach it, by rebinding its DNS.
        hosts = [f"{name}:{request.environ['SERVER_PORT']}" for name in (_LOOPBACK, "localhost")]
        host = request.headers.get("Host")
        given, _, rest = request.path[1:].partition("/")
        is_ours = host in hosts and request.origin in (None, f"http://{host}")
        if not (is_ours and hmac.compare_digest(given.encode(), secret.encode())):
            return Response("Open the address that civtools printed.", 403)
        if request.method == "GET" and not rest:
            return Response(page, mimetype="text/html")
        if (request.method, rest, request.mimetype) != ("POST", "ask", "application/json"):
            return Response("There is nothing here.", 404)
        with one_at_a_time:
            return Response(desk.answer(request.get_data()), mimetype="application/json")

    @Request.application
    def application(request: Request) -> Response:
        response = respond(request)
        response.headers.update(_HEADERS)
        return response

    with tempfile.TemporaryDirectory(prefix="civtools-") as scratch:
        desk = EditorApi(Path(place), Path(scratch))
        try:
            server = create_server(
                application,
                host=_LOOPBACK,
                port=port,
                max_request_body_size=limits.EDITOR_REQUEST_BYTES,
            )
        except OSError as error:
            raise CivError(
                f"could not listen on port {port}: {error.strerror}", "io-error"
            ) from None
        on_ready(f"http://{_LOOPBACK}:{server.effective_port}/{secret}/")  # type: ignore[union-attr]
        server.run()
