"""Hypothesis strategies for your own tests, with `refmodel` as the oracle. See docs/property-testing.md."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar

from hypothesis import strategies as st

from conformance.files.spec import CLAUSES
from conformance.generate import GENERATORS, sources
from conformance.generate import texture_sources as fields
from conformance.generate.choices import Choices
from conformance.generate.counters import upload_call
from conformance.judge import plan
from conformance.judge.compare import judge
from conformance.judge.textures import source_from_fields
from refmodel import Region, TextureSource
from refmodel.arguments import UNITS
from refmodel.enums import ENUMS
from refmodel.overloads import OVERLOADS

__all__ = [
    "ENTRY_POINTS",
    "assert_allowed",
    "calls",
    "programs",
    "regions",
    "steps_of",
    "texture_sources",
    "upload_sources",
]

Value = TypeVar("Value")
Validity = Literal["valid", "refused", "malformed"]

ENTRY_POINTS = tuple(OVERLOADS)


def calls(
    *entry_points: str, validity: Validity | Iterable[Validity] = "valid", images: bool = True
) -> st.SearchStrategy[dict[str, Any]]:
    """Upload calls as `{"call", "args"}`, by default of all 13 entry points. GL enums are numbers."""
    kinds = [validity] if isinstance(validity, str) else list(validity)
    names = entry_points or [name for name in ENTRY_POINTS if images or name != "copyExternalImageToTexture"]
    _check(names, ENTRY_POINTS, "entry point")
    _check(kinds, ("valid", "refused", "malformed"), "validity")

    def build(choices: Choices) -> dict[str, Any]:
        dialect = "images" if images and choices.chance(15) else "enums"
        step = upload_call(choices, choices.pick(names), choices.pick(kinds), dialect)
        return step | {
            "args": [ENUMS.get(value, value) if isinstance(value, str) else value for value in step["args"]]
        }

    return _drawn(build)


def upload_sources() -> st.SearchStrategy[dict[str, Any]]:
    """What a call reads from: typed arrays, DataViews, bare buffers and image-like sources, as JSON."""
    memories = _drawn(
        lambda choices: sources.memory(choices, choices.pick(tuple(UNITS)), sources.length(choices))
    )
    return memories | _drawn(lambda choices: sources.image(choices)[0])


def texture_sources(*, valid: bool = True) -> st.SearchStrategy[TextureSource]:
    """Sources that a Texture must accept, or with `valid=False` must refuse."""
    return _drawn(fields.valid_source if valid else fields.invalid_source).map(source_from_fields)


def regions(width: int, height: int) -> st.SearchStrategy[Region]:
    """Regions of at least one texel, inside a texture of this size."""
    return _drawn(lambda choices: Region(**fields.region(choices, width, height)))


def programs(profile: str) -> st.SearchStrategy[dict[str, Any]]:
    """Whole programs, as `certify` draws them."""
    _check([profile], GENERATORS, "profile")
    return _drawn(GENERATORS[profile])


def steps_of(program: dict[str, Any]) -> list[dict[str, Any]]:
    """A program's steps as a target gets them, with their data spelt out."""
    return plan(program).requests


def assert_allowed(program: dict[str, Any], observations: list[dict[str, Any]]) -> None:
    """Raises AssertionError if the observations, one for each step, break a MUST clause."""
    for clause, step, field, mismatch in judge(plan(program), observations).violations.values():
        if CLAUSES[clause].level == "MUST":
            raise AssertionError(
                f"{clause}: {field} at step {step + 1}: expected {mismatch.expected}, got {mismatch.actual}"
            )


def _drawn(build: Callable[[Choices], Value]) -> st.SearchStrategy[Value]:
    @st.composite
    def strategy(draw: st.DrawFn) -> Value:
        return build(Choices(lambda bound: draw(st.integers(0, bound - 1))))

    return strategy()


def _check(given: Iterable[str], known: Iterable[str], what: str) -> None:
    for name in given:
        if name not in known:
            raise ValueError(f"unknown {what} {name!r}; choose from {', '.join(known)}")
