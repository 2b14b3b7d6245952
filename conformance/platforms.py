"""All that differs between Linux, macOS and Windows."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import RawIOBase
from pathlib import Path
from shutil import copyfileobj, which
from typing import IO, cast

BROWSERS = ("chromium", "firefox")
SYSTEM: str = sys.platform

ON_PATH = {
    "chromium": "chromium chromium-browser google-chrome google-chrome-stable microsoft-edge",
    "firefox": "firefox firefox-esr",
}
MAC_APPLICATIONS = {
    "chromium": {name: name for name in ("Google Chrome", "Chromium", "Microsoft Edge")},
    "firefox": {"Firefox": "firefox"},
}
WINDOWS_PROGRAMS = {
    "chromium": (
        "Google/Chrome/Application/chrome.exe",
        "Chromium/Application/chrome.exe",
        "Microsoft/Edge/Application/msedge.exe",
    ),
    "firefox": ("Mozilla Firefox/firefox.exe",),
}
WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
# By installer, what to give it for each need. On macOS and Windows the drivers come with the system.
PACKAGES = {
    "apt-get install": {
        "chromium": "chromium",
        "firefox": "firefox-esr",
        "display": "xvfb",
        "gl": "libegl1 libgl1 libgl1-mesa-dri",
        "vulkan": "libvulkan1 mesa-vulkan-drivers",
    },
    "dnf install": {
        "chromium": "chromium",
        "firefox": "firefox",
        "display": "xorg-x11-server-Xvfb",
        "gl": "mesa-libEGL mesa-libGL mesa-dri-drivers",
        "vulkan": "vulkan-loader mesa-vulkan-drivers",
    },
    "pacman -S": {
        "chromium": "chromium",
        "firefox": "firefox",
        "display": "xorg-server-xvfb",
        "gl": "mesa",
        "vulkan": "vulkan-icd-loader vulkan-swrast",
    },
    "brew install --cask": {"chromium": "google-chrome", "firefox": "firefox"},
    "winget install": {"chromium": "Google.Chrome", "firefox": "Mozilla.Firefox"},
}
# Ubuntu's own packages of both are stubs for snaps.
UBUNTU = {
    "chromium": "run `playwright install --with-deps chromium`",
    "firefox": "install Mozilla's own .deb or archive: https://support.mozilla.org/kb/install-firefox-linux",
}
GPU_DEVICES = ("dri/renderD*", "nvidia[0-9]*", "dxg")


def installed_browsers(browser: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(which, _usual_places(browser)))))


def _usual_places(browser: str) -> Iterator[str]:
    yield from ON_PATH[browser].split()
    for name, program in MAC_APPLICATIONS[browser].items() if SYSTEM == "darwin" else ():
        for folder in (Path("/Applications"), Path.home() / "Applications"):
            yield str(folder / f"{name}.app/Contents/MacOS/{program}")
    for program in WINDOWS_PROGRAMS[browser] if SYSTEM == "win32" else ():
        yield from (str(Path(os.environ[each], program)) for each in WINDOWS_FOLDERS if each in os.environ)


def is_snap(program: str) -> bool:
    """Or the script that stands for one. A snap cannot reach our temporary files, if it starts at all."""
    with suppress(OSError), Path(program).open("rb") as file:
        start = file.read(4096)
        return Path(program).resolve().name == "snap" or (start.startswith(b"#!") and b"/snap/bin/" in start)
    return False


def install_hint(need: str) -> str:
    if SYSTEM == "linux" and need in UBUNTU and _is_ubuntu():
        return UBUNTU[need]
    on_linux = next((each for each in PACKAGES if which(each.split()[0])), "apt-get install")
    installer = {"darwin": "brew install --cask", "win32": "winget install"}.get(SYSTEM, on_linux)
    packages = PACKAGES[installer].get(need)
    return f"run `{installer} {packages}`" if packages else "update the system's graphics driver"


def _is_ubuntu() -> bool:
    from platform import freedesktop_os_release

    with suppress(OSError):
        return freedesktop_os_release()["ID"] == "ubuntu"
    return False


def split_words(command: str) -> list[str]:
    """As the system's shell would. On Windows a backslash is a part of a path. Raises ValueError."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if SYSTEM == "win32":
        lexer.escape, lexer.quotes = "", '"'
    return list(lexer)


def join_words(words: Sequence[str]) -> str:
    """For the user to paste into the system's shell."""
    return subprocess.list2cmdline(words) if SYSTEM == "win32" else shlex.join(words)


def may_have_gpu() -> bool:
    return SYSTEM != "linux" or any(any(Path("/dev").glob(each)) for each in GPU_DEVICES)


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def temporary_root(longest: int) -> str:
    """A socket's path has room for about a hundred bytes, and a browser makes one in this directory."""
    usual = tempfile.gettempdir()
    is_too_long = SYSTEM != "win32" and len(os.fsencode(usual)) > longest
    return "/tmp" if is_too_long and os.access("/tmp", os.W_OK) else usual


def ending_signals() -> list[signal.Signals]:
    """Those of a cancelled job and a closed terminal."""
    return [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]


def own_group_flags() -> int:
    """On Windows, what `start_new_session` does elsewhere: Ctrl-C does not reach the process."""
    return getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)


def kill_group(leader: int) -> None:
    """If it leads no group of its own, there is none with its number."""
    with suppress(AttributeError, ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def selectable(pipe: IO[bytes]) -> RawIOBase:
    """An unbuffered pipe as a stream that never blocks, and that a selector takes."""
    if SYSTEM == "win32":
        return _through_socket(pipe)
    with suppress(ImportError, AttributeError, OSError):
        import fcntl

        # With room for a whole round, neither side waits for the other.
        fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    os.set_blocking(pipe.fileno(), False)
    return cast(RawIOBase, pipe)


def _through_socket(pipe: IO[bytes]) -> RawIOBase:
    """Windows selects only on sockets."""
    near, far = socket.socketpair()
    near.setblocking(False)

    def relay() -> None:
        with suppress(OSError), pipe, far, far.makefile("rwb", buffering=0) as stream:
            copyfileobj(*((pipe, stream) if pipe.readable() else (stream, pipe)))

    threading.Thread(target=relay, daemon=True).start()
    with near:
        return near.makefile("rwb", buffering=0)
