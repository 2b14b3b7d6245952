"""Runs calls in a page. What they changed is measured there, by the modules in page/."""

import json
from pathlib import Path

from conformance.browser.launching import open_browser
from conformance.browser.server import serve
from evidence.drivers.outcome import Record

ROOT = Path(__file__).parents[2]
RUN = """async ([api, requests]) => {
  const { observe } = await import(`/evidence/drivers/page/${api}.js`);
  return JSON.stringify(await observe(JSON.parse(requests)));
}"""


def observe(requests: list[Record]) -> Record:
    api = "webgpu" if requests[0]["call"].startswith(("write", "copy")) else "webgl"
    mounts = {f"/{path}": ROOT / path for path in ("evidence/drivers/page/", "conformance/harness/web/")}
    with serve({"/": "<!doctype html>", **mounts}, isolated=True) as origin, open_browser() as browser:
        page = browser.new_page()
        page.goto(origin)
        result: Record = json.loads(page.evaluate(RUN, [api, json.dumps(requests)]))
        return result | {"version": f"Chromium {browser.version}, {result['version']}"}
