"""Ends the processes that this one started, even if this one is killed and cannot.

The guardian is a process of its own, which reads its wards from a pipe. The pipe closes when we end, however
that comes about.
"""

import atexit
import json
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import IO

import psutil
from gpuconform import command_line

from conformance.platforms import kill_group, own_group_flags

_lock = threading.Lock()


class Ward:
    """A process with its descendants, and a temporary directory of theirs."""

    def __init__(self, pid: int, scratch: str | None = None) -> None:
        self._pid, self._scratch = pid, scratch
        self._family: set[psutil.Process] = set()
        self.note_family()

    def note_family(self) -> None:
        """A browser leaves the process group, and cannot be traced to a parent that has died."""
        with suppress(psutil.Error):
            leader = psutil.Process(self._pid)
            self._family |= {leader, *leader.children(recursive=True)}
            # With the time, since a process's number may be used again.
            _tell([self._pid, [[each.pid, each.create_time()] for each in self._family], self._scratch])

    def end(self) -> None:
        _end(self._pid, self._family)
        _tell([self._pid, None, None])


def _end(leader: int, family: Iterable[psutil.Process]) -> None:
    members = set(family)
    for member in list(members):
        with suppress(psutil.Error):
            members.update(member.children(recursive=True))
    kill_group(leader)
    for member in members:
        with suppress(psutil.Error):
            member.kill()


def _tell(message: object) -> None:
    with _lock, suppress(BrokenPipeError):
        if not (pipe := _pipe()).closed:
            pipe.write(json.dumps(message).encode() + b"\n")


@cache
def _pipe() -> IO[bytes]:
    guardian = subprocess.Popen(
        command_line(__name__),
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=own_group_flags(),
    )
    assert guardian.stdin
    atexit.register(guardian.communicate)
    return guardian.stdin


def main() -> None:
    wards = {}
    for leader, members, scratch in map(json.loads, sys.stdin):
        wards[leader] = members, scratch
        if members is None:
            del wards[leader]
    for leader, (members, scratch) in wards.items():
        _end(
            leader,
            [
                each
                for each in psutil.process_iter(["create_time"])
                if [each.pid, each.info["create_time"]] in members
            ],
        )
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
