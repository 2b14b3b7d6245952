"""A page's errors and requests, and the source maps of its scripts."""

import re
import time
from functools import cache
from http import HTTPStatus
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin, urlsplit
from urllib.request import urlopen

from conformance.audit.document import Gap
from conformance.audit.rules import LONGEST_LOADING_SECONDS
from conformance.audit.sightings import Stack
from conformance.browser.source_maps import SourceMaps

if TYPE_CHECKING:
    from playwright.sync_api import BrowserContext, Request, Response

MAP_COMMENT = re.compile(rb"^[ \t]*//[#@] sourceMappingURL=(\S+)\s*$", re.M)
# These stay open for as long as the page does.
STREAMS = ("media", "eventsource", "websocket", "ping")
LONGEST_ADDRESS = 300
CANCELLED = ("net::ERR_ABORTED", "NS_BINDING_ABORTED")


class Traffic:
    def __init__(self, context: "BrowserContext", url: str) -> None:
        self._context, self._origin = context, _origin_of(url)
        self._errors: list[Any] = []
        self._failures: list[str] = []
        self._scripts: set[str] = set()
        self.loading: dict[Request, float] = {}
        """With the time at which each was made."""
        self.locate = cache(self._located)
        self._maps = SourceMaps(self._map_of)
        context.on("weberror", lambda error: self._errors.append(error.error))
        context.on("request", self._requested)
        context.on("requestfinished", self._ended)
        context.on("requestfailed", lambda request: self._not_loaded(request, request.failure))
        context.on("response", self._answered)

    @property
    def has_errors(self) -> bool:
        return bool(self._errors)

    def gaps(self) -> list[Gap]:
        stuck = (
            each.url
            for each, since in self.loading.items()
            if time.monotonic() - since > LONGEST_LOADING_SECONDS
        )
        return [
            *(Gap("error", f"script error: {self._describe(error)}") for error in self._errors),
            *(Gap("request", f"The page could not load {each}.") for each in self._failures),
            *(Gap("request", f"The page never finished loading {self.short(url)}.") for url in stuck),
        ]

    def short(self, url: str) -> str:
        return url.removeprefix(self._origin)[:LONGEST_ADDRESS]

    def _located(self, stack: Stack) -> Stack:
        return tuple(self._maps.applied_to(call).replace(f"{self._origin}/", "") for call in stack)

    def _describe(self, error: Any) -> str:
        calls = (line.strip() for line in (error.stack or "").splitlines())
        place = next((call for call in calls if call.startswith("at ") and self._origin in call), "")
        return f"{error.name or 'uncaught'}: {error.message[:500]} {self.locate((place,))[0]}".strip()

    def _requested(self, request: "Request") -> None:
        if request.resource_type not in STREAMS and request.url.startswith("http"):
            self.loading[request] = time.monotonic()

    def _ended(self, request: "Request") -> None:
        self.loading.pop(request, None)

    def _answered(self, response: "Response") -> None:
        if response.status >= HTTPStatus.BAD_REQUEST:
            self._not_loaded(response.request, response.status)
        else:
            self._scripts.add(response.url)
        if response.headers.get("content-type", "").startswith("text/event-stream"):
            self._ended(response.request)

    def _not_loaded(self, request: "Request", reason: object) -> None:
        self._ended(request)
        if not request.url.endswith("/favicon.ico") and reason not in CANCELLED:
            self._failures.append(f"{self.short(request.url)} ({reason})")

    def _map_of(self, url: str) -> tuple[bytes, str] | None:
        """Only of a script that the page loaded, and from its site. A library's lines are of no use."""
        if url not in self._scripts or "/node_modules/" in url:
            return None
        named = MAP_COMMENT.findall(self._fetch(url))
        address = urljoin(url, named[-1].decode("ascii", "replace")) if named else ""
        if address.startswith("data:"):
            try:
                return urlopen(address).read(), url
            except (ValueError, OSError):
                return None
        return (self._fetch(address), address) if _origin_of(address) == _origin_of(url) else None

    def _fetch(self, url: str) -> bytes:
        from playwright.sync_api import Error

        try:
            return self._context.request.get(url, max_redirects=0).body()
        except Error:
            return b""


def _origin_of(url: str) -> str:
    return "{0.scheme}://{0.netloc}".format(urlsplit(url))
