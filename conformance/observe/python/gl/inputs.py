"""What raw GL draws read."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from conformance.observe.python.events import Firsts
from conformance.observe.python.gl import bindings as gl_bindings
from conformance.observe.python.gl.bindings import SAMPLED_TARGETS, UNIFORM_BUFFER, UNIFORM_BUFFER_BINDING
from conformance.observe.python.gl.contexts import Context
from conformance.observe.python.gl.queries import indexed_integer
from conformance.observe.python.gl.raw_calls import RawCalls
from conformance.observe.python.resources import Resource, State


class Places(NamedTuple):
    """Which argument of a draw is which."""

    signature: str
    indices: int | None = None
    instances: int | None = None
    first_vertex: int | None = None
    first_instance: int | None = None

    def firsts(self, args: Sequence[int]) -> Firsts:
        vertex, instance = (args[at] if at else 0 for at in (self.first_vertex, self.first_instance))
        return Firsts(vertex, instance, args[self.indices] if self.indices else None)


DRAWS = {
    "glDrawArrays": Places("iii", first_vertex=1),
    "glDrawArraysInstanced": Places("iiii", instances=3, first_vertex=1),
    "glDrawArraysInstancedBaseInstance": Places("iiiii", instances=3, first_vertex=1, first_instance=4),
    "glDrawElements": Places("iiip", 3),
    "glDrawElementsBaseVertex": Places("iiipi", 3, first_vertex=4),
    "glDrawElementsInstanced": Places("iiipi", 3, 4),
    "glDrawElementsInstancedBaseVertex": Places("iiipii", 3, 4, first_vertex=5),
    "glDrawElementsInstancedBaseInstance": Places("iiipii", 3, 4, first_instance=5),
    "glDrawElementsInstancedBaseVertexBaseInstance": Places("iiipiii", 3, 4, 5, 6),
    "glDrawRangeElements": Places("iiiiip", 5),
    "glDrawRangeElementsBaseVertex": Places("iiiiipi", 5, first_vertex=6),
}
# These take their numbers from arrays or from a buffer.
BATCHED_DRAWS = {
    "glMultiDrawArrays": "ippi",
    "glMultiDrawElements": "ipipi",
    "glMultiDrawElementsBaseVertex": "ipipip",
    "glDrawArraysIndirect": "ip",
    "glDrawElementsIndirect": "iip",
    "glMultiDrawArraysIndirect": "ipii",
    "glMultiDrawElementsIndirect": "iipii",
}


class GlInputs:
    def __init__(self, calls: RawCalls) -> None:
        self._calls = calls
        calls.after("glBindTexture", "ii", self._bind_texture)
        calls.after("glBindBufferBase", "iii", partial(self._bind, "buffer"))
        calls.after("glBindBufferRange", "iiipp", partial(self._bind, "buffer"))

    def is_bound(self, sampler_type: int | None, slot: int) -> bool:
        """Whether the slot has a texture for that type of sampler or, with no type, a uniform buffer."""
        if sampler_type is None:
            return bool(indexed_integer(UNIFORM_BUFFER_BINDING, slot))
        target = SAMPLED_TARGETS.get(sampler_type, gl_bindings.TEXTURE_2D)
        return bool(gl_bindings.texture_slot(target, slot).texture)

    def of_a_raw_draw(self, context: Context, firsts: Firsts) -> list[Resource]:
        named = (
            self._calls.named(context, "buffer", each.handle) for each in gl_bindings.bound_buffers(firsts)
        )
        return [*filter(None, named), *self._in_slots(context)]

    def freed_inputs(self) -> list[Resource]:
        """What raw calls had bound for the draw that another library has just made, if it is freed."""
        context = self._calls.contexts.current()
        if not context or all(each.state is State.LIVE for each in context.slots.values()):
            return []
        return [each for each in self._in_slots(context) if each.state is not State.LIVE]

    def _bind_texture(self, context: Context, target: int, name: int) -> None:
        self._bind("texture", context, target, gl_bindings.active_unit(), name)

    def _bind(self, kind: str, context: Context, target: int, slot: int, name: int, *_: int) -> None:
        if resource := self._calls.named(context, kind, name):
            context.slots[target, slot] = resource
        else:
            context.slots.pop((target, slot), None)

    def _in_slots(self, context: Context) -> Iterator[Resource]:
        """A slot that the driver calls empty may have been emptied by a deletion."""
        for target, unit, name, _ in gl_bindings.sampled_slots():
            if (
                found := self._calls.named(context, "texture", name)
                if name
                else context.slots.get((target, unit))
            ):
                yield found
        for slot in gl_bindings.uniform_slots():
            if not self.is_bound(None, slot) and (found := context.slots.get((UNIFORM_BUFFER, slot))):
                yield found
