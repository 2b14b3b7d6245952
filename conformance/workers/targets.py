"""How a target is started."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from gpuconform import command_line

from conformance.messages.errors import CannotJudge
from conformance.platforms import BROWSERS, split_words


@dataclass(frozen=True)
class Target:
    label: str
    """As the user typed it."""
    is_command: bool = False
    root: Path | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    api: str | None = None
    """The only one that it is tested on."""
    kinds: tuple[str, ...] = ()
    """If any are named, the only ones that it is tested on."""

    @property
    def browser(self) -> str | None:
        """None for the default."""
        named = self.label if self.label in BROWSERS and not self.is_command else None
        return named or self.environment.get("GPUCONFORM_BROWSER")

    @property
    def argv(self) -> list[str]:
        if not self.is_command:
            place = self.label.rpartition(":")[0]
            beside = [Path.cwd(), Path(place).absolute().parent] if place else []
            worker = [*command_line("conformance.harness.worker", beside), self.label]
            return worker + ([str(self.root)] if self.root else [])
        try:
            words = split_words(self.label)
        except ValueError as error:
            raise CannotJudge(f"--command {self.label!r}: {error}") from error
        if not words:
            raise CannotJudge("--command is empty")
        return words
