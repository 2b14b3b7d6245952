"""Runs a JavaScript target in a browser. The harness proper is in web/; a program is one round trip."""

import json
import os
import re
import sys
from contextlib import ExitStack
from typing import Any, NoReturn

from conformance.adapter import BrowserModule
from conformance.browser.bundling import BUILT_SUFFIXES, NoEsbuild
from conformance.browser.choice import BrowserChoice
from conformance.browser.launching import open_browser
from conformance.browser.stacks import in_one_form
from conformance.files.harness_messages import CLOSELY, RELOAD
from conformance.files.spec import KINDS
from conformance.harness.adapter_lines import AdapterLines
from conformance.harness.modules import OWN_MOUNTS, ServedModule
from conformance.harness.python.progress import PROGRESS
from conformance.messages.errors import CannotJudge
from conformance.observe import web as watchers

POSTED, WANTS_LINES = "posted", "lines?"
ROOT_HINT = "only {root} is served; --root DIR serves a wider directory"
# Such an error comes before any of the module's code has run, and so has no stack.
LINKING_ERROR = re.compile(
    r"Failed to resolve module|bare specifier|dynamically imported module|^SyntaxError"
)
EVALUATE = """async (expression) => {
  try {
    return [false, await (0, eval)(expression)];
  } catch (error) {
    return [true, `${error}\\n${error?.stack ?? ""}`];
  }
}"""


class PageHarness:
    def __init__(self, module: BrowserModule, stack: ExitStack) -> None:
        self._module = ServedModule(module, stack)
        choice, notices = BrowserChoice(), list[str]()
        opening = open_browser(
            "--js-flags=--expose-gc", "--enable-precise-memory-info", choice=choice, notify=notices.append
        )
        browser = self._browser = stack.enter_context(opening)
        self._has_devtools = choice.name == "chromium"
        self._unusable: list[str] = []
        try:
            self._load()
            handshake = self._bind()
        except CannotJudge as error:
            raise CannotJudge(self._for_the_user(str(error))) from error
        self._handshake: dict[str, Any] = json.loads(handshake) | (
            {"name": module.name} if module.name else {}
        )
        self._handshake["notices"] = notices
        for binding in self._handshake["bindings"]:
            binding["driver"] = binding["driver"] and f"{choice.title} {browser.version}, {binding['driver']}"

    @property
    def is_bundled(self) -> bool:
        return bool(self._module.bundle)

    def handshake(self) -> dict[str, Any]:
        return self._handshake | self._module.newly_loaded()

    def run(self, request: bytes) -> bytes:
        try:
            if request == RELOAD:
                self._reload()
                return b'{"type": "reloaded"}'
            if self._has_devtools and not self._lines and f'"{CLOSELY}"'.encode() in request:
                self._reload(counts_lines=True)
                PROGRESS.tell()
            reply = self._evaluate(f"harness.run({json.dumps(request.decode())})")
            while reply in ("", WANTS_LINES):
                PROGRESS.tell()
                seen = self._lines.take() if reply and self._lines else None
                reply = self._evaluate(f"harness.answer({json.dumps(seen)})" if seen else "harness.resume()")
        except CannotJudge as error:
            _die(self._for_the_user(str(error)))
        if reply == POSTED:
            reply = self._module.inbox.messages.pop().decode()
        log, _, result = reply.rpartition("\n")
        if log:
            print(self._module.with_source_places(log), file=sys.stderr, flush=True)
        if (loaded := self._module.newly_loaded()) or self._module.origin in result:
            result = json.dumps(self._with_source_places(json.loads(result)) | loaded)
        return result.encode()

    def _reload(self, *, counts_lines: bool = False) -> None:
        self._page.context.close()
        self._import(counts_lines=counts_lines)
        self._bind()

    def _bind(self) -> str:
        arguments = json.dumps([list(KINDS), os.environ.get("GPUCONFORM_API", "")])
        return self._evaluate(f"harness.bind(target, ...{arguments})")

    def _load(self) -> None:
        """A plain module is loaded as it is, so that it needs no Node.js."""
        module = self._module
        try:
            return self._import()
        except CannotJudge as error:
            if module.bundle or not LINKING_ERROR.search(str(error)):
                raise
            failure = str(error)
        culprit = next(iter(self._unusable), "")
        try:
            built = module.build()
        except NoEsbuild as error:
            if culprit.lower().endswith(BUILT_SUFFIXES):
                raise CannotJudge(f"it imports {culprit}, and {error}") from error
            raise CannotJudge(f"{self._explained(failure)}\n{error}") from error
        except CannotJudge as error:
            raise CannotJudge(
                f"{failure}\n{error}" if failure.startswith("SyntaxError") else str(error)
            ) from error
        if not built.is_needed:
            raise CannotJudge(self._explained(failure))
        module.serve_bundle(built)
        return self._import()

    def _import(self, *, counts_lines: bool = False) -> None:
        """In a new page, whose cache cannot hold the module as it was before it was built."""
        page = self._page = self._browser.new_page()
        page.on("crash", lambda _: _die("the page crashed"))
        page.on("response", self._note_response)
        page.goto(self._module.origin)
        self._session = page.context.new_cdp_session(page) if self._has_devtools else None
        self._lines = (
            AdapterLines(page, self._session, self._module) if counts_lines and self._session else None
        )
        self._evaluate('import("/harness/web/main.js").then((harness) => (self.harness = harness, ""))')
        if self._lines:
            self._evaluate('harness.countLines(), ""')
        arguments = json.dumps([watchers.format_tables(), self._module.inbox.path])
        self._evaluate(f'harness.prepare(...{arguments}), ""')
        self._evaluate(f'import({json.dumps(self._module.url)}).then((target) => (self.target = target, ""))')

    def _note_response(self, response: Any) -> None:
        if not response.ok or (not self._module.bundle and response.url.lower().endswith(BUILT_SUFFIXES)):
            self._unusable.append(response.url)

    def _explained(self, failure: str) -> str:
        """The browser names the module that was asked for, whichever of its imports is missing."""
        if not self._unusable:
            return failure
        return f"{self._unusable[0]} was not found; {ROOT_HINT.format(root=self._module.root)}"

    def _for_the_user(self, text: str) -> str:
        own = tuple(self._module.origin + prefix for prefix in OWN_MOUNTS)
        lines = (line for line in text.splitlines() if not any(prefix in line for prefix in own))
        return self._module.with_source_places("\n".join(lines))

    def _with_source_places(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._with_source_places(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(self._with_source_places, value))
        return self._module.with_source_places(value) if isinstance(value, str) else value

    def _evaluate(self, expression: str) -> str:
        """The DevTools protocol is the faster way, where there is one. Both ways are plain strings."""
        if not self._session:
            has_thrown, text = self._page.evaluate(EVALUATE, expression)
            if has_thrown:
                raise CannotJudge(in_one_form(text).strip())
            return str(text)
        parameters = {"expression": expression, "awaitPromise": True}
        reply = self._session.send("Runtime.evaluate", parameters)
        if "exceptionDetails" in reply:
            thrown = reply["result"]
            raise CannotJudge(str(thrown.get("description") or thrown.get("value")))
        return str(reply["result"]["value"])


def _die(cause: str) -> NoReturn:
    print(cause, file=sys.stderr, flush=True)
    os._exit(1)
