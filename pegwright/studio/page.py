"""Puts a page's style, scripts and data into one HTML file that needs nothing else."""

import base64
import hashlib
import html
from collections.abc import Sequence
from pathlib import Path

from pydantic_core import to_json

_ASSETS = Path(__file__).with_name("assets")


def as_json(data: object) -> str:
    """With no `<`, so that no text in it can close the element that holds it."""
    return to_json(data, inf_nan_mode="null").decode().replace("<", "\\u003c")


def make_page(title: str, scripts: Sequence[str], data: object, served: bool = False) -> str:
    """The browser runs no other script, and reaches nothing but a `served` page's own server."""
    code = "\n".join(_asset(f"{name}.js") for name in ("elements", "charts", *scripts))
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        f"img-src data:; connect-src {_source(served)}; frame-src {_source(served)}"
    )
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{html.escape(title)} · Pegwright</title>
<style>{_asset("style.css")}</style>
<body>
<noscript>This page needs JavaScript.</noscript>
<script type="application/json" id="data">{as_json(data)}</script>
<script type="module">{code}</script>
</body>
</html>
"""


def _source(allowed: bool) -> str:
    return "'self'" if allowed else "'none'"


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")
