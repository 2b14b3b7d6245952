"""Asks a browser what it draws with."""

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from conformance.browser.server import serve

if TYPE_CHECKING:
    from playwright.sync_api import Browser

CONTEXTS = Path(__file__).parents[1] / "harness/web/gpu/contexts.js"
NAME_OF = 'async (api) => (await import("/contexts.js")).driverName(api).catch(() => "")'


def renderer(browser: "Browser", api: str) -> str:
    """Empty if it does not have the API. WebGPU needs a page with an origin."""
    with (
        serve({"/": "<!doctype html>", "/contexts.js": CONTEXTS}) as origin,
        closing(browser.new_page()) as page,
    ):
        page.goto(origin)
        return str(page.evaluate(NAME_OF, api))
