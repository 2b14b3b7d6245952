"""The defects that the suite has found in real engines, and the hunts that found them."""

import re
import tomllib
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

DEFECTS = Path(__file__).with_name("defects")

# Of the targets whose names do not end in theirs.
APIS = {
    **dict.fromkeys(("phaser", "webgl-memory"), "WebGL"),
    **dict.fromkeys(("pygfx", "three-memory", "wgpu-diagnostics"), "WebGPU"),
    **dict.fromkeys(("pyglet", "raylib", "vispy"), "OpenGL"),
    "webgl": "WebGL",
    "webgpu": "WebGPU",
}


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Hunt(Strict):
    """A run of fresh programs."""

    target: str
    profiles: list[str] = ["content", "lifetime"]
    seconds: int
    programs: int


class Defect(Strict):
    id: str
    targets: list[str]
    use: Literal["ordinary", "corner"]
    """Whether an application meets it in the usual course of things."""
    against: Literal["documentation", "expectation"]
    """Whether the documentation says otherwise, or only fails to warn of it."""
    summary: str
    documentation: str
    """What the engine promises, and where."""
    cause: str
    prints: str
    """The last line of its reproducer."""
    searched: list[str]
    report: str | None = None
    """The address of a public report of it."""
    found_in: str | None = None
    fixed: str | None = None

    @property
    def apis(self) -> list[str]:
        return sorted({APIS.get(each) or APIS[each.rpartition("-")[2]] for each in self.targets})

    @property
    def reproducer(self) -> Path:
        [file] = DEFECTS.glob(f"{self.id}.*")
        return file


class Library(Strict):
    library: str
    version: str
    hunt: list[Hunt] = []
    defect: list[Defect] = []


def libraries() -> list[Library]:
    files = sorted(Path(__file__).with_name("catalogue").glob("*.toml"))
    return [Library.model_validate(tomllib.loads(file.read_text(encoding="utf-8"))) for file in files]


def defects_named_in(reason: str) -> list[str]:
    """A known failure's reason gives each defect's reproducer in brackets."""
    return re.findall(r"\((\S+)\.(?:js|py)\)", reason)
