"""A target's process, and the judge's end of the protocol. Nothing that it does can block the judge."""

import json
import os
import selectors
import signal
import subprocess
import tempfile
import threading
import time
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import RawIOBase
from typing import Final

import orjson
from pydantic import ValidationError

from conformance.files.harness_messages import OWN_FAILURE, RELOAD
from conformance.files.programs import JsonObject, ProfileName
from conformance.files.protocol import Handshake, Hello, RunRequest, RunResult
from conformance.files.records import validated
from conformance.files.spec import ENGINE_PROFILES
from conformance.files.steps import spelt_out
from conformance.guardian import Ward
from conformance.messages.errors import OWN_ERROR, CannotJudge
from conformance.platforms import own_group_flags, selectable, temporary_root
from conformance.workers.provenance import Provenance
from conformance.workers.targets import Target

PROTOCOL: Final = 1
MAX_REPLY_BYTES = 64 << 20
MAX_NOISE_BYTES = 8 << 20
STDERR_TAIL_BYTES = 4000
POLL_SECONDS = 0.1
# A command does not tell of its progress, so it gets the timeout again for each of these.
STEPS_IN_A_TIMEOUT, BYTES_IN_A_TIMEOUT = 100, 1 << 20
# It may read a texel of one byte back as sixteen, and do so twice.
REPLY_BYTES_FOR_A_BYTE = 32
LONGEST_TEMPORARY_ROOT = 30


class Crash(Exception):
    """The target crashed or hung. Flooded output or a garbled reply counts too, as it ends the process."""

    def __init__(self, cause: str, stderr: str, *, is_hang: bool = False) -> None:
        super().__init__(cause)
        self.stderr, self.is_hang = stderr, is_hang


class Stopped(Exception):
    """The run was interrupted."""


