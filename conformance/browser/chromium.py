"""Headless Chromium."""

import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from conformance.messages.errors import CannotJudge

if TYPE_CHECKING:
    from playwright.sync_api import Browser

EXECUTABLES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
SOFTWARE_GPU = "--use-angle=swiftshader --enable-features=Vulkan --use-vulkan=swiftshader"


def find_chromium() -> str:
    named = os.environ.get("GPUCONFORM_CHROMIUM")
    for name in [named] if named else EXECUTABLES:
        if found := shutil.which(name):
            return found
    if named:
        raise CannotJudge(f"the Chromium named in the settings is not an executable: {named}")
    raise CannotJudge("no Chromium on PATH: run `apt-get install chromium`, or set GPUCONFORM_CHROMIUM")


@contextmanager
def chromium(*extra_flags: str) -> Iterator["Browser"]:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise CannotJudge("Playwright is missing: install gpuconform with its [chromium] extra") from error
    executable = find_chromium()
    flags = [
        "--enable-unsafe-webgpu",
        # Chromium otherwise bans a page that loses its context a few times.
        "--disable-domain-blocking-for-3d-apis",
        *extra_flags,
        *shlex.split(os.environ.get("GPUCONFORM_CHROMIUM_FLAGS", SOFTWARE_GPU)),
    ]
    with sync_playwright() as playwright:
        browser = None
        try:
            browser = playwright.chromium.launch(executable_path=executable, args=flags)
            yield browser
        except Error as error:
            cause = "Chromium failed" if browser else f"{executable} did not start"
            raise CannotJudge(f"{cause}: {error.message.splitlines()[0]}") from error
        except Exception as error:
            # Playwright has no class of error for the end of its own process.
            if "Connection closed while reading from the driver" in str(error):
                raise CannotJudge("Playwright's process ended, and the browser with it") from error
            raise
        finally:
            if browser:
                with suppress(Exception):
                    browser.close()
