"""The texels of a failure as magnified pictures."""

from base64 import b64encode
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 144
SAME, DIFFERENT = (32, 36, 42, 255), (255, 148, 82, 255)


class Picture(NamedTuple):
    caption: str
    description: str
    address: str


def pictures(images: dict[str, Any]) -> list[Picture]:
    expected, actual = (
        np.frombuffer(bytes.fromhex(images[key]), np.uint8).reshape(-1, images["width"], 4)
        for key in ("expected", "actual")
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
    scale = max(SIDE // max(texels.shape[:2]), 1)
    file = BytesIO()
    Image.fromarray(texels.repeat(scale, axis=0).repeat(scale, axis=1)).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
