"""Which browser the user asked for, and the programs that may be it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from shutil import which

from conformance.files.gpus import chosen_gpu
from conformance.messages.errors import CannotJudge
from conformance.platforms import install_hint, installed_browsers, is_snap


@dataclass(frozen=True)
class BrowserChoice:
    name: str = field(default_factory=lambda: os.environ.get("GPUCONFORM_BROWSER") or "chromium")
    gpu: str = field(default_factory=chosen_gpu)
    program: str | None = None

    @property
    def title(self) -> str:
        return self.name.title()

    def programs(self, others: Sequence[str] = ()) -> list[str]:
        """In the order in which to try them. One that is named is the only one."""
        variable = f"GPUCONFORM_{self.name.upper()}"
        if named := self.program or os.environ.get(variable):
            if found := which(named):
                return [found]
            raise CannotJudge(f"the {self.title} named in the settings is not an executable: {named}")
        if programs := [*installed_browsers(self.name), *filter(which, others)]:
            return sorted(programs, key=is_snap)
        raise CannotJudge(f"no {self.title} on PATH: {install_hint(self.name)}, or set {variable}")
