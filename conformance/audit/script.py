"""Audits a Python script in a process of its own, which may crash, hang or never end."""

import json
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil
from gpuconform import command_line

from conformance.audit.rules import Settings
from conformance.guardian import Ward
from conformance.messages.errors import CannotJudge
from conformance.messages.text import printable


def audit_script(script: str, arguments: Sequence[str], settings: Settings) -> dict[str, Any]:
    if not Path(script).is_file():
        raise CannotJudge(f"{script}: no such file")
    with TemporaryDirectory(prefix="gpuconform-") as folder:
        outcome = Path(folder, "outcome.json")
        runner = command_line("conformance.audit.python.runner", [Path(script).resolve().parent])
        command = [*runner, str(outcome), json.dumps(asdict(settings)), script, *arguments]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as process:
            ward = Ward(process.pid, folder)
            try:
                status = process.wait()
            finally:
                ward.end()
        if not outcome.exists():
            raise CannotJudge(f"{script}: the script crashed or hung (exit status {status})")
        result: dict[str, Any] = json.loads(outcome.read_bytes())
    if "error" in result:
        raise CannotJudge(printable(result["error"]))
    return result


def end_descendants(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
