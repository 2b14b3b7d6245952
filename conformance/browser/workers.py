"""Runs a script in a page's Workers before their own code. Playwright does that only for documents."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playwright.sync_api import Page

Send = Callable[[dict[str, Any]], None]

# A new target is held back until each flat session has told it to run. A session that is not flat holds
# nothing, so Playwright's own would start the Worker first.
AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
SCRIPT_ID = 1
FIRST_STATEMENT = {"eventName": "scriptFirstStatement"}


class Workers:
    def __init__(self, script: str) -> None:
        self._script, self._ids = script, count(SCRIPT_ID + 1)
        self._tunnels: dict[str, Send] = {}
        self._workers: dict[str, str] = {}
        self._unprepared: dict[str, float] = {}
        """With the time at which each began."""
        self._questions: dict[int, str] = {}
        self._prepared: set[str] = set()
        self._ended: set[str] = set()
        self._unreached: set[str] = set()

    @property
    def are_starting(self) -> bool:
        return not self._workers.keys().isdisjoint(self._unprepared)

    def unwatched(self, heard: set[str], older_than: float) -> set[str]:
        """The addresses of those whose script was not `heard`, or has not run after so many seconds."""
        late = (each for each, began in self._unprepared.items() if time.monotonic() - began > older_than)
        stuck = {self._workers[each] for each in late if each in self._workers}
        return (self._prepared - heard) | self._unreached | stuck

    def watch(self, page: "Page") -> None:
        if not (browser := page.context.browser) or browser.browser_type.name != "chromium":
            # WebDriver BiDi has no way to do it, so these are only named.
            page.on("worker", lambda worker: self._unreached.add(worker.url))
            return
        tunnel = _open_tunnel(page, self._receive)
        tunnel({"id": next(self._ids), "method": "Target.setAutoAttach", "params": AUTO_ATTACH})

    def evaluate(self, expression: str) -> None:
        """In each, without waiting for it."""
        for session in list(self._workers):
            self._questions[id := next(self._ids)] = session
            self._send(session, "Runtime.evaluate", {"expression": expression}, id)

    @property
    def are_busy(self) -> bool:
        """Whether one of them has not got round to an `evaluate`."""
        return not self._workers.keys().isdisjoint(self._questions.values())

    def is_running(self, url: str) -> bool:
        return url not in self._ended or url in self._workers.values()

    def _send(self, session: str, method: str, parameters: dict[str, Any], id: int = 0) -> None:
        message = {"sessionId": session, "id": id or next(self._ids), "method": method, "params": parameters}
        self._tunnels[session](message)

    def _receive(self, tunnel: Send, message: dict[str, Any]) -> None:
        session, event, facts = message.get("sessionId", ""), message.get("method"), message.get("params", {})
        self._questions.pop(message.get("id", 0), None)
        if event == "Target.attachedToTarget":
            self._attach(tunnel, facts["sessionId"], facts["targetInfo"])
        elif event == "Target.detachedFromTarget" and facts["sessionId"] in self._workers:
            self._ended.add(self._workers.pop(facts["sessionId"]))
        elif session in self._unprepared and session in self._workers:
            self._prepare(session, message)

    def _attach(self, tunnel: Send, session: str, target: dict[str, Any]) -> None:
        self._tunnels[session] = tunnel
        if target["type"] == "worker":
            self._workers[session], self._unprepared[session] = target["url"], time.monotonic()
            # Its globals are not all there until its own script is about to run.
            self._send(session, "Debugger.enable", {})
            self._send(session, "EventBreakpoints.setInstrumentationBreakpoint", FIRST_STATEMENT)
        # A frame of another site, or a Worker, may have Workers of its own.
        self._send(session, "Target.setAutoAttach", AUTO_ATTACH)
        self._send(session, "Runtime.runIfWaitingForDebugger", {})

    def _prepare(self, session: str, message: dict[str, Any]) -> None:
        if message.get("method") == "Debugger.paused":
            script = {"expression": self._script, "disableBreaks": True}
            self._send(session, "Runtime.evaluate", script, SCRIPT_ID)
        elif message.get("method") == "Debugger.resumed":
            # Its own code has run ahead of the script.
            self._unreached.add(self._workers[session])
        elif message.get("id") == SCRIPT_ID:
            del self._unprepared[session]
            self._prepared.add(self._workers[session])
            self._send(session, "EventBreakpoints.removeInstrumentationBreakpoint", FIRST_STATEMENT)
            self._send(session, "Debugger.disable", {})


def _open_tunnel(page: "Page", receive: Callable[[Send, dict[str, Any]], None]) -> Send:
    """Carries whole DevTools messages to a page and back, since Playwright cannot address a flat session."""
    from playwright.sync_api import Error

    outer = page.context.new_cdp_session(page)
    target = outer.send("Target.getTargetInfo")["targetInfo"]["targetId"]
    inner = outer.send("Target.attachToTarget", {"targetId": target, "flatten": False})["sessionId"]

    def send(message: dict[str, Any]) -> None:
        # The page may have closed meanwhile.
        with suppress(Error):
            outer.send("Target.sendMessageToTarget", {"sessionId": inner, "message": json.dumps(message)})

    outer.on("Target.receivedMessageFromTarget", lambda facts: receive(send, json.loads(facts["message"])))
    return send
