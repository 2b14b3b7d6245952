"""Hypothesis strategies for your own tests, with `refmodel` as the oracle. See docs/property-testing.md."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast, get_args

from hypothesis import strategies as st

from conformance.files.programs import Program
from conformance.files.spec import CLAUSES
from conformance.files.steps import encode_step, spelt_out
from conformance.generate import sources
from conformance.generate import texture_sources as fields
from conformance.generate.calls import Validity, upload_call
from conformance.generate.choices import Choices, drawn
from conformance.judge import plan
from conformance.judge.compare import judge
from conformance.judge.counting import arguments_of, assert_counted
from conformance.machines.drawing import MACHINES, program_of
from refmodel import Region, TextureSource
from refmodel.core.arguments import UNITS
from refmodel.core.enums import ENUMS
from refmodel.core.overloads import OVERLOADS
from refmodel.textures.named_textures import texture_source

__all__ = [
    "ENTRY_POINTS",
    "arguments_of",
    "assert_allowed",
    "assert_counted",
    "calls",
    "programs",
    "regions",
    "steps_of",
    "texture_sources",
    "upload_sources",
]

Document = dict[str, Any]
"""JSON, which a user's tests may index as they like."""

ENTRY_POINTS = tuple(OVERLOADS)


def calls(
    *entry_points: str, validity: Validity | Iterable[Validity] = "valid", images: bool = True
) -> st.SearchStrategy[Document]:
    """Upload calls as `{"call", "args"}`, by default of all 13 entry points. GL enums are numbers."""
    kinds = [validity] if isinstance(validity, str) else list(validity)
    names = entry_points or [name for name in ENTRY_POINTS if images or name != "copyExternalImageToTexture"]
    _check(names, ENTRY_POINTS, "entry point")
    _check(kinds, get_args(Validity), "validity")

    def build(choices: Choices) -> Document:
        dialect = "images" if images and choices.chance(15) else "enums"
        step = upload_call(choices, choices.pick(names), choices.pick(kinds), dialect)
        numbered = [ENUMS.get(value, value) if isinstance(value, str) else value for value in step.args]
        return encode_step(replace(step, args=numbered))

    return drawn(build)


def upload_sources() -> st.SearchStrategy[Document]:
    """What a call reads from: typed arrays, DataViews, bare buffers and image-like sources, as JSON."""
    memories = drawn(
        lambda choices: sources.memory(choices, choices.pick(tuple(UNITS)), sources.length(choices))
    )
    return memories | drawn(lambda choices: sources.image(choices)[0])


def texture_sources(*, valid: bool = True) -> st.SearchStrategy[TextureSource]:
    """Sources that a Texture must accept, or with `valid=False` must refuse."""
    return drawn(fields.valid_source if valid else fields.invalid_source).map(texture_source)


def regions(width: int, height: int) -> st.SearchStrategy[Region]:
    """Regions of at least one texel, inside a texture of this size."""
    return drawn(lambda choices: fields.region(choices, width, height))


def programs(profile: str) -> st.SearchStrategy[Document]:
    """Whole programs, from the rules of the profile's state machine."""
    _check([profile], MACHINES, "profile")
    return drawn(lambda choices: dict(program_of(profile, choices)))


def steps_of(program: Document) -> list[Document]:
    """A program's steps as a target gets them, with their data spelt out."""
    return list(map(spelt_out, plan(cast(Program, program)).requests))


def assert_allowed(program: Document, observations: Sequence[Mapping[str, object]]) -> None:
    """Raises AssertionError if the observations, one for each step, break a MUST clause."""
    for clause, step, field, mismatch in judge(
        plan(cast(Program, program)), observations
    ).violations.values():
        if CLAUSES[clause].level == "MUST":
            raise AssertionError(
                f"{clause}: {field} at step {step + 1}: expected {mismatch.expected}, got {mismatch.actual}"
            )


def _check(given: Iterable[str], known: Iterable[str], what: str) -> None:
    for name in given:
        if name not in known:
            raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(known)}")
