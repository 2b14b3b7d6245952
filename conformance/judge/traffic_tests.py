"""Tests that attribute a frame's uploads and draws to the scene's resources."""

from collections.abc import Callable
from typing import Any

from conformance.judge.value_tests import Context, Mismatch, Test

Record = dict[str, Any]

# Anything shorter could be a part of two buffers.
LEAST_IDENTIFIABLE_BYTES = 4


def _of_buffer(upload: Record, wanted: Record) -> int:
    if upload["to"] == "texture":
        return 0
    data, content = bytes.fromhex(upload["data"]), bytes.fromhex(wanted["content"])
    # Zeros and ones are in every matrix, and in any engine's own uniforms.
    is_telling = len(data.replace(b"\0\0\x80\x3f", b"").strip(b"\0")) >= LEAST_IDENTIFIABLE_BYTES - 1
    if len(data) >= LEAST_IDENTIFIABLE_BYTES and is_telling and data in content:
        return len(data)
    return len(content) * data.count(content)


def _of_uniform(upload: Record, wanted: Record) -> int:
    content = bytes.fromhex(wanted["content"])
    return 0 if upload["to"] == "texture" else len(content) * bytes.fromhex(upload["data"]).count(content)


def _of_texture(upload: Record, wanted: Record) -> int:
    return int(upload["bytes"]) if upload["to"] == "texture" and upload["size"] == wanted["size"] else 0


def _of_all(upload: Record, wanted: Record) -> int:
    if upload["to"] == "uniform":
        return 0
    return int(upload["bytes"]) if upload["to"] == "texture" else len(upload["data"]) // 2


def _into(draw: Record, wanted: Record) -> int:
    return int(draw["instances"]) if draw["size"] == wanted["size"] else 0


def _limited(share: Callable[[Record, Record], int], unit: str) -> Test:
    def test(records: list[Record], wanted: Record, context: Context) -> Mismatch | None:
        shares = [amount for record in records if (amount := share(record, wanted))]
        if sum(shares) <= wanted["atMost"]:
            return None
        expected = f"at most {wanted['atMost']} {unit} {wanted['resource']}"
        return Mismatch(expected, f"{sum(shares)} in {len(shares)} call{'s' * (len(shares) > 1)}")

    return test


TRAFFIC_TESTS = {
    "bytesOfBuffer": _limited(_of_buffer, "bytes of"),
    "bytesOfUniform": _limited(_of_uniform, "bytes of"),
    "bytesOfTexture": _limited(_of_texture, "bytes of"),
    "bytesOfAll": _limited(_of_all, "bytes of"),
    "instancesInto": _limited(_into, "instances drawn into"),
}
