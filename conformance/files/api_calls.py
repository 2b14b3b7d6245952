"""What the lines of a trace are: an adapter's methods, and the API calls that they led to."""

import re

ADAPTER_CALL = re.compile(r"adapter\..*:$")
# Most of a draw's calls set state that has nothing to do with data.
DATA_CALL = re.compile(
    r"(?i)(\S+\.)?(?!bind|active|set|frame|createView|createBindGroup)"
    r"\w*((?<!ver)tex|(?<!frame)buffer|mip|store|sampler|write|copy)\w*\("
)
UPLOAD_CALL = re.compile(
    r"(?i)(\S+\.)?\w*(tex(Sub)?Image|texStorage|buffer(Sub)?Data|write|copy|mipmap|create_?texture\(|texture\w*\(size)"
)
BUFFER_CALL = re.compile(r"(?i)(buffer(Sub)?Data|write_?Buffer|createBuffer|Buffer#\d+\.\w+)\(")
DRAW_CALL = re.compile(r"(?i)(\S+\.)?(gl)?(draw(?!Buffers)|render)\w*\(")


def weight(call: str) -> int:
    """How much it tells of where data went."""
    if ADAPTER_CALL.match(call):
        return 4
    if UPLOAD_CALL.match(call):
        return 3
    if DATA_CALL.match(call):
        return 2
    return 1 if DRAW_CALL.match(call) else 0


def most_telling(calls: list[str], most: int, guilty: str | None = None) -> list[str]:
    """In their order. Of those that tell alike, the last are kept."""
    ranked = sorted(range(len(calls)), key=lambda at: (calls[at] == guilty, weight(calls[at]), at))
    return [calls[at] for at in sorted(ranked[-most:])]
