"""A GL context lives for one test only, so that none is current while wgpu's GL adapter works."""

import pytest
import wgpu

from backends.counters import read_counters
from backends.gl import WebGL2, create_context


@pytest.fixture
def ctx():
    context = create_context()
    with context:
        yield context
    context.release()


@pytest.fixture
def gl(ctx):
    return WebGL2(ctx)


@pytest.fixture(scope="session")
def device():
    adapter = wgpu.gpu.request_adapter_sync()
    return adapter.request_device_sync(required_features=["texture-compression-bc"])


@pytest.fixture
def added():
    """Gives (calls, buffer bytes, texture bytes) since it was last called."""
    names = ("gpu.uploadCalls", "gpu.uploadBytes.buffer", "gpu.uploadBytes.texture")
    last = read_counters()

    def difference():
        nonlocal last
        before, last = last, read_counters()
        return tuple(last[name] - before[name] for name in names)

    return difference
