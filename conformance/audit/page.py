"""Runs a web page under the agent, until it has been recorded or it is clear that it will not be."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urlsplit

from conformance.audit.document import Circumstances, Gap, audit_document
from conformance.audit.findings import user_site
from conformance.audit.pacing import Pacing
from conformance.audit.page_agent import MARK, Realm, agent_script, command
from conformance.audit.page_script import Controls, describe_error, read_script
from conformance.audit.page_traffic import Traffic
from conformance.audit.rules import Settings
from conformance.audit.timeline import Timeline
from conformance.browser.choice import BrowserChoice
from conformance.browser.launching import open_browser
from conformance.browser.renderers import renderer
from conformance.browser.server import serve
from conformance.browser.workers import Workers
from conformance.files.gpus import require_kind
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable

if TYPE_CHECKING:
    from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, Page

POLL_MILLISECONDS = 50
IDLE_SHARE = 1 / 6
"""The part of the timeout that is given to a page which is visibly waiting for nothing."""
QUIET_SECONDS = 1
FRAME_SOURCES = {"animation": "an animation frame", "task": "a task that draws"}


def audit_page(
    target: str,
    root: Path | None,
    settings: Settings,
    script: Path | None = None,
    *,
    is_isolated: bool = True,
    choice: BrowserChoice | None = None,
) -> dict[str, Any]:
    choice = choice or BrowserChoice()
    opening = open_browser(choice=choice, notify=partial(print, file=sys.stderr))
    with located(target, root, is_isolated=is_isolated) as url, opening as browser:
        if choice.gpu != "auto":
            require_kind(renderer(browser, "webgl"), choice.gpu)
        audit = audit_url(browser, url, target, settings, script)
        if choice.gpu != "auto" and "WebGPU" in audit["apis"]:
            require_kind(renderer(browser, "webgpu"), choice.gpu)
        return audit


@contextmanager
def located(target: str, root: Path | None, *, is_isolated: bool = True) -> Iterator[str]:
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
    with serve({"/": folder}, isolated=is_isolated) as origin:
        yield f"{origin}/{quote(file.relative_to(folder).as_posix())}{mark}{query}"


def audit_url(
    browser: "Browser", url: str, target: str, settings: Settings, script: Path | None = None
) -> dict[str, Any]:
    from playwright.sync_api import Error, TimeoutError

    visit = _Visit(browser.new_context(bypass_csp=True), url, target, settings, script)
    try:
        audit = visit.run()
    except TimeoutError as error:
        raise visit.failure(f"the page did not respond for {settings.timeout:g} s") from error
    except Error as error:
        raise visit.failure(f"the page could not be run: {error.message.splitlines()[0]}") from error
    visit.context.close()
    return audit


class _Visit:
    def __init__(
        self, context: "BrowserContext", url: str, target: str, settings: Settings, script: Path | None
    ) -> None:
        self.context, self.url, self.target, self.settings = context, url, target, settings
        self.script = script and (script, read_script(script))
        self.traffic, self.pacing = Traffic(context, url), Pacing(settings)
        self.realms: dict[str, Realm] = {}
        self.gaps: list[Gap] = []
        self._is_started = False
        self._inputs_at_start = 0
        self._last_frame = self._last_busy = time.monotonic()
        agent = agent_script(settings, stops=not script)
        self.workers = Workers(agent)
        context.set_default_timeout(settings.timeout * 1000)
        context.add_init_script(agent)
        self.page = context.new_page()
        self._watch(self.page)
        context.on("page", self._watch)

    def run(self) -> dict[str, Any]:
        response = self.page.goto(self.url, wait_until="commit")
        if response and not response.ok:
            raise self.failure("the page could not be loaded")
        if self.script:
            self._follow_script()
        self._last_frame = self._last_busy = time.monotonic()
        while not self._is_over():
            self._wait_until(self._is_over)
            self._wait_for_busy_workers()
        self._tell_all("finish")
        return self._report()

    def failure(self, reason: str) -> CannotJudge:
        missing = [f"  {each.text}" for each in self.traffic.gaps() if each.kind == "request"][:5]
        if missing and self.target != self.url:
            missing.append(
                "  A local page is served with its own folder only; --root DIR serves a wider one."
            )
        return CannotJudge("\n".join(map(printable, [f"{self.target}: {reason}", *missing])))

    @property
    def _timelines(self) -> list[Timeline]:
        return [each.timeline for each in self.realms.values()]

    def _living(self) -> list[Realm]:
        for realm in self.realms.values():
            realm.timeline.is_over |= not self.workers.is_running(realm.state["name"])
        return [each for each in self.realms.values() if not each.timeline.is_over]

    def _any(self, fact: str) -> bool:
        return any(each.state[fact] for each in self._living())

    def _watch(self, page: "Page") -> None:
        # Only a page passes on what its Workers say.
        page.on("console", self._hear)
        self.workers.watch(page)

    def _hear(self, message: "ConsoleMessage") -> None:
        if not message.text.startswith(MARK):
            return
        sent = json.loads(message.text.removeprefix(MARK))
        if sent["realm"] not in self.realms:
            self.realms[sent["realm"]] = Realm(self.settings)
            if self._is_started:
                self.realms[sent["realm"]].timeline.start(1)
        realm, has_frames = self.realms[sent["realm"]], bool(sent["batches"])
        was_waiting, had_started = realm.state.get("waiting"), realm.state.get("command") == "start"
        is_opening = len(sent["apis"]) > len(realm.state.get("apis", ())) or (
            has_frames and not realm.timeline.frames
        )
        is_filling = realm.receive(sent)
        if sent["command"] == "start" and not had_started:
            realm.timeline.start(len(realm.timeline.frames))
        if has_frames:
            self._last_frame = self._last_busy = time.monotonic()
            self.pacing.note_frames()
        if is_opening:
            self._last_frame = self._last_busy = time.monotonic()
            self.pacing.note_opening()
        if is_filling:
            self.pacing.note_filling(realm.timeline)
        # The last frames of a wait come with the news that it is over.
        if was_waiting:
            self.pacing.note_loading(self._timelines)

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            self.page.wait_for_timeout(POLL_MILLISECONDS)
            if self._is_fetching():
                self.pacing.note_loading(self._timelines)
            if self._is_fetching() or self._any("waiting") or self._is_about_to_draw():
                self._last_busy = time.monotonic()

    def _is_over(self) -> bool:
        return self._is_recorded() or self._is_stalled()

    def _wait_for_busy_workers(self) -> None:
        """One that is setting up says nothing, and may be about to make a context."""
        deadline = time.monotonic() + self.settings.timeout * IDLE_SHARE
        self.workers.evaluate("0")
        while self.workers.are_busy and time.monotonic() < deadline:
            self.page.wait_for_timeout(POLL_MILLISECONDS)

    def _is_fetching(self) -> bool:
        return bool(self.traffic.loading) or self.workers.are_starting or self._any("busy")

    def _is_about_to_draw(self) -> bool:
        return any(
            each.state["animating"] and not each.timeline.frames
            for each in self._living()
            if each.state["apis"]
        )

    def _is_recorded(self) -> bool:
        frames, drawing = self.settings.frames, [each for each in self._living() if each.state["apis"]]
        is_quiet = time.monotonic() - self._last_frame > QUIET_SECONDS
        if not frames:
            return not self._is_loading() and self.pacing.is_long_enough(
                self._timelines, is_drawing=not is_quiet or self._any("animating")
            )
        if self.script:
            return any(len(each.timeline.steady) >= frames for each in drawing)
        done = [each.state["stopped"] for each in drawing]
        return any(done) and not self.workers.are_starting and (all(done) or is_quiet)

    def _is_loading(self) -> bool:
        is_waiting = self._any("waiting") or self._is_fetching()
        return is_waiting and not self._is_started and self.pacing.is_patient

    def _is_stalled(self) -> bool:
        if time.monotonic() - self._last_busy > self.settings.timeout * IDLE_SHARE:
            # A page that is working hard sends nothing, and must not be taken for an idle one.
            asked = time.monotonic()
            self.page.wait_for_function("true", polling=POLL_MILLISECONDS)
            if time.monotonic() - asked < QUIET_SECONDS and self._last_busy < asked:
                return True
            self._last_busy = time.monotonic()
        return time.monotonic() - self._last_frame > self.settings.timeout

    def _follow_script(self) -> None:
        assert self.script
        path, run = self.script
        self.page.wait_for_load_state()
        self._settle()
        try:
            run(self.page, Controls(self._start, self._settle))
        except (Exception, SystemExit) as error:
            self.gaps.append(Gap("frames", f"{path} failed: {describe_error(error, path)}"))
        if not (self._is_started or self.gaps):
            self.gaps.append(Gap("frames", f"{path} never called audit.start()."))

    def _settle(self) -> None:
        began = quiet_since = time.monotonic()
        while (now := time.monotonic()) - quiet_since < QUIET_SECONDS and now - began < self.settings.timeout:
            self.page.wait_for_timeout(POLL_MILLISECONDS)
            if self._is_fetching() or self._any("waiting"):
                quiet_since = now

    def _start(self) -> None:
        if self._is_started:
            raise RuntimeError("audit.start() was called twice, and would drop what was recorded")
        self._tell_all("start")
        self.pacing.start()
        self._is_started, self._inputs_at_start = True, self._inputs()
        for realm in self.realms.values():
            if realm.state["command"] != "start":
                realm.timeline.start(len(realm.timeline.frames))

    def _inputs(self) -> int:
        return sum(each.state["inputs"] for each in self.realms.values())

    def _tell_all(self, name: str) -> None:
        """Returns once each realm that has a context has sent all its frames."""
        from playwright.sync_api import Error

        self.workers.evaluate(command(name))
        for frame in (frame for page in self.context.pages for frame in page.frames if frame.url):
            try:
                # Unlike evaluate, this gives up on a page that is stuck in a loop, and outlasts a reload.
                frame.wait_for_function(command(name), polling=POLL_MILLISECONDS)
            except Error:
                if not frame.is_detached():
                    raise
        deadline = time.monotonic() + self.settings.timeout * IDLE_SHARE
        while True:
            self.page.wait_for_timeout(POLL_MILLISECONDS)
            silent = [each for each in self._living() if each.state["apis"] and each.state["command"] != name]
            if not silent or time.monotonic() > deadline:
                break
        for realm in silent:
            self.gaps.append(
                Gap(
                    "worker", f"{self.traffic.short(realm.state['name'])} has a context, and did not respond."
                )
            )

    def _report(self) -> dict[str, Any]:
        states, frames = [each.state for each in self.realms.values()], self.settings.frames
        gaps = [*self.gaps, *self.traffic.gaps(), *self._unfollowed()]
        if not states:
            raise self.failure("the audit's agent did not start in the page")
        if not (apis := {api for state in states for api in state["apis"]}) and not self.traffic.has_errors:
            raise self.failure("no GPU context: the page made no WebGL context or WebGPU device")
        drawn = max(len(each.steady if self.script else each.frames) for each in self._timelines)
        notes = []
        if frames and drawn < frames:
            notes.append(f"The page stopped drawing after {drawn} of {frames} frames.")
        if self.target != self.url and any(each.kind == "request" for each in gaps):
            notes.append("A local page is served with its own folder only; --root DIR serves a wider one.")
        sources = [
            text for key, text in FRAME_SOURCES.items() if any(state["sources"][key] for state in states)
        ]
        facts = Circumstances(
            target=self.target,
            apis=apis,
            frame_source=", or ".join(sources) or FRAME_SOURCES["animation"],
            contexts=sum(state["contexts"] for state in states),
            shadow_bytes=sum(state["shadow_bytes"] for state in states),
            gaps=gaps,
            notes=notes,
            had_input=self._inputs() > self._inputs_at_start,
        )
        return audit_document(self._timelines, self.settings, facts, self.traffic.locate)

    def _unfollowed(self) -> Iterator[Gap]:
        heard = {each.state["name"] for each in self.realms.values()}
        for url in sorted(self.workers.unwatched(heard, older_than=QUIET_SECONDS)):
            yield Gap("worker", f"The Worker {self.traffic.short(url)} could not be watched.")
        for realm in self.realms.values():
            for kind, name, stack in realm.state["gaps"]:
                site = user_site(self.traffic.locate(realm.stacks[stack]))
                yield Gap(kind, f"{name} could not be followed, at {site}.")
