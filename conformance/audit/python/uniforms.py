"""What each program's large uniforms hold."""

from collections import defaultdict

from conformance.audit import rules
from conformance.audit.python.contents import Content
from conformance.observe.python.events import Uniform
from conformance.observe.python.resources import Device, Resource

NO_DEVICE = Device("")


class Uniforms:
    def __init__(self) -> None:
        self._held: defaultdict[object, dict[range, tuple[Content, bytes]]] = defaultdict(dict)

    def set(self, uniform: Uniform, data: memoryview) -> tuple[Content, bool] | None:
        """Of a large one, what stands for it in a finding, and whether it has changed."""
        held, locations, size = self._held[uniform.program], uniform.locations, len(data)
        content, before = held.get(locations, (None, None))
        for other in [each for each in held if each.start < locations.stop and locations.start < each.stop]:
            del held[other]
        if size < rules.UNIFORM_MIN_BYTES:
            return None
        if not content:
            resource = Resource(NO_DEVICE, ("uniform", locations.start), "buffer", (size, 1, 1), size=size)
            resource.role, resource.label = "uniform", uniform.name
            content = Content(resource)
        held[locations] = content, bytes(data)
        return content, held[locations][1] != before
