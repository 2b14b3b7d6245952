"""Finds out whether the harness can see what an engine draws, before the engine is blamed for it."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from pydantic import JsonValue

from conformance.files.programs import JsonObject
from conformance.files.spec import ENGINE_PROFILES
from conformance.judge import Plan, plan
from conformance.judge.reported import Reported
from conformance.workers.bindings import Binding
from conformance.workers.process import Crash
from conformance.workers.session import Session
from refmodel.core.observations import PIXELS, VALUES, Malformed
from refmodel.core.rows import Rows, rows_of
from refmodel.resources.requests import TextureRequest

REMEDY = "The manual's page on testing any engine says how to draw, under Drawing"
FINAL_PASS = (
    "its frames end with a pass that shows a render target. Switch it off, or use `show` and no `draw`"
)
ATLAS = "it keeps several textures in one of the API's, as an atlas does. Give it `show`, and no `draw`"
PICTURE_REMEDY = "The manual's page on testing any engine says what `show` must do, under Showing"
NOTHING_SHOWN = "its plainest frame is black. `show` must have drawn by the time that it returns"
UPSIDE_DOWN = "its plainest frame is upside down. y counts from the top, and so do the rows of bytes"
SURVEYED_SIDE = 8


def why_blind(session: Session, binding: Binding) -> str | None:
    """Only how an engine draws its plainest textures counts. If that is seen, any lapse later is a fault."""
    survey = _survey()
    if binding.profile not in ENGINE_PROFILES or session.target.is_command:
        return None
    if binding.profile == "picture":
        return _why_no_picture(session, binding)
    try:
        [observations] = session.observe([(binding, survey.requests)])
    except Crash:
        return None
    # An engine that throws may be left with nothing to draw, and that is its own doing.
    if any(each.get("error") and not each.get("unfollowed") for each in observations):
        return None
    draws = observations[-2:]
    if all(each.get("unfollowed") for each in draws):
        reason = next(str(each["error"]) for each in observations if each.get("unfollowed"))
    elif (
        binding.profile != "content" or not session.judged(binding, survey, observations).judgement.violations
    ):
        return None
    elif all(each.get("rendered") for each in draws) and draws[0].get("sizes") == draws[1].get("sizes"):
        reason = FINAL_PASS
    elif _holds_all(draws[-1], [step.request for step in survey.steps]):
        reason = ATLAS
    else:
        return None
    return f"what it draws on {binding.api} cannot be observed: {reason}. {REMEDY}"


def _why_no_picture(session: Session, binding: Binding) -> str | None:
    """Nobody would ship an engine whose plainest frame is black or upside down, so that is the adapter."""
    survey = _survey_of_a_frame()
    try:
        [observations] = session.observe([(binding, survey.requests)])
    except Crash:
        return None
    shown, rows = observations[-1], _rows_of_pixels(observations[-1])
    violations = session.judged(binding, survey, observations).judgement.every_violation
    if shown.get("unfollowed"):
        reason = str(shown["error"])
    # An error was observed, and tells more than the black frame that follows it.
    elif not rows or not violations or any(each.is_error for each in violations):
        return None
    elif not any(row[at] for row in rows for at in range(len(row)) if at % 4 != 3):
        reason = NOTHING_SHOWN
    else:
        flipped = [*observations[:-1], shown | {"pixels": b"".join(rows[::-1]).hex()}]
        if session.judged(binding, survey, flipped).judgement.violations:
            return None
        reason = UPSIDE_DOWN
    return f"what it shows on {binding.api} cannot be observed: {reason}. {PICTURE_REMEDY}"


def _rows_of_pixels(shown: JsonObject) -> list[bytes]:
    with suppress(Malformed):
        return rows_of(Reported([shown], 0)[PIXELS], 4 * SURVEYED_SIDE)
    return []


@cache
def _survey_of_a_frame() -> Plan:
    texture: JsonObject = {"op": "texture", "name": "a", "width": 3, "height": 2}
    sprites: JsonValue = [{"name": "a", "x": 1, "y": 1}]
    show: JsonObject = {"op": "show", "width": SURVEYED_SIDE, "height": SURVEYED_SIDE, "sprites": sprites}
    # Only the last is read, so that a frame which comes late is the engine's fault.
    return plan({"profile": "picture", "steps": [texture, show | {"read": False}, show]})


@cache
def _survey() -> Plan:
    """By the second draws every upload is done."""
    first: JsonObject = {"op": "texture", "name": "a", "width": 3, "height": 2, "data": 1}
    second: JsonObject = {"op": "texture", "name": "b", "width": 2, "height": 3, "data": 2}
    draws: list[JsonObject] = [{"op": "draw", "name": name} for name in "abab"]
    return plan({"profile": "content", "steps": [first, second, *draws]})


def _holds_all(draw: JsonObject, requests: Sequence[object]) -> bool:
    with suppress(Malformed, IndexError, ValueError, OverflowError, struct.error):
        level = Reported([draw], 0)[VALUES][0]
        distinct = b"".join(level.rows) if isinstance(level, Rows) else level
        texels = bytes(round(value * 255) for (value,) in struct.iter_unpack("<f", distinct))
        textures = [each for each in requests if isinstance(each, TextureRequest)]
        return all(row in texels for each in textures for row in rows_of(each.data[0], 4 * each.width))
    return False
