"""The texels of a failure as magnified pictures."""

from base64 import b64encode
from io import BytesIO
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from conformance.files.report import Images

# In pixels. A picture is magnified to SIDE, or further until a texel can be seen, but not past MAX_SIDE.
SIDE, MAX_SIDE, LEAST_TEXEL = 144, 576, 4
# A frame's picture is one row, which is stretched to this.
LEAST_SIDE = 24
SAME, DIFFERENT = (32, 36, 42, 255), (255, 148, 82, 255)


class Picture(NamedTuple):
    caption: str
    description: str
    address: str


def pictures(images: Images) -> list[Picture]:
    expected, actual = (
        np.frombuffer(bytes.fromhex(texels), np.uint8).reshape(-1, images.width, 4)
        for texels in (images.expected, images.actual)
    )
    differs = (expected != actual).any(axis=2, keepdims=True)
    size = f"{expected.shape[1]}×{expected.shape[0]}"
    return [
        Picture("Expected", size, _magnified(expected)),
        Picture("Actual", size, _magnified(actual)),
        Picture(
            "Difference",
            f"{differs.sum()} of {differs.size}",
            _magnified(np.where(differs, DIFFERENT, SAME).astype(np.uint8)),
        ),
    ]


def _magnified(texels: NDArray[np.uint8]) -> str:
    """Only the foot of a texel has its alpha, which would otherwise wash out a difference in colour."""
    longest = max(texels.shape[:2])
    scale = max(SIDE // longest, min(LEAST_TEXEL, MAX_SIDE // longest), 1)
    down, across = (max(scale, LEAST_SIDE // side) for side in texels.shape[:2])
    pixels = texels.repeat(down, axis=0).repeat(across, axis=1)
    pixels[np.arange(len(pixels)) % down < down - down // 4, :, 3] = 255
    file = BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
