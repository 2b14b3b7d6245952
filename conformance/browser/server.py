"""A loopback server for the directories that a browser may read."""

import mimetypes
import secrets
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from werkzeug import Request, Response
from werkzeug.exceptions import Forbidden, NotFound
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.utils import send_file

# A system's own table may lack these, and a browser refuses a module of another type.
TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}
# Unlike `require-corp`, this lets a page load from other sites that do not opt in.
ISOLATION = {"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "credentialless"}


class Inbox:
    """Where a page can post long messages. No other site can guess its path."""

    def __init__(self) -> None:
        self.path = f"/inbox/{secrets.token_hex(16)}"
        self.messages: list[bytes] = []


class _Quiet(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        pass


@contextmanager
def serve(
    mounts: Mapping[str, Path | str],
    *,
    isolated: bool = False,
    served: list[tuple[str, Path]] | None = None,
    inbox: Inbox | None = None,
) -> Iterator[str]:
    """Yields the origin. A Path is a file, or a directory under a prefix that ends in "/". A str is HTML.

    `isolated` sends the headers without which a page has no SharedArrayBuffer. `served` gets the address
    of each file that is asked for, and the file.
    """

    @Request.application
    def application(request: Request) -> Response:
        # This keeps other sites out, whatever their names resolve to.
        if request.headers.get("Host") != host:
            raise Forbidden
        if inbox and (request.method, request.path) == ("POST", inbox.path):
            inbox.messages.append(request.get_data())
            response = Response(status=204)
        elif isinstance(page := mounts.get(request.path), str):
            response = Response(page, mimetype="text/html")
        elif file := file_for(request.path, mounts):
            if served is not None:
                served.append((request.path, file))
            guessed = TYPES.get(file.suffix.lower()) or mimetypes.guess_type(file.name)[0]
            response = send_file(file, request.environ, guessed or "application/octet-stream")
            # With no charset here, a page's own <meta> decides.
            response.content_type = response.mimetype or ""
        else:
            raise NotFound
        response.headers.update(ISOLATION if isolated else {})
        return response

    with make_server("127.0.0.1", 0, application, threaded=True, request_handler=_Quiet) as server:
        host = f"127.0.0.1:{server.port}"
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://{host}"
        finally:
            server.shutdown()


def file_for(url_path: str, mounts: Mapping[str, Path | str]) -> Path | None:
    if isinstance(exact := mounts.get(url_path), Path) and exact.is_file():
        return exact
    for prefix in sorted(mounts, key=len, reverse=True):
        directory = mounts[prefix]
        if (
            isinstance(directory, Path)
            and prefix.endswith("/")
            and url_path.startswith(prefix)
            and "\0" not in url_path
        ):
            file = (directory / url_path.removeprefix(prefix)).resolve()
            return file if file.is_relative_to(directory.resolve()) and file.is_file() else None
    return None
