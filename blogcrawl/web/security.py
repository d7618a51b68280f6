"""Keeping other sites, and crawled pages, from acting through the user's browser."""

from __future__ import annotations

import re
import secrets
from functools import partial

from flask import Flask, Response, abort, g, request

# Any other name may be one that its owner has pointed at this machine.
_OWN_HOST = re.compile(r"(?:localhost|127\.0\.0\.1|\[::1\])(?::\d{1,5})?", re.I)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src {images};"
    " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def install(app: Flask) -> None:
    token = secrets.token_urlsafe()
    app.jinja_env.globals["csrf_token"] = token
    app.before_request(_check_host)
    app.before_request(partial(_check_change, token))
    app.after_request(_add_headers)


def allow_remote_images() -> None:
    """For this response only."""
    g.remote_images = True


def _check_host() -> Response | None:
    if _OWN_HOST.fullmatch(request.headers.get("Host", "")):
        return None
    return Response("Open this interface as localhost or 127.0.0.1.\n", 400, mimetype="text/plain")


def _check_change(token: str) -> None:
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    own_origin = request.host_url.rstrip("/")
    if (
        request.headers.get("Origin", own_origin) != own_origin
        or request.headers.get("Sec-Fetch-Site", "same-origin") != "same-origin"
    ):
        abort(403, "The request came from another site, so nothing was changed.")
    if not secrets.compare_digest(request.form.get("token", "").encode(), token.encode()):
        abort(403, "The form is not from this run of the interface. Go back and reload its page.")


def _add_headers(response: Response) -> Response:
    images = "'self' http: https:" if "remote_images" in g else "'self'"
    response.headers.update(_HEADERS | {"Content-Security-Policy": _POLICY.format(images=images)})
    return response
