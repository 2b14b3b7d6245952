"""Memory grows if it has not stopped growing by the end."""

import pytest

from conformance.audit.figures import empty_frame
from conformance.audit.rules import Settings
from conformance.audit.timeline import Timeline

COURSES = {
    "in each frame": (lambda n: 100 * n, 100),
    "now and then": (lambda n: 1000 * (n // 25), 34),
    "a byte at a time": (lambda n: n // 30, 1),
    "under a sawtooth": (lambda n: 10 * n + 500 * (n % 2), 15),
    "a cache that stops late": (lambda n: 100 * min(n, 110), 0),
    "a sawtooth": (lambda n: 100 * (n % 40), 0),
    "ever larger, but freed": (lambda n: 100 * n * (n % 2), 0),
    "one late load": (lambda n: 100 * max(n - 115, 0), 0),
}


@pytest.mark.parametrize("course", COURSES)
def test_the_rise_in_a_frame(course):
    amount, rise = COURSES[course]
    timeline = Timeline(Settings(warm_up=1))
    for number in range(122):
        timeline.add([empty_frame() | {"live_bytes": amount(number)}], [])
    assert timeline.growth() == {"live_bytes": rise, "live_objects": 0}
