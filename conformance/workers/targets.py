"""How a target is started."""

import shlex
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from conformance.messages.errors import CannotJudge


@dataclass(frozen=True)
class Target:
    label: str
    """As the user typed it."""
    is_command: bool = False
    root: Path | None = None
    environment: Mapping[str, str] = field(default_factory=dict)

    @property
    def argv(self) -> list[str]:
        if not self.is_command:
            # -P: the user's directory may have packages with the same names as ours.
            worker = [sys.executable, "-P", "-m", "conformance.harness", self.label]
            return worker + ([str(self.root)] if self.root else [])
        try:
            words = shlex.split(self.label)
        except ValueError as error:
            raise CannotJudge(f"--command {self.label!r}: {error}") from error
        if not words:
            raise CannotJudge("--command is empty")
        return words
