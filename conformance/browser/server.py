"""A loopback server for the directories that a browser may read."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit


@contextmanager
def serve(
    mounts: Mapping[str, Path | str], *, isolated: bool = False, served: list[tuple[str, Path]] | None = None
) -> Iterator[str]:
    """Yields the origin. A Path is a directory under a prefix that ends in "/"; a str is a page's HTML.

    `isolated` sends the headers without which a page has no SharedArrayBuffer. `served` gets the address
    of each file that is asked for, and the file.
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
            file = _file_for(address := unquote(urlsplit(path).path), mounts)
            if file and served is not None:
                served.append((address, file))
            return str(file or "")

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
