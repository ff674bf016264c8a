"""Reads a page's form, and finds in a refused request what the person typed and where they were."""

import re
from urllib.parse import parse_qsl

from starlette.requests import Request

_TYPED = ("text", "avoid", "use", "note")


def form_of(request: Request) -> dict[str, str]:
    """Return the form's fields, or none if the body was not read. Of two with one name, the last counts."""
    body: bytes = getattr(request.state, "body", b"")
    return dict(parse_qsl(body.decode("utf-8", "replace")))


def typed_in(request: Request) -> list[str]:
    form = form_of(request)
    return [form[name] for name in _TYPED if name in form]


def way_back(request: Request) -> str:
    """Return the page to go back to after a sign-in or an error. It is always one of this server's."""
    asked = request.method == "GET" and request.scope["path"] != "/sign-in"
    address = f"{request.url.path}?{request.url.query}" if asked else form_of(request).get("back", "")
    return address.rstrip("?") if re.fullmatch(r"/(?!/)[\w/?=&%.+~-]*", address, re.ASCII) else "/"
