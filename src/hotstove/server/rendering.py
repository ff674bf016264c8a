"""Renders the pages. It escapes HTML, redacts secrets and removes terminal escapes in every value.

Secrets stay only in what a person has typed, and in the draft that a reviewer is to decide on.
"""

import base64
import hashlib
import re
import time
from contextvars import ContextVar
from importlib.resources import files
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from hotstove.lessons.examples import example_of
from hotstove.machine.projects import short_name
from hotstove.messages.wording import count, percent, sentence, short_title
from hotstove.privacy.redact import redact
from hotstove.privacy.terminal import plain
from hotstove.reports import costs
from hotstove.reports.costs import amount, duration
from hotstove.reports.project_names import NO_PROJECT
from hotstove.reports.trend import as_rate
from hotstove.server import charts

_STYLE, _SCRIPT = (
    files("hotstove.server").joinpath(f"templates/page.{kind}").read_text("utf-8") for kind in ("css", "js")
)
_UNITS = ((86400 * 365, "y"), (86400 * 30, "mo"), (86400, "d"), (3600, "h"), (60, "min"))


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; style-src {_hash(_STYLE)}; script-src {_hash(_SCRIPT)}; img-src data:; "
        "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class ProjectChoice(NamedTuple):
    """What a page knows of projects. Every `link` keeps the chosen one, and `short` uses these names."""

    chosen: str | None  # None for all projects
    names: dict[str, str]  # what each project is called; the busiest is first

    @property
    def in_addresses(self) -> str | None:
        return NO_PROJECT if self.chosen == "" else self.chosen


_NO_CHOICE = ProjectChoice(None, {})
_choice = ContextVar("choice", default=_NO_CHOICE)  # imported macros cannot see a page's values


def page(template: str, status: int = 200, choice: ProjectChoice = _NO_CHOICE, **values: Any) -> HTMLResponse:
    before = _choice.set(choice)
    try:
        return HTMLResponse(_templates.get_template(template).render(values), status, HEADERS)
    finally:
        _choice.reset(before)


def compile_templates() -> None:
    """Do it before serving, or the first visit to each page waits for it."""
    for name in _templates.list_templates(["html"]):
        _templates.get_template(name)


def _as_text(value: object) -> object:
    return redact(plain(value)) if isinstance(value, str) and not isinstance(value, Markup) else value


def _prose(text: str) -> Markup:
    """Escape the text, and show what is between backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(_as_text(text)))))


def _exact(text: str) -> Markup:
    """Escape the text and change nothing else, for what a person has typed or may edit."""
    return escape(text)


def _source(text: str, with_secrets: bool = False) -> Markup:
    """Show a skill's exact text, with its front matter dimmed, its headings in bold and its lines numbered."""
    shown = re.sub(
        r"`[^`\n]+`", r"<code>\g<0></code>", str(escape(plain(text) if with_secrets else _as_text(text)))
    )
    shown = re.sub(r"(?s)\A---\n.*?\n---", r'<span class="dim">\g<0></span>', shown)
    lines = re.sub(r"(?m)^#+ .*$", r"<b>\g<0></b>", shown).split("\n")
    return Markup("\n".join(f'<i data-line="{number}"></i>{line}' for number, line in enumerate(lines, 1)))


def _both_ends(name: str, limit: int) -> str:
    """Long names often differ only at one end, so this cuts out the middle."""
    shown, half = str(_as_text(name)), (limit - 1) // 2
    return shown if len(shown) <= limit else f"{shown[:half]}…{shown[-half:]}"


def _ago(at: float) -> Markup:
    passed = time.time() - at
    words = next((f"{passed // size:.0f} {unit} ago" for size, unit in _UNITS if passed >= size), "just now")
    return Markup('<time title="{}">{}</time>').format(_date(at, "%Y-%m-%d %H:%M:%S UTC"), words)


def _date(at: float, form: str = "%Y-%m-%d %H:%M") -> str:
    return time.strftime(form, time.gmtime(max(at, 0)))


def _link(path: str, **query: object) -> Markup:
    query.setdefault("project", _choice.get().in_addresses)
    given = urlencode(
        {name: value for name, value in query.items() if value not in (None, "", 0)}, errors="replace"
    )
    return escape(f"{quote(path)}?{given}" if given else quote(path))


_templates = Environment(
    loader=PackageLoader("hotstove.server"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_as_text,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(
    style=Markup(_STYLE),
    script=Markup(_SCRIPT),
    link=_link,
    example_of=example_of,
    count=count,
    percent=percent,
    project_choice=_choice.get,
    no_project=NO_PROJECT,
    width=charts.width,
    round_top=charts.round_top,
)
_templates.globals["costs"] = costs
_templates.filters.update(
    prose=_prose,
    exact=_exact,
    source=_source,
    ago=_ago,
    short_title=lambda title, limit: short_title(str(_as_text(title)), limit),
    both_ends=_both_ends,
    duration=duration,
    amount=amount,
    date=_date,
    sentence=sentence,
    short=lambda project: _choice.get().names.get(project) or short_name(project),
    rate=as_rate,
    tick=charts.tick,
    number="{:,}".format,
)
