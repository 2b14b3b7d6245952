"""Runs a program of one of an engine's profiles."""

import gc
import weakref
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from conformance.harness.python import clocks
from conformance.harness.python.gpu.interface import ENGINE_SLOT, Gpu, Held
from conformance.harness.python.profiles.engine.bridge import CacheEngine
from conformance.harness.python.profiles.engine.draws import draw_frame
from conformance.harness.python.profiles.engine.frames import as_a_frame, show_frame
from conformance.harness.python.profiles.engine.growth import Growth, collect_garbage
from conformance.harness.python.profiles.engine.ledger import Ledger
from conformance.harness.python.profiles.engine.members import can_draw
from conformance.harness.python.profiles.engine.reading import read_back
from conformance.harness.python.profiles.engine.resources import Resources
from conformance.harness.python.profiles.engine.steps import JsonStep, decoded_request
from conformance.harness.python.progress import PROGRESS
from conformance.harness.python.steps import Observation, Unseen, perform_all
from refmodel.core.steps import Lose, Restore, Step
from refmodel.resources.requests import DrawRequest, FullSampling, RepeatRequest, ShowRequest, TextureRequest
from refmodel.resources.steps import Close, Collect, Idle, ReadBack

IDLE_TEXTURE = TextureRequest(
    "the idle frame's texture",
    redefines=False,
    dimension="2d",
    format="rgba8unorm",
    width=1,
    height=1,
    layers=1,
    mipmaps="none",
    flip_y=False,
    premultiply=False,
    sampling=FullSampling("nearest", "nearest", ("clamp-to-edge", "clamp-to-edge", "clamp-to-edge")),
    source="array",
    data=[b"\xff" * 4],
    source_of=None,
    array="Uint8Array",
    block=(1, 1, 4),
    in_place=False,
)
IDLE_DRAW = DrawRequest(IDLE_TEXTURE.name, through=None, reads=None)
WAIT_FOR_CACHES = Idle(frames=8, seconds=600)
MakeEngine = Callable[[object], Any]
NO_STORAGE = "it shows a texture, and holds no storage that can be counted. Run with --profile picture"


def run_engine(
    profile: str,
    make_engine: MakeEngine,
    gpu_of: Callable[[int], Gpu],
    steps: list[JsonStep],
    *,
    frees_on_close: bool,
) -> list[Observation]:
    # Losses get a context of their own, so that the other keeps the shaders that the driver has compiled.
    gpu, ledger = gpu_of(ENGINE_SLOT + _has_loss(steps)), Ledger(notes_origins=profile == "lifetime")
    if steps[0].get("newContext") or steps[-1].get("collect"):
        gpu.discard()
    gpu.open()
    try:
        with ledger.watching():
            program = _Program(profile, make_engine, gpu, ledger, frees_on_close=frees_on_close)
            observations = perform_all(steps, program.observe)
            program.clean_up()
    finally:
        gpu.finish()
    return observations


def _grown(before: list[Held], after: list[Held]) -> list[str]:
    """The origins that have more objects or more bytes."""
    objects, sizes = Counter[str](), Counter[str]()
    for sign, held in ((-1, before), (1, after)):
        for origin, size in held:
            objects[origin] += sign
            sizes[origin] += sign * size
    return sorted({*+objects, *+sizes})


def _has_loss(steps: list[JsonStep]) -> bool:
    return any(
        step["op"] == "lose" or (step["op"] == "repeat" and _has_loss(step["steps"])) for step in steps
    )


