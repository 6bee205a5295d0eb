"""The local host: one page and one address for requests, on loopback, behind a secret."""

import hmac
import secrets
import tempfile
import threading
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
    secret = secrets.token_urlsafe(24)
    with tempfile.TemporaryDirectory(prefix="civtools-") as scratch:
        api = EditorApi(Path(place), Path(scratch))
        try:
            server = create_server(
                _application(api, secret),
                host=_LOOPBACK,
                port=port,
                max_request_body_size=limits.EDITOR_REQUEST_BYTES,
            )
        except OSError as error:
            cause = f"could not listen on port {port}: {error.strerror}"
            raise CivError(cause, "io-error") from None
        on_ready(f"http://{_LOOPBACK}:{server.effective_port}/{secret}/")  # type: ignore[union-attr]
        server.run()


def _application(api: EditorApi, secret: str) -> WSGIApplication:
    """Make the application that serves the page at `/SECRET/`, and the API at `/SECRET/ask`."""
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
        return Response("There is nothing here.", 404)

    @Request.application
    def application(request: Request) -> Response:
        response = respond(request)
        response.headers.update(_HEADERS)
        return response

    return application


def _is_from_our_page(request: Request) -> bool:
    # Another name for this address is how a web page would reach it, by rebinding its DNS.
    port = request.environ["SERVER_PORT"]
    host = request.headers.get("Host")
    if host not in (f"{_LOOPBACK}:{port}", f"localhost:{port}"):
        return False
    return request.origin in (None, f"http://{host}")
