"""Runs a JavaScript target in Chromium. The harness proper is in web/; a program is one round trip."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote

from conformance.adapter import BrowserModule
from conformance.browser.chromium import chromium
from conformance.browser.server import serve
from conformance.files.spec import KINDS
from conformance.harness.provenance import Loaded, loaded_files
from conformance.messages.errors import CannotJudge
from conformance.observe import web as watchers

WEB = Path(__file__).with_name("web")
ROOT_HINT = "only {root} is served; --root DIR serves a wider directory"


class PageHarness:
    def __init__(self, module: BrowserModule, stack: ExitStack) -> None:
        root = (module.root or module.path.parent).resolve()
        if not module.path.resolve().is_relative_to(root):
            raise CannotJudge(f"{module.path} is not inside {root}")
        mounts: dict[str, Path | str] = {
            "/harness/web/": WEB,
            "/observe/web/": watchers.DIRECTORY,
            "/target/": root,
        }
        imports = {}
        for name, file in module.imports.items():
            # One URL for each directory, or a file that two others import would load twice.
            prefix = next(
                (key for key, value in mounts.items() if value == file.parent), f"/import{len(mounts)}/"
            )
            mounts[prefix] = file.parent
            imports[name] = prefix + quote(file.name)
        import_map = json.dumps({"imports": imports}).replace("<", "\\u003c")
        mounts["/"] = (
            f'<!doctype html><link rel="icon" href="data:,"><script type="importmap">{import_map}</script>'
        )
        self._served: list[tuple[str, Path]] = []
        origin = stack.enter_context(serve(mounts, isolated=True, served=self._served))
        browser = stack.enter_context(chromium("--js-flags=--expose-gc"))
        page = browser.new_page()
        missing: list[str] = []
        page.on("crash", lambda _: _die("the page crashed"))
        page.on(
            "response",
            lambda response: missing.extend([response.url.removeprefix(origin)] * (not response.ok)),
        )
        page.goto(origin)
        self._session = page.context.new_cdp_session(page)
        url = "/target/" + quote(module.path.resolve().relative_to(root).as_posix())
        try:
            self._evaluate('import("/harness/web/main.js").then((harness) => (self.harness = harness, ""))')
            arguments = json.dumps([url, watchers.format_tables(), list(KINDS)])
            handshake = self._evaluate(f"harness.load(...{arguments})")
        except CannotJudge as error:
            hint = f" ({missing[0]} was not found; {ROOT_HINT.format(root=root)})" if missing else ""
            raise CannotJudge(f"{error}{hint}".replace(f"{origin}/target/", "")) from error
        self._handshake: dict[str, Any] = json.loads(handshake) | (
            {"name": module.name} if module.name else {}
        )
        for binding in self._handshake["bindings"]:
            binding["driver"] = binding["driver"] and f"Chromium {browser.version}, {binding['driver']}"

    def handshake(self) -> dict[str, Any]:
        return self._handshake | self._newly_loaded()

    def run(self, request: bytes) -> bytes:
        try:
            reply = self._evaluate(f"harness.run({json.dumps(request.decode())})")
        except CannotJudge as error:
            _die(str(error))
        log, _, result = reply.rpartition("\n")
        if log:
            print(log, file=sys.stderr, flush=True)
        if loaded := self._newly_loaded():
            result = json.dumps(json.loads(result) | loaded)
        return result.encode()

    def _newly_loaded(self) -> Loaded:
        served = [self._served.pop() for _ in range(len(self._served))]
        return loaded_files(each for each in served if not each[0].startswith(("/harness/", "/observe/")))

    def _evaluate(self, expression: str) -> str:
        """Straight through the DevTools protocol: both ways are plain strings."""
        parameters = {"expression": expression, "awaitPromise": True}
        reply = self._session.send("Runtime.evaluate", parameters)
        if "exceptionDetails" in reply:
            thrown = reply["result"]
            raise CannotJudge(str(thrown.get("description") or thrown.get("value")))
        return str(reply["result"]["value"])


def _die(cause: str) -> NoReturn:
    print(cause, file=sys.stderr, flush=True)
    os._exit(1)
