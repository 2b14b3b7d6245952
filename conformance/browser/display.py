"""An X server without a screen, for what cannot start without a display."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from shutil import which

from conformance.guardian import Ward
from conformance.messages.errors import CannotJudge
from conformance.platforms import install_hint

# Without -noreset it restarts whenever its last client leaves, and turns away one that comes just then.
XVFB = "Xvfb -displayfd 1 -screen 0 1280x1024x24 -nolisten tcp -nolisten unix -noreset"


@contextmanager
def virtual_display(client: str) -> Iterator[str]:
    """Gives the value for DISPLAY."""
    if not which("Xvfb"):
        raise CannotJudge(f"{client} needs a display: {install_hint('display')}")
    with ExitStack() as stack:
        server = stack.enter_context(
            subprocess.Popen(XVFB.split(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        )
        stack.callback(Ward(server.pid).end)
        assert server.stdout
        if not (number := server.stdout.readline().strip()):
            raise CannotJudge("Xvfb did not start")
        yield f":{number}"
