"""Opens the browser that the user chose."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING

from conformance.browser.choice import BrowserChoice
from conformance.browser.chromium import start_chromium
from conformance.browser.firefox import start_firefox
from conformance.messages.errors import CannotJudge
from conformance.platforms import install_hint

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

Notify = Callable[[str], None]


@contextmanager
def open_browser(
    *chromium_flags: str, choice: BrowserChoice | None = None, notify: Notify = lambda _: None
) -> Iterator["Browser"]:
    """`notify` gets what the user should know of how it was started."""
    choice = choice or BrowserChoice()
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise CannotJudge(
            f"Playwright is missing: install gpuconform with its [{choice.name}] extra"
        ) from error
    with sync_playwright() as playwright, ExitStack() as stack:
        browser = None
        try:
            yield (browser := _first_that_starts(playwright, choice, chromium_flags, notify, stack))
        except Error as error:
            hint = ""
            if choice.name == "firefox" and "unknown command" in error.message:
                hint = "; gpuconform's [firefox] extra has the Playwright that fits Firefox 153 and later"
            raise CannotJudge(f"{choice.title} failed: {error.message.splitlines()[0]}{hint}") from error
        except Exception as error:
            # Playwright has no class of error for the end of its own process.
            if "Connection closed while reading from the driver" in str(error):
                raise CannotJudge("Playwright's process ended, and the browser with it") from error
            raise
        finally:
            if browser:
                with suppress(Exception):
                    browser.close()


def _first_that_starts(
    playwright: "Playwright", choice: BrowserChoice, flags: Sequence[str], notify: Notify, stack: ExitStack
) -> "Browser":
    from playwright.sync_api import Error

    failures = []
    # Playwright's own Firefox is a patched build, and not the one that users have.
    for program in choice.programs(
        [playwright.chromium.executable_path] if choice.name == "chromium" else []
    ):
        try:
            if choice.name == "firefox":
                return start_firefox(playwright, program, choice.gpu, stack)
            return start_chromium(playwright, program, choice.gpu, flags, notify)
        except Error as error:
            failures.append(f"{program} did not start: {error.message.splitlines()[0]}")
    raise CannotJudge(f"{'; '.join(failures)}; for another, {install_hint(choice.name)}")
