"""Keeps other sites and other users out. Any page that a browser shows can call a local port."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "media-src 'self' blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # Under "no-referrer" a browser may send the page's own requests with a null Origin.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_NO_TOKEN = (
    "This page needs the token that shotseek made when it started. "
    "Open the address that `shotseek serve` printed, then come back here."
)


class Guard:
    def __init__(self, app: ASGIApp, *, token: str, port: int) -> None:
        self._app = app
        self._token = token
        # Browsers leave the default port out, and share cookies among a host's ports.
        suffix = "" if port == 80 else f":{port}"
        self._hosts = {f"127.0.0.1{suffix}", f"localhost{suffix}"}
        self._cookie = f"shotseek-{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        refusal = self._refusal(request)
        invited = refusal is None and self._is_token(request.query_params.get("token"))

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-cache")
                if invited:
                    cookie = f"{self._cookie}={self._token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, request: HTTPConnection) -> Response | None:
        headers = request.headers
        host = headers.get("host")
        if host not in self._hosts:
            return _refuse(request, 403, "Unknown Host. Use the address that shotseek printed.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refuse(request, 403, "Requests from other sites are refused.")
        offered = [
            request.query_params.get("token"),
            headers.get("authorization", "").removeprefix("Bearer "),
        ]
        # A page on another local port gets the cookie sent, and with <img> sends no Origin.
        if headers.get("sec-fetch-site", "none") in ("none", "same-origin"):
            offered.append(request.cookies.get(self._cookie))
        return None if any(map(self._is_token, offered)) else _refuse(request, 401, _NO_TOKEN)

    def _is_token(self, offered: str | None) -> bool:
        return secrets.compare_digest((offered or "").encode(), self._token.encode())


def _refuse(request: HTTPConnection, status: int, reason: str) -> Response:
    if request.scope["path"].startswith("/api/"):
        return JSONResponse({"detail": reason}, status)
    return PlainTextResponse(reason, status)
