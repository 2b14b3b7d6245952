"""Judges a backend by the programs and rules of a default `certify`, and by nothing else."""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from functools import cache, partial

import orjson

from conformance.files.programs import ProfileName
from conformance.harness import python as harness
from conformance.harness.python.harness import PythonHarness
from conformance.judge import Plan, plan
from conformance.judge.compare import judge
from conformance.run.schedule import Schedule
from conformance.workers.bindings import Binding
from conformance.workers.session import DEFAULT_TIMEOUT
from evidence.mutation.arena import favourites_first

TARGETS = {"moderngl": "ModernglTarget", "wgpu": "WgpuTarget"}
# For each profile and API: the target that has it, and the members from which the harness binds it.
BINDINGS = {
    "counters webgl": ("moderngl", "read_counters wrap_webgl open_webgl"),
    "counters moderngl": ("moderngl", "read_counters wrap_moderngl"),
    "counters wgpu": ("wgpu", "read_counters wrap_wgpu"),
    "texture python": ("moderngl", "Texture texture_memory_bytes live_texture_count"),
    "cache moderngl": ("moderngl", "Texture moderngl_renderer"),
    "cache wgpu": ("wgpu", "Texture wgpu_renderer"),
    "frame moderngl": ("moderngl", "Scene moderngl_renderer"),
    "frame wgpu": ("wgpu", "Scene wgpu_renderer"),
}
# The WebGL2 object is absent: `certify` watches the wrappers around it, and evidence/drivers judges it.
SERVED = {
    "counters/totals.py": ["counters moderngl", "counters wgpu"],
    "counters/moderngl.py": ["counters moderngl"],
    "counters/webgl.py": ["counters webgl"],
    "counters/wgpu.py": ["counters wgpu"],
    "pixel_sizes.py": ["counters webgl"],
    "texture.py": ["texture python", "cache moderngl"],
    "sources.py": ["texture python", "cache moderngl"],
    "history.py": ["texture python", "frame moderngl"],
    "cache.py": ["cache moderngl", "cache wgpu"],
    "frame.py": ["frame moderngl", "frame wgpu"],
    "scene.py": ["frame moderngl", "frame wgpu"],
    "renderer.py": ["frame moderngl", "cache moderngl"],
    "gl/renderer.py": ["frame moderngl", "cache moderngl"],
    "gl/storage.py": ["cache moderngl"],
    "gl/painter.py": ["frame moderngl"],
    "webgpu/renderer.py": ["frame wgpu", "cache wgpu"],
    "webgpu/storage.py": ["cache wgpu"],
    "webgpu/mipmaps.py": ["cache wgpu"],
    "webgpu/passes.py": ["frame wgpu"],
    "webgpu/painter.py": ["frame wgpu"],
}


class SuiteJudge:
    package = "backends"
    trial_seconds = DEFAULT_TIMEOUT

    def __init__(self) -> None:
        self.files = [f"backends/{file}" for file in SERVED]
        # No driver survives a fork, so only the imports are done ahead.
        for module in pkgutil.iter_modules(harness.__path__, f"{harness.__name__}."):
            importlib.import_module(module.name)
        self._plans: dict[str, list[Plan]] = {}

    def prepare(self, file: str) -> None:
        for binding in _served(file):
            self._plans[binding] = _plans(binding.split()[0])

    def trials(self, file: str, favourites: list[str]) -> Iterator[tuple[str, Callable[[], None]]]:
        for name in _served(file):
            runner = _harness(name)
            [binding] = [Binding(**declared) for declared in runner.handshake()["bindings"]]
            plans = {f"{name} {index}": each for index, each in enumerate(self._plans[name])}
            for trial in favourites_first(plans, favourites):
                if binding.can_run(plans[trial]):
                    yield trial, partial(_run, runner, binding, plans[trial])


def _served(file: str) -> list[str]:
    return SERVED[file.removeprefix("backends/")]


@cache
def _plans(profile: ProfileName) -> list[Plan]:
    return [plan(program) for batch in Schedule((profile,)) for program in batch.programs]


def _harness(binding: str) -> PythonHarness:
    """On a target with one binding's members, so that no other driver is opened."""
    target, members = BINDINGS[binding]
    whole = getattr(importlib.import_module(f"backends.targets.{target}"), TARGETS[target])
    return PythonHarness(
        type(target, (), {member: staticmethod(getattr(whole, member)) for member in members.split()})
    )


def _run(runner: PythonHarness, binding: Binding, plan: Plan) -> None:
    request = {"id": 0, "profile": binding.profile, "api": binding.api, "steps": plan.requests}
    observations = orjson.loads(runner.run(orjson.dumps(request)))["observations"]
    violations = judge(plan, observations, binding.lacks).violations
    assert not violations, violations
