import signal
from dataclasses import replace

import pytest

from evidence.drivers.agreement import compare
from evidence.drivers.departures import DEPARTURES
from evidence.drivers.drivers import DRIVERS
from refmodel.core.formats import GPU_FORMATS, Block
from refmodel.core.pixel_formats import TYPES

# Written out, so that an entry lost from one of the model's tables fails too.
COVERAGE = {
    "llvmpipe": {"entry points": 10, "pairs": 55, "compressed formats": 54, "families": 5},
    "chromium-webgl": {
        "entry points": 10,
        "pairs": 55,
        "compressed formats": 55,
        "families": 6,
        "image sources": 7,
    },
    "lavapipe": {"entry points": 2, "plain formats": 45, "compressed formats": 14, "families": 3},
    "chromium-webgpu": {
        "entry points": 3,
        "plain formats": 41,
        "compressed formats": 52,
        "families": 5,
        "image sources": 7,
    },
}


@pytest.mark.parametrize("name", DRIVERS)
def test_the_driver_does_what_the_model_says_in_all_that_it_offers(name):
    agreement = compare(DRIVERS[name])

    assert not agreement.disagreements, "\n".join(agreement.disagreements[:10])
    assert {kind: len(names) for kind, names in agreement.covered.items()} == COVERAGE[name]
    assert agreement.covered["families"] == set(agreement.offered_families)
    assert agreement.refused > agreement.calls / 5
    assert set(agreement.departures) == {each.__name__ for each in DEPARTURES.get(name, ())}


@pytest.mark.parametrize(
    ("layout", "size"),
    [({"bytesPerRow": 0}, [0, 1]), ({"bytesPerRow": 4, "rowsPerImage": 0}, [1, 0])],
    ids=["bytes_per_row", "rows_per_image"],
)
def test_wgpu_still_aborts_on_a_stride_of_zero(layout, size):
    destination = {"texture": {"$": "GPUTexture", "format": "rgba8unorm"}}
    args = [destination, {"$": "Uint8Array", "length": 4}, layout, size]

    with pytest.raises(ChildProcessError, match=f"status {-signal.SIGABRT}:"):
        DRIVERS["lavapipe"].run([{"call": "writeTexture", "args": args, "mayAbort": True}])


def test_a_wrong_pixel_size_in_the_model_is_found(monkeypatch):
    # Only a pixel buffer can hold this type, so no refusal gives the mistake away: the read-back must.
    name = "FLOAT_32_UNSIGNED_INT_24_8_REV"
    monkeypatch.setitem(TYPES, name, TYPES[name]._replace(size=5))

    disagreements = compare(replace(DRIVERS["llvmpipe"], families=())).disagreements

    assert disagreements
    assert all(name in each and "'changed'" in each for each in disagreements)


def test_a_wrong_texel_size_in_the_model_is_found(monkeypatch):
    monkeypatch.setitem(GPU_FORMATS, "rgb9e5ufloat", Block(1, 1, 8))

    disagreements = compare(replace(DRIVERS["lavapipe"], families=())).disagreements

    assert disagreements
    assert all("rgb9e5ufloat" in each for each in disagreements)