class _Program:
    def __init__(
        self, profile: str, make_engine: MakeEngine, gpu: Gpu, ledger: Ledger, *, frees_on_close: bool
    ) -> None:
        self._frees_on_close = frees_on_close
        self._profile, self._make_engine, self._gpu, self._ledger = profile, make_engine, gpu, ledger
        self._is_lost = self._has_storage = False
        self._undisposed: list[weakref.ref[Any]] = []

    @cached_property
    def _resources(self) -> Resources:
        """Made in the first step, so that an engine which cannot start fails that step."""
        engine = self._make_engine(self._gpu.handle)
        self._ledger.is_showing = self._profile == "picture" or not can_draw(engine)
        return Resources(engine)

    def observe(self, step: JsonStep, seen: Observation) -> None:
        self._ledger.has_drawn_freed = False
        try:
            self._perform(decoded_request(step), seen)
        except Exception:
            # An error that the API still holds belongs to this step, and not to the next.
            with suppress(Exception):
                self._gpu.raise_pending_error()
            raise
        finally:
            if step["op"] in ("draw", "repeat", "idle", "collect"):
                seen["freed"] = self._ledger.has_drawn_freed
            if self._ledger.lost_track_of:
                seen["unseen"] = self._ledger.lost_track_of

    def clean_up(self) -> None:
        if "_resources" in vars(self):
            with suppress(Exception):
                self._close()
        # A target counts its live Textures across programs.
        for reference in self._undisposed:
            if (texture := reference()) is not None:
                with suppress(Exception):
                    texture.dispose()

    def _perform(self, step: Step, seen: Observation) -> None:
        match step:
            case Close(collect=True):
                self._close_and_collect(seen)
            case Close():
                self._count_what_is_left(seen)
            case DrawRequest() | ShowRequest() if self._is_lost:
                self._draw_while_lost(step)
            case ReadBack():
                seen |= read_back(self._resources, step.name)
            case DrawRequest():
                seen |= self._draw(self._resources, step)
            case ShowRequest():
                seen |= show_frame(self._resources, step, self._gpu)
            case RepeatRequest():
                self._repeat(step, seen)
            case Idle():
                for _ in range(step.frames):
                    clocks.advance(step.seconds / step.frames)
                    self._idle()
            case Collect():
                self._collect(step.frames or 0, seen)
            case Lose():
                self._lose(self._resources.engine)
            case Restore():
                with self._ledger.ignoring():
                    self._gpu.open()
                self._is_lost = False
                self._resources.engine.restore(self._gpu.handle)
            case _:
                self._resources.perform(step)
        self._gpu.raise_pending_error()
        PROGRESS.note_step()

    def _draw(self, resources: Resources, step: DrawRequest) -> Observation:
        if not self._ledger.is_showing:
            return draw_frame(resources, step, self._gpu, self._ledger)
        shown = show_frame(resources, as_a_frame(resources, step), self._gpu)
        if self._profile == "lifetime" and not self._has_storage:
            self._has_storage = bool(self._ledger.held(self._gpu, is_thorough=True))
            if not self._has_storage and step.reads:
                raise Unseen(NO_STORAGE)
        return {"values": [shown["pixels"]]} if shown else {}

    def _draw_while_lost(self, step: DrawRequest | ShowRequest) -> None:
        """There is nothing to read, and all that it binds is lost."""
        resources, has_drawn_freed = self._resources, self._ledger.has_drawn_freed
        if isinstance(step, ShowRequest):
            resources.show(step)
        elif self._ledger.is_showing:
            resources.show(as_a_frame(resources, step))
        else:
            resources.draw(step.name, step.through)
        self._ledger.has_drawn_freed = has_drawn_freed

    def _close_and_collect(self, seen: Observation) -> None:
        parts = self._resources.live_parts()
        for name, part in (
            ("the engine", self._resources.engine),
            ("its context or device", self._gpu.handle),
        ):
            with suppress(TypeError):
                parts.append((name, weakref.ref(part)))
        del part
        self._count_what_is_left(seen)
        self._gpu.raise_pending_error()
        with self._ledger.ignoring():
            self._gpu.discard()
            self._gpu.activate()
        # The context is older than the program.
        gc.unfreeze()
        collect_garbage()
        seen["retained"] = sorted({name for name, part in parts if part() is not None})

    def _count_what_is_left(self, seen: Observation) -> None:
        # Afterwards the context may be gone, so it is asked first whether it has storage that was not heard.
        self._close(before=lambda: self._ledger.held(self._gpu, is_thorough=True))
        held = self._ledger.held(self._gpu, is_thorough=True)
        seen["leftBytes"], seen["leftObjects"] = sum(each.size for each in held), len(held)
        if held:
            seen["leaked"] = _grown([], held)

    def _idle(self) -> None:
        if self._is_lost:
            return
        if IDLE_TEXTURE.name not in self._resources:
            self._perform(IDLE_TEXTURE, {})
        self._perform(IDLE_DRAW, {})

    def _repeat(self, step: RepeatRequest, seen: Observation) -> None:
        if step.until_steady or step.cycles or Lose() in step.steps:
            self._cycle(step, seen, None)
            return
        growth = Growth(self._gpu, seen)
        with growth.measuring():
            self._cycle(step, seen, growth)

    def _cycle(self, step: RepeatRequest, seen: Observation, growth: Growth | None) -> None:
        seen.update(liveBytes=[], liveObjects=[])
        steady = 0
        cycles, halfway, held = step.cycles or [step.steps] * step.times, None, []
        for number, cycle in enumerate(cycles):
            for each in cycle:
                self._perform(each, {})
            self._idle()
            held = self._ledger.held(self._gpu)
            halfway = held if number == len(cycles) // 2 else halfway
            size, count = sum(each.size for each in held), len(held)
            is_peak = size > max(seen["liveBytes"], default=-1) or count > max(
                seen["liveObjects"], default=-1
            )
            steady = 0 if is_peak else steady + 1
            seen["liveBytes"].append(size)
            seen["liveObjects"].append(count)
            if growth and (number + 1) % (step.times // 3) == 0:
                is_last = number + 1 == step.times
                growth.measure(partial(self._perform, WAIT_FOR_CACHES, {}) if is_last else None)
            if steady == step.until_steady:
                break
        if halfway is not None and (grown := _grown(halfway, held)):
            seen["leaked"] = grown

    def _collect(self, frames: int, seen: Observation) -> None:
        for _ in range(frames):
            self._idle()
        collect_garbage()
        if self._resources.retained() and gc.get_freeze_count():
            # What holds it may be garbage among the objects that the worker froze.
            gc.unfreeze()
            collect_garbage()
        seen["retained"] = self._resources.retained()

    def _lose(self, engine: object) -> None:
        self._gpu.lose()
        self._is_lost = True
        if hasattr(engine, "lost"):
            engine.lost()

    def _close(self, before: Callable[[], object] = bool) -> None:
        resources = self._resources
        before()
        del self._resources
        if not self._frees_on_close:
            resources.dispose_of_all()
        if isinstance(resources.engine, CacheEngine):
            self._undisposed = resources.engine.undisposed()
        resources.engine.close()
