"""SPEC.md, read as data. The suite has no other list of clauses or capabilities."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from conformance.messages.errors import CannotJudge

# A worker reads the specification too, and must start without pydantic.
if TYPE_CHECKING:
    from conformance.files.programs import JsonObject, ProfileName, Program

Name = TypeVar("Name", bound=str)

PROFILES: "dict[ProfileName, tuple[str, ...]]" = {
    "counters": ("CNT", "BYTE", "HOOK"),
    "texture": ("TEX",),
    "cache": ("CACHE",),
    "frame": ("FRAME",),
    "content": ("CONT",),
    "lifetime": ("LIFE",),
    "picture": ("PICT",),
}
ENGINE_PROFILES = ("content", "lifetime", "picture")
APIS = ("webgl", "webgpu", "moderngl", "wgpu", "opengl")


@dataclass(frozen=True)
class Example:
    program: "Program"
    results: "list[JsonObject]"


@dataclass(frozen=True)
class Clause:
    id: str
    level: str
    title: str
    text: str

    @property
    def profile(self) -> "ProfileName":
        return next(name for name, prefixes in PROFILES.items() if self.id.split("-")[0] in prefixes)

    def examples(self) -> list[Example]:
        examples = []
        for api, body in re.findall(r"^```example ?(\w*)\n(.*?)\n```", self.text, re.M | re.S):
            lines = [line.partition("→") for line in body.splitlines()]
            program: Program = {"profile": self.profile, "steps": [json.loads(step) for step, _, _ in lines]}
            results = [json.loads(result or "{}") for _, _, result in lines]
            examples.append(Example(program | {"api": api} if api else program, results))
        return examples


@dataclass(frozen=True)
class Capability:
    profile: str
    optional: bool
    clauses: tuple[str, ...]


@dataclass(frozen=True)
class Kind:
    group: str
    clauses: tuple[str, ...]


# A wheel carries the document inside the package; a checkout has it at the top.
_PLACES = (Path(__file__).parents[1] / "SPEC.md", Path(__file__).parents[2] / "SPEC.md")
TEXT = next(filter(Path.exists, _PLACES)).read_text(encoding="utf-8")

VERSION: str = re.findall(r"^Version (\S+)$", TEXT, re.M)[0]

CLAUSES = {
    id: Clause(id, level, title, text.strip())
    for id, level, title, text in re.findall(
        r"^### (\S+) \((MUST|SHOULD)\) ([^\n]+)\n(.*?)(?=^##|\Z)", TEXT, re.M | re.S
    )
}

CAPABILITIES = {
    name: Capability(profile, kind == "optional", tuple(clauses.replace(",", " ").split()))
    for name, profile, kind, clauses in re.findall(
        r"^\| `(\S+)` \| (\w+) \| (optional|required) \|([^|]*)\|", TEXT, re.M
    )
}

KINDS = {
    name: Kind(group, tuple(clauses.replace(",", " ").split()))
    for names, group, clauses in re.findall(
        r"^\| (`.+?`) \| (\w+) \|([^|]*)\|", TEXT.partition("### Kinds")[2].partition("\n##")[0], re.M
    )
    for name in re.findall(r"`(\S+)`", names)
}

REFUSALS = {name: f"refuses-{name}" for name, kind in KINDS.items() if kind.group == "dimension"}
"""For each dimension, the capability that a Texture gives up when it opts in to it."""
UNSHOWN_GROUPS, SRGB = ("dimension", "format", "resource", "target", "transfer", "host"), "rgba8unorm-srgb"


def parts_of(lack: str) -> list[str]:
    """A lack such as `3d+supplied-mips` is of those kinds together."""
    return lack.split("+")


def is_of_kinds(lack: str) -> bool:
    return parts_of(lack)[0].strip().lower() in KINDS


def kinds_for(profile: str) -> list[str]:
    """Those that a binding of this profile can opt in to."""
    if profile == "picture":
        return [name for name, kind in KINDS.items() if kind.group not in UNSHOWN_GROUPS and name != SRGB]
    if profile == "content":
        return [name for name, kind in KINDS.items() if kind.group not in ("picture", "host")]
    if profile == "lifetime":
        return [name for name, kind in KINDS.items() if kind.group != "picture"]
    return list(REFUSALS) if profile == "texture" else []


def find_clause(name: str) -> Clause:
    return CLAUSES[spelled(name, CLAUSES, "clause")]


def spelled(name: str, known: Iterable[Name], what: str) -> Name:
    """The spelling in `known` of what a user typed in any letter case, or an error with a suggestion."""
    spellings = {spelling.lower(): spelling for spelling in known}
    typed = name.strip().lower()[:80]
    if typed in spellings:
        return spellings[typed]
    close = get_close_matches(typed, spellings, n=1)
    hint = f"; did you mean {spellings[close[0]]}?" if close else ""
    raise CannotJudge(f"unknown {what} {name!r:.80}{hint}")


def is_narrowed_by_api(profile: str, api: str | None) -> bool:
    """Whether a run with this --api may have left out a binding of the profile."""
    return api is not None and profile != "texture"
