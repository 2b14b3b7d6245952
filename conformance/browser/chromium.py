"""Starts headless Chromium, Chrome or Edge."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from conformance.browser.renderers import renderer
from conformance.files.gpus import kind_of
from conformance.platforms import SYSTEM, is_root, may_have_gpu, split_words, temporary_root

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

# Parts of the window, which nobody sees and which take a third of the start.
WINDOW_FEATURES = """InitialWebUI WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIReloadButton
    SpareRendererForSitePerProcess"""
# Chromium takes only the last of each flag, so ours repeats all that Playwright's has. A test compares them.
PLAYWRIGHT_DISABLES = """AimEnabled AutoDeElevate AvoidCorsURLLoaderRestartOnRedirect
    AvoidUnnecessaryBeforeUnloadCheckSync BlockOriginHeaderModificationOnRedirect DestroyProfileOnBrowserClose
    DialMediaRouteProvider GlobalMediaControls HttpsUpgrades LensOverlay MediaRouter
    NetworkTimeServiceQuerying OptimizationHints PaintHolding ThirdPartyStoragePartitioning Translate
    msEdgeUpdateLaunchServicesPreferredVersion msForceBrowserSignIn"""
ALWAYS = (
    "--enable-unsafe-webgpu",
    # Chromium otherwise bans a page that loses its context a few times.
    "--disable-domain-blocking-for-3d-apis",
    f"--disable-features={','.join([*WINDOW_FEATURES.split(), *PLAYWRIGHT_DISABLES.split()])}",
)
SOFTWARE_GPU = "--use-angle=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader"
if SYSTEM != "linux":
    SOFTWARE_GPU = "--use-angle=swiftshader --use-webgpu-adapter=swiftshader"
# With no display, Vulkan is the only way to a GPU on Linux.
HEADLESS_VULKAN = " --use-angle=vulkan --enable-features=Vulkan --disable-vulkan-surface"
HARDWARE_GPU = "--enable-gpu --ignore-gpu-blocklist" + HEADLESS_VULKAN * (SYSTEM == "linux")
LONGEST_TEMPORARY_ROOT = 55
NO_SANDBOX = "Chromium cannot start its sandbox here, so it runs without one."


def start_chromium(
    playwright: "Playwright", program: str, gpu: str, flags: Sequence[str], notify: Callable[[str], None]
) -> "Browser":
    def start(gpu_flags: str) -> "Browser":
        return _start(playwright, program, [*ALWAYS, *flags, *split_words(gpu_flags)], notify)

    if (given := os.environ.get("GPUCONFORM_CHROMIUM_FLAGS")) is not None:
        return start(given)
    if gpu != "software" and may_have_gpu():
        browser = start(HARDWARE_GPU)
        if gpu == "hardware" or kind_of(renderer(browser, "webgl") or "software") == "hardware":
            return browser
        browser.close()
    return start(SOFTWARE_GPU)


def _start(
    playwright: "Playwright", program: str, flags: list[str], notify: Callable[[str], None]
) -> "Browser":
    from playwright.sync_api import Error

    def launch(has_sandbox: bool) -> "Browser":
        environment = {**os.environ, "TMPDIR": temporary_root(LONGEST_TEMPORARY_ROOT)}
        return playwright.chromium.launch(
            executable_path=program, args=flags, env={**environment}, chromium_sandbox=has_sandbox
        )

    # It never starts a sandbox as root.
    if not is_root():
        with suppress(Error):
            return launch(has_sandbox=True)
    browser = launch(has_sandbox=False)
    notify(NO_SANDBOX)
    return browser
