"""Starts the user's own Firefox, which Playwright drives over WebDriver BiDi."""

import os
from contextlib import ExitStack
from shutil import which
from typing import TYPE_CHECKING

from conformance.browser.display import virtual_display
from conformance.platforms import SYSTEM, may_have_gpu

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

PREFERENCES: dict[str, str | float | bool] = {
    "dom.webgpu.enabled": True,
    "gfx.webgpu.ignore-blocklist": True,
    "webgl.force-enabled": True,
    # The real name of the driver, for the certificate.
    "webgl.sanitize-unmasked-renderer": False,
    # TestUtils.gc(), with which `lifetime` looks for what is still held.
    "dom.testing.testutils.enabled": True,
}
MESA_SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": "1", "VK_LOADER_DRIVERS_SELECT": "*lvp*"}


def start_firefox(playwright: "Playwright", program: str, gpu: str, stack: ExitStack) -> "Browser":
    """On Linux it has no WebGL when it is headless, and no GPU but through a real display."""
    environment = {**os.environ, **(MESA_SOFTWARE if gpu == "software" else {})}
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if SYSTEM == "linux" and not (
        has_display and ((gpu != "software" and may_have_gpu()) or not which("Xvfb"))
    ):
        display = stack.enter_context(virtual_display("Firefox"))
        environment |= {"DISPLAY": display, "MOZ_ENABLE_WAYLAND": "0", "GDK_BACKEND": "x11"}
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=program,
        headless=SYSTEM != "linux",
        env={**environment},
        firefox_user_prefs=PREFERENCES | {"webgl.angle.force-warp": gpu == "software"},
    )
