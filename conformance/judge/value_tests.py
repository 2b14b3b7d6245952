"""The tests that a rule can name. docs/vectors.md describes them for other languages.

Each returns None if the observation passes, and otherwise what was expected and what was seen.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from refmodel.arguments import is_whole
from refmodel.region import Region, bounding_box, is_inside

Observation = Mapping[str, Any]


class Mismatch(NamedTuple):
    expected: str
    actual: str
    images: dict[str, Any] | None = None
    """`width`, and `expected` and `actual` as RGBA8 in hex."""


class Context(NamedTuple):
    observation: Observation
    observations: Sequence[Observation]


Test = Callable[[Any, Any, Context], Mismatch | None]


def show(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 300 else f"{text[:300]}…"


def unless(passed: object, expected: str, actual: Any) -> Mismatch | None:
    return None if passed else Mismatch(expected, show(actual))


def is_same(actual: Any, expected: Any) -> bool:
    return bool(actual == expected) and isinstance(actual, bool) == isinstance(expected, bool)


def equals(actual: Any, expected: Any, context: Context) -> Mismatch | None:
    return None if is_same(actual, expected) else Mismatch(show(expected), show(actual))


def one_of(actual: Any, allowed: list[Any], context: Context) -> Mismatch | None:
    if actual in allowed and not isinstance(actual, bool):
        return None
    return Mismatch(" or ".join(map(show, allowed)), show(actual))


def balanced(counters: Any, _: None, context: Context) -> Mismatch | None:
    _, total, buffer, texture = counters
    if all(is_whole(value) and value >= 0 for value in counters) and total == buffer + texture:
        fell = [key for key in ("calls", "bytes", "buffer", "texture") if context.observation[key] < 0]
        return Mismatch("no counter falls", f"{fell[0]} fell") if fell else None
    return Mismatch("whole [calls, bytes, buffer, texture] with bytes = buffer + texture", show(counters))


def id_after_step(actual: Any, step: int | None, context: Context) -> Mismatch | None:
    if not (isinstance(actual, str) and re.fullmatch(r"texture-[0-9]{1,100}", actual)):
        return Mismatch('"texture-<n>"', show(actual))
    if step is None:
        return None
    earlier = context.observations[step]["id"]
    number, earlier_number = (int(id.removeprefix("texture-")) for id in (actual, earlier))
    return unless(number > earlier_number, f"an id after {earlier}", actual)


def null_or_covers(actual: Any, wanted: dict[str, Any], context: Context) -> Mismatch | None:
    if actual is None:
        return None
    given, announced = Region(**actual), Region(**wanted["region"])
    fits = is_inside(given, wanted["width"], wanted["height"])
    if not announced.width:
        return unless(fits and not (given.width and given.height), "an empty region, or null", actual)
    passed = fits and bounding_box([given, announced]) == given
    return unless(
        passed, f"null, or a region inside the texture that covers {show(wanted['region'])}", actual
    )


def within_dirty_region(uploaded: Any, bounding_box_bytes: int, context: Context) -> Mismatch | None:
    limit = context.observation.get("dirtyBytes", bounding_box_bytes)
    if limit is None:
        return None
    if context.observation["reallocated"]:
        return Mismatch("the same storage", "new storage")
    return unless(uploaded <= limit, f"at most {limit}, the bytes of the dirty region", uploaded)


def grants(actual: Any, request: dict[str, Any], context: Context) -> Mismatch | None:
    requested = request["requested"]
    least = min(requested, context.observation["maxAnisotropy"])
    passed = least <= actual <= requested or (request["mayBeDropped"] and actual == 1)
    return unless(passed, f"{least}{' or 1' * (request['mayBeDropped'] and least > 1)}", actual)


VALUE_TESTS: dict[str, Test] = {
    "equals": equals,
    "oneOf": one_of,
    "atLeast": lambda actual, least, _: unless(
        is_whole(actual) and actual >= least, f"a whole number ≥ {least}", actual
    ),
    "atMost": lambda actual, most, _: unless(
        is_whole(actual) and 0 <= actual <= most, f"at most {most}", actual
    ),
    "notNull": lambda actual, _, __: unless(actual is not None, "not null", actual),
    "contains": lambda actual, text, _: unless(
        isinstance(actual, str) and text in actual, f"text with {show(text)}" if text else "a refusal", actual
    ),
    "startsWith": lambda actual, items, context: equals(actual[: len(items)], items, context),
    "sameAsStep": lambda actual, earlier, context: equals(
        actual, context.observations[earlier["step"]][earlier["field"]], context
    ),
    "sameAsField": lambda actual, field, context: equals(actual, context.observation[field], context),
    "balanced": balanced,
    "idAfterStep": id_after_step,
    "nullOrCovers": null_or_covers,
    "withinDirtyRegion": within_dirty_region,
    "grants": grants,
}
