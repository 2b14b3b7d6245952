"""Runs a script in a page's Workers before their own code. Playwright does that only for documents."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from playwright.sync_api import Page

Send = Callable[..., object]

# A new target is held back until it is told to run. Playwright cannot address a flat session.
AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": False}
SCRIPT_ID = 1
FIRST_STATEMENT = {"eventName": "scriptFirstStatement"}


class Workers:
    def __init__(self, script: str) -> None:
        self._script, self._ids = script, count(SCRIPT_ID + 1)
        self._senders: dict[str, Send] = {}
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

    def addresses(self, older_than: float) -> set[str]:
        """Of those that ran the script, and those that should have, since they began so many seconds ago."""
        late = (each for each, began in self._unprepared.items() if time.monotonic() - began > older_than)
        return (
            self._prepared | self._unreached | {self._workers[each] for each in late if each in self._workers}
        )

    def watch(self, page: "Page") -> None:
        if not (browser := page.context.browser) or browser.browser_type.name != "chromium":
            # WebDriver BiDi has no way to do it, so these are only named.
            page.on("worker", lambda worker: self._unreached.add(worker.url))
            return
        session = page.context.new_cdp_session(page)
        for event in ("attachedToTarget", "detachedFromTarget", "receivedMessageFromTarget"):
            session.on(
                f"Target.{event}",
                lambda facts, event=event: self._hear(session.send, f"Target.{event}", facts),
            )
        session.send("Target.setAutoAttach", AUTO_ATTACH)

    def evaluate(self, expression: str) -> None:
        """In each, without waiting for it."""
        for session in list(self._workers):
            self._questions[id := next(self._ids)] = session
            self._senders[session]("Runtime.evaluate", {"expression": expression}, id)

    @property
    def are_busy(self) -> bool:
        """Whether one of them has not got round to an `evaluate`."""
        return not self._workers.keys().isdisjoint(self._questions.values())

    def is_running(self, url: str) -> bool:
        return url not in self._ended or url in self._workers.values()

    def _hear(self, parent: Send, event: str, facts: dict[str, Any]) -> None:
        session = facts.get("sessionId", "")
        if event == "Target.attachedToTarget":
            self._attach(parent, session, facts["targetInfo"])
        elif event == "Target.detachedFromTarget" and session in self._workers:
            self._ended.add(self._workers.pop(session))
        elif event == "Target.receivedMessageFromTarget":
            self._receive(session, json.loads(facts["message"]))

    def _receive(self, session: str, message: dict[str, Any]) -> None:
        send = self._senders[session]
        self._questions.pop(message.get("id", 0), None)
        if message.get("method") == "Debugger.paused" and self._unprepared.pop(session, None):
            send("Runtime.evaluate", {"expression": self._script, "disableBreaks": True}, SCRIPT_ID)
            send("EventBreakpoints.removeInstrumentationBreakpoint", FIRST_STATEMENT)
            send("Debugger.disable", {})
        if message.get("id") == SCRIPT_ID and session in self._workers:
            self._prepared.add(self._workers[session])
        # A frame of another site, or a Worker, may have Workers of its own.
        self._hear(send, message.get("method", ""), message.get("params", {}))

    def _attach(self, parent: Send, session: str, target: dict[str, Any]) -> None:
        from playwright.sync_api import Error

        def send(method: str, parameters: dict[str, Any], id: int = 0) -> None:
            message = json.dumps({"id": id or next(self._ids), "method": method, "params": parameters})
            # It may have ended meanwhile.
            with suppress(Error):
                parent("Target.sendMessageToTarget", {"sessionId": session, "message": message})

        self._senders[session] = send
        if target["type"] == "worker":
            self._workers[session], self._unprepared[session] = target["url"], time.monotonic()
            # Its globals are not all there until its own script is about to run.
            send("Debugger.enable", {})
            send("EventBreakpoints.setInstrumentationBreakpoint", FIRST_STATEMENT)
        send("Target.setAutoAttach", AUTO_ATTACH)
        send("Runtime.runIfWaitingForDebugger", {})
