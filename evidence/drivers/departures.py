"""Where a driver is known to differ from the model. README.md explains each.

Each function gives exactly what the driver does instead, or None for a call that it says nothing about.
"""

from evidence.drivers.outcome import ACCEPTED, REFUSED, Outcome, Record, modelled
from refmodel.calls.webgpu_copies import Layout, extent_of, layout_of
from refmodel.core.arguments import Memory
from refmodel.core.overloads import bind


def compressed_offsets_in_bytes(step: Record) -> Outcome | None:
    source = bind(step).objects.get("source")
    if step["call"].startswith("compressed") and isinstance(source, Memory):
        return modelled(_with_source(step, {"$": "Uint8Array", "length": source.length * source.unit}))
    return None


def compressed_pixel_buffer_needs_no_texture(step: Record) -> Outcome | None:
    from_pixel_buffer = isinstance(bind(step).objects.get("source"), int)
    if step["call"] == "compressedTexImage2D" and from_pixel_buffer and step.get("unbound"):
        return ACCEPTED
    return None


def video_frame_at_its_visible_size(step: Record) -> Outcome | None:
    frame = step["args"][-1]
    if isinstance(frame, dict) and frame["$"] == "VideoFrame":
        # These frames are not cropped, so all that is coded is visible.
        visible = {"displayWidth": frame["codedWidth"], "displayHeight": frame["codedHeight"]}
        return modelled(_with_source(step, frame | visible))
    return None


def empty_write_is_refused(step: Record) -> Outcome | None:
    call = bind(step)
    if call.name != "writeBuffer":
        return None
    is_empty = call.numbers.get("length") == 0 or call.numbers.get("offset", 0) == call.memory.length
    return REFUSED if is_empty else None


def bytes_per_row_is_required(step: Record) -> Outcome | None:
    return REFUSED if step["call"] == "writeTexture" and _layout(step).bytes_per_row is None else None


def zero_stride_aborts(step: Record) -> Outcome | None:
    """The harness turns these into refusals. A test of its own lets them through."""
    if step["call"] != "writeTexture":
        return None
    return REFUSED if 0 in (_layout(step).bytes_per_row, _rows_per_image_in_wgpu(step)) else None


def rows_per_image_defaults_to_the_height(step: Record) -> Outcome | None:
    if step["call"] != "writeTexture":
        return None
    destination, source, layout, size = step["args"]
    layout = layout | {"rowsPerImage": _rows_per_image_in_wgpu(step)}
    return modelled(step | {"args": [destination, source, layout, size]})


DEPARTURES = {
    "chromium-webgl": (
        compressed_offsets_in_bytes,
        compressed_pixel_buffer_needs_no_texture,
        video_frame_at_its_visible_size,
    ),
    "lavapipe": (
        empty_write_is_refused,
        bytes_per_row_is_required,
        zero_stride_aborts,
        rows_per_image_defaults_to_the_height,
    ),
}


def _rows_per_image_in_wgpu(step: Record) -> int:
    given, extent = _layout(step).rows_per_image, extent_of(bind(step))
    assert extent, f"no case has a malformed size: {step}"
    return extent.height if given is None else given


def _layout(step: Record) -> Layout:
    layout = layout_of(bind(step))
    assert layout, f"no case has a malformed layout: {step}"
    return layout


def _with_source(step: Record, source: Record) -> Record:
    args = list(step["args"])
    args[bind(step).parameters.index("source")] = source
    return step | {"args": args}
