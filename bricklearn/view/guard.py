"""Keeps other web sites, open in the same browser, away from the server."""

from base64 import b64encode
from hashlib import sha256

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_REQUEST_BYTES = 100_000
IMPORT_MAP = b'{"imports": {"web/": "/"}}'  # the one script that stands inside the pages
IMPORT_MAP_HASH = b64encode(sha256(IMPORT_MAP).digest()).decode()
SAFETY_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self' 'sha256-{IMPORT_MAP_HASH}'; style-src 'self'; "
        "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    """Lets in only requests that name this server, come from its own pages, and are small."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self.hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SAFETY_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (self._refusal(scope["method"], Headers(scope=scope)) or self.app)(scope, receive, send_safely)

    def _refusal(self, method: str, headers: Headers) -> PlainTextResponse | None:
        host = headers.get("host", "").lower()
        if host not in self.hosts:
            return PlainTextResponse("This server answers only to 127.0.0.1 and localhost.", 403)
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("This server answers only its own pages.", 403)
        if method == "POST":
            if not headers.get("content-type", "").startswith("application/json"):
                return PlainTextResponse("Send application/json.", 415)
            if "transfer-encoding" in headers:
                return PlainTextResponse("State the request's length.", 411)
            if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
                return PlainTextResponse(f"A request may have at most {MAX_REQUEST_BYTES:,} bytes.", 413)
        return None
