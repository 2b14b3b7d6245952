"""The worker: speaks the protocol of docs/protocol.md on behalf of a Python or JavaScript target."""

import faulthandler
import gc
import json
import os
import sys
import traceback
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import BinaryIO

import orjson

from conformance.files.harness_messages import OWN_FAILURE
from conformance.harness.loading import open_target
from conformance.harness.python import clocks, uncaught
from conformance.harness.python.progress import PROGRESS
from conformance.harness.python.tracing import is_own_error
from conformance.messages.errors import CannotJudge

PROTOCOL = 1


def serve(requests: BinaryIO, replies: BinaryIO, target: str, root: Path | None) -> None:
    def send(line: bytes) -> None:
        replies.write(line + b"\n")
        replies.flush()

    clocks.take_over()
    uncaught.listen()
    PROGRESS.tell = partial(send, b'{"type": "progress"}')
    with ExitStack() as stack:
        try:
            harness, loading = open_target(target, root, stack)
            handshake = harness.handshake()
        except (Exception, SystemExit) as error:
            if not isinstance(error, CannotJudge):
                traceback.print_exc(limit=-3)
            message = str(error) if isinstance(error, CannotJudge) else f"{type(error).__name__}: {error}"
            send(json.dumps({"type": "error", "message": message}).encode())
            return
        # `lifetime` collects often, and need not walk the libraries each time.
        gc.freeze()
        requests.readline()
        send(orjson.dumps({"type": "hello", "protocol": PROTOCOL, "loading": loading, **handshake}))
        for request in requests:
            try:
                send(harness.run(request))
            except Exception as error:
                if not is_own_error(error):
                    raise
                send(json.dumps({"type": OWN_FAILURE, "message": traceback.format_exc()}).encode())


def main(target: str, root: str | None = None) -> None:
    faulthandler.enable()
    # The target keeps descriptors 0 and 1 to itself, so that a stray print or input() harms nothing.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    serve(requests, replies, target, Path(root) if root else None)
    sys.stdout.flush()
    os._exit(0)
