"""Headless Chromium, and a loopback server for the directories that it may read."""

import os
import shlex
import shutil
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from conformance.errors import CannotJudge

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
def chromium() -> Iterator["Browser"]:
    try:
        from playwright.sync_api import Error, sync_playwright
    except ImportError as error:
        raise CannotJudge("Playwright is missing: install gpuconform with its [chromium] extra") from error
    executable = find_chromium()
    flags = [
        "--enable-unsafe-webgpu",
        # Chromium otherwise bans a page that loses its context a few times.
        "--disable-domain-blocking-for-3d-apis",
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


@contextmanager
def serve(mounts: Mapping[str, Path | str], *, isolated: bool = False) -> Iterator[str]:
    """Yields the origin. A Path is a directory under a prefix that ends in "/"; a str is a page's HTML.

    `isolated` sends the headers without which a page has no SharedArrayBuffer.
    """

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}  # noqa: RUF012

        def send_head(self) -> Any:
            page = mounts.get(urlsplit(self.path).path)
            # The Host check keeps other sites out, whatever their names resolve to.
            if self.headers["Host"] != host:
                return self.send_error(HTTPStatus.FORBIDDEN)
            if isinstance(page, str):
                self.send_response(HTTPStatus.OK)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(page.encode())
                return None
            return super().send_head()

        def translate_path(self, path: str) -> str:
            return str(_file_for(unquote(urlsplit(path).path), mounts) or "")

        def end_headers(self) -> None:
            if isolated:
                self.send_header("Cross-Origin-Opener-Policy", "same-origin")
                self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
            super().end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{host}"
        finally:
            server.shutdown()


def _file_for(url_path: str, mounts: Mapping[str, Path | str]) -> Path | None:
    for prefix in sorted(mounts, key=len, reverse=True):
        directory = mounts[prefix]
        if isinstance(directory, Path) and url_path.startswith(prefix) and "\0" not in url_path:
            file = (directory / url_path.removeprefix(prefix)).resolve()
            return file if file.is_relative_to(directory.resolve()) and file.is_file() else None
    return None
