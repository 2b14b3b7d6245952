"""Runs a standalone reproducer's steps, and says whether they fail. web/standalone.js is its twin."""

import json
import struct
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from conformance.harness.python.clocks import take_over
from conformance.harness.python.rows import JsonData, decoded_data
from conformance.harness.python.runners import gpus_of, runner_of, target_of
from conformance.harness.python.uncaught import listen
from refmodel.core.rows import bytes_of

Json = dict[str, Any]
VERDICTS = {True: "It fails.", False: "It does not fail.", None: "Only `gpuconform replay` can judge that."}
MOST_CALLS = 100
SCALAR_CODES = {"float": "f", "uint": "I", "sint": "i", "byte": "B"}


def reproduce(adapter: Path | str, member: str, steps: list[Json], failure: Json) -> int:
    """Gives 1 if it fails, 0 if it does not, and 2 if it cannot judge what it saw."""
    take_over()
    listen()
    target, api = target_of(getattr(_module(adapter), member)), failure["api"]
    if api in ("moderngl", "wgpu"):
        gpus_of(target, api)(0).activate()
    for earlier in failure["before"]:
        runner_of(target, earlier["profile"], earlier["api"])(earlier["steps"])
    print(f"expected: {failure['expected']}", flush=True)
    requests = [_completed(step, failure["usual"]) | {"trace": True} for step in steps]
    seen = json.loads(json.dumps(runner_of(target, failure["profile"], api)(requests), default=_plain))
    fails, actual = _verdict(failure, seen)
    print(f"actual:   {actual}\n\n{VERDICTS[fails]} The engine's calls were:")
    for number, (step, each) in enumerate(zip(steps, seen, strict=True), 1):
        lines = [
            *(each["apiCalls"][-MOST_CALLS:] or ["(no calls)"]),
            *filter(None, [each.get("error"), each.get("uncaught")]),
            *each.get("stack", "").splitlines(),
        ]
        print(f"{number}. {step.get('op', step.get('call'))}", *lines, sep="\n    ")
    return 2 if fails is None else int(fails)


def _module(adapter: Path | str) -> Any:
    if isinstance(adapter, str):
        return import_module(adapter)
    sys.path.insert(0, str(adapter.resolve().parent))
    spec = spec_from_file_location("the_adapter", adapter)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _completed(step: Json, usual: Json) -> Json:
    inner = {"steps": [_completed(each, usual) for each in step["steps"]]} if "steps" in step else {}
    return {**usual.get(step.get("op", ""), {}), **step, **inner}


def _plain(value: Any) -> object:
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _verdict(failure: Json, seen: list[Json]) -> tuple[bool | None, str]:
    check, field = failure["check"] or {"is": None}, failure["field"]
    value = seen[-1].get(field)
    shown = json.dumps(value)[:300]
    for index, each in enumerate(seen):
        if each.get("unseen"):
            return None, each["unseen"]
        if error := each.get("uncaught") or (index not in failure["mayThrow"] and each.get("error")):
            return True, f"step {index + 1} raised {error}"
    if field == "reply":
        return False, "a result"
    if seen[-1].get("error") and field != "error" and field not in seen[-1]:
        return True, seen[-1]["error"]
    match check["is"]:
        case "IsOneOf":
            part = value[: check["first"]] if isinstance(value, list) else value
            return part not in check["values"], json.dumps(part)[:300]
        case "IsBetween":
            return not _is_between(value, check["least"], check["most"]), shown
        case "HasText":
            return not (isinstance(value, str) and check["text"] in value), shown
        case "IsSameAs":
            return value != seen[check["step"]].get(check["field"]), shown
        case "HasBuffer":
            buffers = [bytes_of(decoded_data(each))[check.get("first", 0) :].hex() for each in value or ()]
            if any(each.startswith(check["start"]) for each in buffers):
                return False, "every byte is as expected"
            found = " and ".join(each[: len(check["start"])] for each in buffers)
            return True, f"{found:.300}, in the place of {check['start']:.300}"
        case "StopsAfter":
            amounts, cycles = seen[-1][field], check["cycles"]
            before, after = max(amounts[:cycles]), max(amounts[cycles:] or amounts[-1:])
            grows = after > before + check.get("slack", 0)
            return grows, f"{after}, after a peak of {before} in the first {cycles} cycles"
        case "HasTexels":
            return _texels(check, [value or ""] if field == "pixels" else value or [])
        case "WasSeen" if _without_identities(value) != _without_identities(check["value"]):
            return None, f"{shown}, which is not what was reported"
        case "WasSeen":
            return True, failure["actual"]
    return None, shown


def _texels(check: Json, images: Sequence[JsonData]) -> tuple[bool, str]:
    layout = struct.Struct(f"<{len(check['lows'])}{SCALAR_CODES[check['scalar']]}")
    data = b"".join(bytes_of(decoded_data(each)) for each in images[check["image"] :][:1])
    if (first := check.get("first")) is not None:
        data = data[first * 4 * struct.calcsize(SCALAR_CODES[check["scalar"]]) :][: layout.size]
    if len(data) != layout.size:
        return True, "an image of another size"
    found = layout.unpack(data)
    ranges = enumerate(zip(found, check["lows"], check["highs"], strict=True))
    if not (wrong := sorted({at // 4 for at, each in ranges if not _is_between(*each)})):
        return False, "every texel is as expected"
    texel = ", ".join(
        f"{each:.4g}" if check["scalar"] == "float" else str(each) for each in found[4 * wrong[0] :][:4]
    )
    return True, f"[{texel}] ({len(wrong)} of {len(found) // 4} differ)"


def _is_between(value: object, least: float | None, most: float | None) -> bool:
    return (
        isinstance(value, int | float)
        and (least is None or value >= least)
        and (most is None or value <= most)
    )


def _without_identities(value: object) -> object:
    """Each process numbers its resources afresh."""
    return json.loads(json.dumps(value), object_hook=lambda members: members | {"into": None})
