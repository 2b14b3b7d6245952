"""Runs a web page under the agent, until it has drawn its frames or it is clear that it will not."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from conformance.audit.collector import Collector
from conformance.audit.page_agent import POLL, agent_script, collect
from conformance.audit.rules import Settings
from conformance.audit.terminal import printable
from conformance.browser.chromium import chromium
from conformance.browser.server import serve
from conformance.messages.errors import CannotJudge

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Frame, Page, Request, Response

POLL_MILLISECONDS = 50
IDLE_SHARE = 1 / 6
"""The part of the timeout that is given to a page which is visibly waiting for nothing."""


def audit_page(target: str, root: Path | None, settings: Settings) -> dict[str, Any]:
    with located(target, root) as url, chromium() as browser:
        return audit_url(browser, url, target, settings)


@contextmanager
def located(target: str, root: Path | None) -> Iterator[str]:
    """The URL of a target, which is served meanwhile if it is a file."""
    if urlsplit(target).scheme in ("http", "https"):
        yield target
        return
    name, mark, query = (target, "", "") if Path(target).exists() else target.partition("?")
    file = Path(name).resolve()
    if not file.is_file():
        raise CannotJudge(f"{name}: no such file")
    folder = (root or file.parent).resolve()
    if not file.is_relative_to(folder):
        raise CannotJudge(f"{name} is not inside --root {root}")
    with serve({"/": folder}) as origin:
        yield f"{origin}/{quote(file.relative_to(folder).as_posix())}{mark}{query}"


def audit_url(browser: "Browser", url: str, target: str, settings: Settings) -> dict[str, Any]:
    from playwright.sync_api import Error, TimeoutError

    page = browser.new_page(bypass_csp=True)
    visit = _Visit(page, url, target, settings)
    try:
        audit = visit.run()
    except TimeoutError as error:
        raise visit.failure(f"the page did not respond for {settings.timeout:g} s") from error
    except Error as error:
        raise visit.failure(f"the page could not be run: {error.message.splitlines()[0]}") from error
    page.close()
    return audit


class _Visit:
    def __init__(self, page: "Page", url: str, target: str, settings: Settings) -> None:
        self.page, self.url, self.target, self.settings = page, url, target, settings
        self.origin = "{0.scheme}://{0.netloc}".format(urlsplit(url))
        self.errors: list[str] = []
        self.missing: list[str] = []
        self.loading: set[Request] = set()
        # Each document has an agent of its own: an iframe, or the page after a reload.
        self.collectors: dict[float, Collector] = {}
        page.set_default_timeout(settings.timeout * 1000)
        page.add_init_script(agent_script(settings))
        page.on("pageerror", lambda error: self.errors.append(_describe_error(error, self.origin)))
        page.on("request", lambda request: self.loading.add(request))
        page.on("requestfinished", lambda request: self.loading.discard(request))
        page.on("requestfailed", lambda request: self._not_loaded(request, request.failure))
        page.on("response", self._answered)

    def run(self) -> dict[str, Any]:
        response = self.page.goto(self.url, wait_until="commit")
        if response and not response.ok:
            raise self.failure("the page could not be loaded")
        frames, last_frame, last_busy = 0, time.monotonic(), time.monotonic()
        while not (state := self._poll(finish=False))["stopped"]:
            now = time.monotonic()
            if state["frames"] != frames:
                frames, last_frame, last_busy = state["frames"], now, now
            if state["busy"] or self.loading:
                last_busy = now
            if (
                now - last_frame > self.settings.timeout
                or now - last_busy > self.settings.timeout * IDLE_SHARE
            ):
                return self._report(self._poll(finish=True))
            self.page.wait_for_timeout(POLL_MILLISECONDS)
        return self._report(state)

    def failure(self, reason: str) -> CannotJudge:
        lines = [f"{self.target}: {reason}", *(f"  could not load {each}" for each in self.missing[:5])]
        if self.missing and self.target != self.url:
            lines.append("  A local page is served with its own folder only; --root DIR serves a wider one.")
        return CannotJudge("\n".join(map(printable, lines)))

    def _poll(self, *, finish: bool) -> dict[str, Any]:
        """The state of the document that has come furthest."""
        states = [state for frame in self.page.frames if (state := self._poll_frame(frame, finish))]
        if self.errors:
            raise self.failure(f"script error: {self.errors[0]}")
        if not states:
            raise self.failure("the audit's agent did not start in the page")
        for state in states:
            collector = self.collectors.setdefault(state["document"], Collector(self.settings))
            for batch in state.pop("batches"):
                collect(collector, batch, self.origin)
        return max(states, key=lambda state: (state["frames"], state["worked"], len(state["apis"])))

    def _poll_frame(self, frame: "Frame", finish: bool) -> dict[str, Any] | None:
        from playwright.sync_api import Error

        if not frame.url:
            return None
        try:
            # Unlike evaluate, this gives up on a page that is stuck in a loop, and outlasts a reload.
            handle = frame.wait_for_function(POLL, arg=finish, polling=POLL_MILLISECONDS)
            state: dict[str, Any] | None = json.loads(handle.json_value())
            return state
        except Error:
            if frame.is_detached():
                return None
            raise

    def _report(self, state: dict[str, Any]) -> dict[str, Any]:
        apis = [api for api in state["apis"] if api != "WebGL1"]
        if not apis:
            detail = "it uses WebGL1" if state["apis"] else "work in a Worker is not seen"
            raise self.failure(f"no GPU context: the page made no WebGL2 context or WebGPU device ({detail})")
        if not state["animated"]:
            raise self.failure(
                "no frames: the page has a GPU context, but never called requestAnimationFrame"
            )
        if not state["frames"]:
            raise self.failure("no frames: the page has a GPU context, but uploaded and drew nothing")
        notes = [f"The page could not load {each}." for each in self.missing[:5]]
        if state["frames"] < self.settings.frames:
            notes.append(
                f"The page stopped drawing after {state['frames']} of {self.settings.frames} frames."
            )
        return self.collectors[state["document"]].document(
            target=self.target,
            apis=apis,
            frame_source="an animation frame",
            shadow_bytes=state["shadow_bytes"],
            unfollowed=state["unfollowed"],
            notes=notes,
        )

    def _answered(self, response: "Response") -> None:
        if response.status >= HTTPStatus.BAD_REQUEST:
            self._not_loaded(response.request, response.status)

    def _not_loaded(self, request: "Request", reason: object) -> None:
        self.loading.discard(request)
        if not request.url.endswith("/favicon.ico") and reason != "net::ERR_ABORTED":
            self.missing.append(f"{request.url.removeprefix(self.origin)[:200]} ({reason})")


def _describe_error(error: Any, origin: str) -> str:
    calls = [line.strip() for line in (error.stack or "").splitlines() if line.strip().startswith("at ")]
    place = next((call.replace(f"{origin}/", "") for call in calls if origin in call), "")
    return f"{error.name or 'uncaught'}: {error.message[:500]} {place}".strip()