class TargetProcess:
    def __init__(self, target: Target, stop: threading.Event, provenance: Provenance) -> None:
        self._target, self._stop, self._provenance = target, stop, provenance
        provenance.note_start()
        argv = target.argv
        # Its own temporary directory, so that what a killed browser leaves there can be removed.
        self._scratch = tempfile.TemporaryDirectory(
            prefix="gpuconform-", dir=temporary_root(LONGEST_TEMPORARY_ROOT), ignore_cleanup_errors=True
        )
        environment = {
            "XDG_RUNTIME_DIR": self._scratch.name,
            **os.environ,
            **target.environment,
            "GPUCONFORM_API": target.api or "",
            **({"GPUCONFORM_BROWSER": target.browser} if target.browser else {}),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), self._scratch.name),
        }
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                argv,
                bufsize=0,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=environment,
                start_new_session=True,
                creationflags=own_group_flags(),
            )
        except OSError as error:
            self._scratch.cleanup()
            raise CannotJudge(f"cannot start {argv[0]}: {error.strerror}") from error
        self._ward = Ward(self._process.pid, self._scratch.name)
        self._pipes = [
            selectable(pipe)
            for pipe in (self._process.stdin, self._process.stdout, self._process.stderr)
            if pipe
        ]
        self._stdin, self._stdout, self._stderr = self._pipes
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ, self._stdout)
        self._selector.register(self._stderr, selectors.EVENT_READ, self._stderr)
        self._unsent, self._unread, self._tail = bytearray(), bytearray(), bytearray()
        self._replies: deque[bytes] = deque()
        self._noise = self._sent = 0

    def shake_hands(self, timeout: float) -> Handshake:
        self._send(Hello(type="hello", protocol=PROTOCOL))
        try:
            handshake = self._receive(timeout)
            if handshake.get("type") == "error":
                raise self._crash(
                    " ".join(str(handshake[key]) for key in ("message", "hint") if key in handshake)
                )
        except Crash as crash:
            is_unflushed = crash.is_hang and self._target.is_command
            hint = "; flush standard output after each reply" if is_unflushed else ""
            raise CannotJudge(
                f"{self._target.label} did not load: {crash}{hint}\n{crash.stderr}".strip()
            ) from None
        if handshake.get("protocol") != PROTOCOL:
            raise CannotJudge(
                f"{self._target.label} speaks protocol {handshake.get('protocol')!r:.20}, not {PROTOCOL}"
            )
        self._ward.note_family()
        record = validated(handshake, Handshake, self._target.label)
        self._provenance.note(record)
        return record

    def run(
        self, programs: Iterable[tuple[ProfileName, str, list[JsonObject]]], timeout: float
    ) -> Iterator[list[JsonObject]]:
        """Takes each program's profile, API and steps. After a Crash, close the process.

        All programs are sent ahead, so that both sides work at once.
        """
        expected = []
        for profile, api, steps in programs:
            self._sent += 1
            is_spelt_out = self._target.is_command and profile in ENGINE_PROFILES
            sent = spelt_out(steps) if is_spelt_out else steps
            size = self._send(RunRequest(type="run", id=self._sent, profile=profile, api=api, steps=sent))
            seconds, most_bytes = timeout, MAX_REPLY_BYTES
            if is_spelt_out:
                seconds *= 1 + len(steps) // STEPS_IN_A_TIMEOUT + size // BYTES_IN_A_TIMEOUT
                most_bytes += REPLY_BYTES_FOR_A_BYTE * size
            expected.append((self._sent, len(steps), seconds, most_bytes))
            if len(expected) == 1:
                self._write()
        for id, count, seconds, most_bytes in expected:
            reply = self._receive(seconds, most_bytes)
            while reply.get("type") == "progress" and not self._target.is_command:
                reply = self._receive(seconds, most_bytes)
            yield self._observations(reply, id, count)

    def reload(self, timeout: float) -> None:
        """Only the harness for a page can. After a Crash, close the process."""
        self._unsent += RELOAD
        if self._receive(timeout).get("type") != "reloaded":
            raise self._crash("did not reload")
        self._tail.clear()

    @property
    def stderr(self) -> str:
        return self._tail.decode(errors="replace").strip()

    def close(self) -> None:
        if self._pipes[0].closed:
            return
        self._ward.note_family()
        # It may leave by itself, and so flush its coverage data or logs.
        self._pipes[0].close()
        if self._target.is_command and not self._stop.is_set():
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(POLL_SECONDS * 3)
        self._ward.end()
        self._process.wait()
        for pipe in self._pipes:
            pipe.close()
        self._selector.close()
        self._scratch.cleanup()

    def _send(self, message: Hello | RunRequest) -> int:
        line = orjson.dumps(dict(message)) + b"\n"
        self._unsent += line
        return len(line)

    def _observations(self, reply: JsonObject, id: int, count: int) -> list[JsonObject]:
        if reply.get("type") == OWN_FAILURE and not self._target.is_command:
            raise CannotJudge(f"{OWN_ERROR} {reply.get('message')!s:.4000}")
        if reply.get("type") == "error":
            raise self._crash(f"replied with an error: {reply.get('message')!s:.500}")
        if (reply.get("type"), reply.get("id")) != ("result", id):
            raise self._crash(f"garbled its reply: expected the result with id {id}")
        with suppress(ValidationError):
            if len((result := RunResult.model_validate(reply)).observations) == count:
                self._provenance.note(result)
                return result.observations
        raise self._crash(f"garbled its reply: expected {count} observations, each an object")

    def _receive(self, timeout: float, most_bytes: int = MAX_REPLY_BYTES) -> JsonObject:
        deadline, self._noise = time.monotonic() + timeout, 0
        while not self._replies:
            if self._stop.is_set():
                raise Stopped
            self._write()
            # Asked before the wait, so that all it wrote before its exit is read first.
            status = self._process.poll()
            ready = self._selector.select(POLL_SECONDS / 20 if self._unsent else POLL_SECONDS)
            for key, _ in ready:
                self._read(key.data)
            if self._noise > MAX_NOISE_BYTES or len(self._unread) > most_bytes:
                raise self._crash("flooded its output")
            if self._replies:
                break
            if not ready and status is not None:
                raise self._crash(
                    f"crashed with {signal.strsignal(-status)}"
                    if status < 0
                    else f"exited with status {status}"
                )
            if time.monotonic() > deadline:
                raise self._crash(f"did not reply within {timeout:g} s", is_hang=True)
        return self._parse(self._replies.popleft())

    def _parse(self, line: bytes) -> JsonObject:
        try:
            try:
                reply = orjson.loads(line)
            except orjson.JSONDecodeError:
                # A lone surrogate in an error's text is valid JSON, which only the slower parser takes.
                reply = json.loads(line)
            return dict(reply)
        except (ValueError, RecursionError):
            raise self._crash(f"garbled its reply: {line[:200]!r} is not JSON") from None

    def _write(self) -> None:
        with suppress(ConnectionError):
            while self._unsent and (count := self._stdin.write(self._unsent)):
                del self._unsent[:count]

    def _read(self, stream: RawIOBase) -> None:
        if (data := stream.read(1 << 20)) is None:
            return
        if not data:
            self._selector.unregister(stream)
        elif stream is self._stderr:
            self._note_noise(data)
        else:
            self._unread += data
            if b"\n" in data:
                *lines, rest = bytes(self._unread).split(b"\n")
                self._unread[:] = rest
                for line in lines:
                    line = line.removeprefix(BOM_UTF8).strip()
                    if line.startswith(b"{") and b'"type"' in line:
                        self._replies.append(line)
                    else:
                        self._note_noise(line + b"\n")

    def _note_noise(self, data: bytes) -> None:
        self._noise += len(data)
        self._tail += data[-STDERR_TAIL_BYTES:]
        del self._tail[:-STDERR_TAIL_BYTES]

    def _crash(self, cause: str, *, is_hang: bool = False) -> Crash:
        with suppress(OSError):
            self._note_noise(self._stderr.read(1 << 20) or b"")
        return Crash(cause, self.stderr, is_hang=is_hang)
