"""Starts the user's own Firefox, which Playwright drives over WebDriver BiDi."""

import os
import subprocess
from contextlib import ExitStack
from shutil import which
from typing import TYPE_CHECKING

from conformance.guardian import Ward
from conformance.messages.errors import CannotJudge
from conformance.platforms import SYSTEM, install_hint, may_have_gpu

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
XVFB = ("Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp", "-nolisten", "unix")
MESA_SOFTWARE = {"LIBGL_ALWAYS_SOFTWARE": "1", "VK_LOADER_DRIVERS_SELECT": "*lvp*"}


def start_firefox(playwright: "Playwright", program: str, gpu: str, stack: ExitStack) -> "Browser":
    """On Linux it has no WebGL when it is headless, and no GPU but through a real display."""
    environment = {**os.environ, **(MESA_SOFTWARE if gpu == "software" else {})}
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if SYSTEM == "linux" and not (
        has_display and ((gpu != "software" and may_have_gpu()) or not which("Xvfb"))
    ):
        environment |= {"DISPLAY": _virtual_display(stack), "MOZ_ENABLE_WAYLAND": "0", "GDK_BACKEND": "x11"}
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=program,
        headless=SYSTEM != "linux",
        env={**environment},
        firefox_user_prefs=PREFERENCES | {"webgl.angle.force-warp": gpu == "software"},
    )


def _virtual_display(stack: ExitStack) -> str:
    if not which("Xvfb"):
        raise CannotJudge(f"Firefox needs a display: {install_hint('display')}")
    server = stack.enter_context(
        subprocess.Popen([*XVFB], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    )
    stack.callback(Ward(server.pid).end)
    assert server.stdout
    if not (number := server.stdout.readline().strip()):
        raise CannotJudge("Xvfb did not start")
    return f":{number}"
