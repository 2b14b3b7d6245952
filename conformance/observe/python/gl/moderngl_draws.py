"""What moderngl's draws read and write. A pass is a run of clears and draws, up to the next `use`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import moderngl

from conformance.observe.python.events import DrawCall, Firsts
from conformance.observe.python.gl import bindings as gl_bindings
from conformance.observe.python.gl.inputs import GlInputs
from conformance.observe.python.gl.moderngl_uploads import API, TEXTURES, GlUploads
from conformance.observe.python.gl.passes import GlPass
from conformance.observe.python.gl.targets import READ_ONLY_BLOCK, GlTargets
from conformance.observe.python.resources import Device, Records, Resource, State
from conformance.observe.python.watcher import Watcher, frozen

GL_BLEND, GL_INT, GL_BOOL = 0x0BE2, 0x1404, 0x8B56

Settings = dict[object, object]
"""What has been set on one of moderngl's objects. It also stands for the object, which must not be kept."""


class Binding(NamedTuple):
    resource: Resource
    settings: Settings
    how: object


@dataclass
class ContextState:
    """What was seen bound and enabled. A context older than the watcher may hold more."""

    device: Device
    seen_from_start: bool = False
    flags: int = 0
    queries: int = 0
    bindings: dict[tuple[str, int], Binding] = field(default_factory=dict)
    samplers: dict[int, Settings] = field(default_factory=dict)
    scopes: list[tuple[Any, int]] = field(default_factory=list)
    """For each scope that is entered, the framebuffer and the flags from before it."""
    framebuffer: Any = None
    """The bound one, if a scope has made it differ from the context's `fbo`."""


class GlDraws:
    def __init__(self, watcher: Watcher, inputs: GlInputs, targets: GlTargets) -> None:
        self.watcher, self.listener = watcher, watcher.listener
        self.states: Records[ContextState] = watcher.records()
        self.settings: Records[Settings] = watcher.records()
        self.read_only_blocks: Records[set[str]] = watcher.records()
        self.scope_flags: Records[int | None] = watcher.records()
        self.inputs, self.targets, self.passes = inputs, targets, targets.passes
        self.resource = GlUploads(watcher, self.passes.end_on).resource
        self._watch_state()
        self._watch_output()

    def _watch_state(self) -> None:
        after, context = self.watcher.after, moderngl.Context
        after(moderngl, "create_context create_standalone_context", self._new_context)
        for owner in (context, moderngl.Framebuffer, moderngl.VertexArray, moderngl.Sampler, *TEXTURES):
            for name, member in list(vars(owner).items()):
                if isinstance(member, property) and member.fset and name != "label":
                    after(owner, name, partial(self._set, name))
        for name in ("enable_only", "enable", "disable", "enable_direct", "disable_direct"):
            after(context, name, partial(self._enable, name))
        for texture in TEXTURES:
            after(texture, "use", lambda _, it, location=0: self._bind("texture", location, it))
            after(texture, "bind_to_image", self._bind_image)
        after(moderngl.Buffer, "bind_to_uniform_block", partial(self._bind_buffer, "uniform"))
        after(moderngl.Buffer, "bind_to_storage_buffer", partial(self._bind_buffer, "storage"))
        after(moderngl.Sampler, "use", self._use_sampler)
        after(
            moderngl.Sampler, "clear", lambda _, it, location=0: self._state(it.ctx).samplers.pop(location, 0)
        )
        after(
            moderngl.VertexArray, "bind", lambda _, it, *args, **kwargs: self._set("rebound", None, it, True)
        )
        after(context, "program compute_shader", self._new_program)
        after(context, "scope", self._new_scope)
        after(moderngl.Scope, "__enter__", self._enter_scope)
        after(moderngl.Scope, "__exit__", self._leave_scope)
        after(moderngl.Query, "__enter__", partial(self._query, 1))
        after(moderngl.Query, "__exit__", partial(self._query, -1))

    def _watch_output(self) -> None:
        after, context, framebuffer = self.watcher.after, moderngl.Context, moderngl.Framebuffer
        after(framebuffer, "use", self._use_framebuffer)
        after(framebuffer, "clear", lambda _, it, *args, **kwargs: self._clear(it.ctx, it, args, kwargs))
        after(
            context,
            "clear",
            lambda _, it, *args, **kwargs: self._clear(it, self._bound_framebuffer(it), args, kwargs),
        )
        after(context, "framebuffer empty_framebuffer", self._new_framebuffer)
        after(context, "copy_framebuffer", self._copy_framebuffer)
        for name in ("render", "render_indirect", "transform"):
            after(moderngl.VertexArray, name, partial(self._draw, name))
        after(moderngl.ComputeShader, "run run_indirect", self._dispatch)
        for owner in (context, framebuffer, moderngl.Buffer, *TEXTURES):
            after(
                owner, "finish" if owner is context else "read", lambda *_, **__: self.listener.synchronised()
            )

    def _state(self, context: object) -> ContextState:
        return self.states.get(context) or self.states.put(
            context, ContextState(self.watcher.device(API, context))
        )

    def _new_context(self, context: object, *_: object, **__: object) -> None:
        self._state(context).seen_from_start = True

    def _new_program(self, program: Any, context: object, *args: object, **kwargs: object) -> None:
        source = "\n".join(text for text in (*args, *kwargs.values()) if isinstance(text, str))
        self.read_only_blocks.put(program, set(READ_ONLY_BLOCK.findall(source)))
        self.targets.linked(self._state(context).device, program.glo, source)

    def _settings(self, owner: object) -> Settings:
        return {} if owner is None else self.settings.get_or_put(owner, dict)

    def _set(self, name: object, _: None, owner: object, value: object) -> None:
        self._settings(owner)[name] = frozen(value)

    def _enable(self, name: str, _: None, context: object, *args: int, **kwargs: int) -> None:
        state, (flags,) = self._state(context), (*args, *kwargs.values())
        if name.endswith("direct"):
            self._set(flags, None, context, name)
            flags = moderngl.BLEND if flags == GL_BLEND else 0
        kept = 0 if name == "enable_only" else state.flags
        state.flags = kept & ~flags if "disable" in name else kept | flags

    def _bind(self, kind: str, slot: int, handle: Any, how: object = None) -> None:
        binding = Binding(self.resource(handle), self._settings(handle), how)
        self._state(handle.ctx).bindings[kind, slot] = binding

    def _bind_image(
        self, _: None, texture: object, unit: int, read: bool = True, write: bool = True, *__: int, **___: int
    ) -> None:
        self._bind("image", unit, texture, write)

    def _bind_buffer(
        self, kind: str, _: None, buffer: object, binding: int = 0, offset: int = 0, size: int = -1
    ) -> None:
        self._bind(kind, binding, buffer, (offset, size))

    def _use_sampler(self, _: None, sampler: moderngl.Sampler, location: int = 0) -> None:
        self._state(sampler.ctx).samplers[location] = self._settings(sampler)

    def _new_scope(self, scope: object, _: object, *args: Any, **how: Any) -> None:
        enable_only = args[1] if len(args) > 1 else how.get("enable_only")
        self.scope_flags.put(scope, enable_only if how.get("enable") is None else how["enable"])

    def _enter_scope(self, _: object, scope: Any) -> None:
        state = self._state(scope.ctx)
        state.scopes.append((self._bound_framebuffer(scope.ctx), state.flags))
        state.framebuffer = scope._framebuffer
        flags = self.scope_flags.by_id.get(id(scope), moderngl.BLEND)
        state.flags = state.flags if flags is None else flags
        bound = {
            "texture": scope._textures,
            "uniform": scope._uniform_buffers,
            "storage": scope._storage_buffers,
        }
        for kind, pairs in bound.items():
            for handle, slot in pairs:
                self._bind(kind, slot, handle)

    def _leave_scope(self, _: None, scope: Any, *__: object) -> None:
        state = self._state(scope.ctx)
        before, state.flags = state.scopes.pop()
        state.framebuffer = None if before is scope.ctx.fbo else before

    def _query(self, step: int, _: object, query: moderngl.Query, *__: object) -> None:
        self._state(query.ctx).queries += step

    def _attachments(self, framebuffer: Any) -> list[Resource]:
        attached = (
            [*(framebuffer.color_attachments or ()), framebuffer.depth_attachment] if framebuffer else []
        )
        return [self.resource(each) for each in attached if each is not None]

    def _copy_framebuffer(self, _: None, context: object, dst: object, src: object) -> None:
        device = self._state(context).device
        self.passes.end(device)
        if isinstance(dst, moderngl.Framebuffer):
            self.targets.overwrite_framebuffer(device, dst.glo)
        for resource in (
            self._attachments(dst) if isinstance(dst, moderngl.Framebuffer) else [self.resource(dst)]
        ):
            self.listener.overwritten(resource)

    def _output(
        self,
        state: ContextState,
        framebuffer: Any,
        command: object,
        inputs: Sequence[Resource] = (),
        *,
        is_bound: bool = False,
    ) -> GlPass:
        """`is_bound`: the output went to what GL has bound now, which a raw call may have changed."""
        settings, name = self._settings(framebuffer), framebuffer.glo if framebuffer else 0
        current = self.passes.on(state.device, name) or self.passes.begin(
            state.device, name, self._attachments(framebuffer)
        )
        self.listener.pass_read(current, inputs)
        for target in current.targets:
            self.listener.overwritten(target, 0)
        self.targets.overwrite_framebuffer(state.device, None if is_bound else name)
        raw_state = self.passes.raw_changes
        current.fingerprint = hash((current.fingerprint, command, frozenset(settings.items()), raw_state))
        return current

    def _bound_framebuffer(self, context: Any) -> Any:
        return self._state(context).framebuffer or context.fbo

    def _new_framebuffer(self, made: moderngl.Framebuffer, context: object, *_: object, **__: object) -> None:
        """Its name may have been another's."""
        if self.passes.on(device := self._state(context).device, made.glo):
            self.passes.end(device)
        self.targets.forget_attachments()

    def _use_framebuffer(self, _: None, framebuffer: Any) -> None:
        state = self._state(framebuffer.ctx)
        state.framebuffer = None
        self.passes.end(state.device)

    def _clear(
        self, context: Any, framebuffer: object, args: tuple[object, ...], kwargs: dict[str, Any]
    ) -> None:
        state = self._state(context)
        whole = len(args) < 6 and kwargs.get("viewport") is None
        if whole:
            self.passes.end_if_drawn(state.device)
        self._output(state, framebuffer, frozen((args, kwargs))).is_cleared |= whole

    def _dispatch(self, _: None, shader: moderngl.ComputeShader, *__: object, **___: object) -> None:
        self.listener.shaders_ran(0, 1)
        self._run_shaders(self._state(shader.ctx), shader, [])

    def _draw(self, name: str, _: None, array: Any, *args: Any, **kwargs: Any) -> None:
        context, state = array.ctx, self._state(array.ctx)
        self.listener.shaders_ran(1, 0)
        # A vertex array with a scope of its own has left it again by the time that its call returns.
        if array.scope:
            self._enter_scope(None, array.scope)
        buffers = [*(buffer for buffer, *_ in array._content), array.index_buffer]
        inputs = [self.resource(buffer) for buffer in buffers if buffer]
        uniforms = self._run_shaders(state, array.program, inputs)
        framebuffer = self._bound_framebuffer(context)
        if name == "transform":
            outputs = args[0] if args else kwargs["buffer"]
            for buffer in outputs if isinstance(outputs, list | tuple) else [outputs]:
                self.listener.overwritten(self.resource(buffer))
        if not array.program.is_transform:
            settings = [frozenset(self._settings(owner).items()) for owner in (context, array)]
            command = array.glo, frozen((args, kwargs)), uniforms, state.flags, *settings
            current = self._output(state, framebuffer, command, inputs, is_bound=not array.scope)
            current.has_drawn = True
            blends = state.flags & moderngl.BLEND or not state.seen_from_start
            unfollowed = name != "render" or state.queries or "rebound" in self._settings(array)
            current.is_repeatable &= not (
                uniforms is None or unfollowed or (blends and not current.is_cleared)
            )
            inputs += current.targets
        inputs += self.inputs.freed_inputs()
        instances = args[3] if len(args) > 3 else kwargs.get("instances", -1)
        instances = None if name != "render" else array.instances if instances < 0 else instances
        first = (args[2] if len(args) > 2 else kwargs.get("first", 0)) if name == "render" else 0
        firsts = Firsts(index_byte=first * array.index_element_size) if array.index_buffer else Firsts(first)
        size = framebuffer and framebuffer.size
        self.listener.draw_recorded(DrawCall(state.device, size, instances, inputs, firsts=firsts))
        if array.scope:
            self._leave_scope(None, array.scope)

    def _run_shaders(self, state: ContextState, program: Any, bound: list[Resource]) -> object:
        """Adds its resources to `bound`. Returns its other inputs, or None if a rerun could differ."""
        reads: list[object] = []
        settled = True
        self.targets.overwrite_storage(state.device, program.glo)
        for name in program:
            member = program[name]
            if isinstance(member, moderngl.StorageBlock | moderngl.UniformBlock):
                kind = "storage" if isinstance(member, moderngl.StorageBlock) else "uniform"
                slots = [member.binding]
            elif hasattr(member, "gl_type") and hasattr(member, "read"):
                reads += name, member.read()
                if member.fmt != "1i" or member.gl_type in (GL_INT, GL_BOOL):
                    continue
                kind = "image" if member.gl_type in gl_bindings.IMAGE_TYPES else "texture"
                # moderngl reads 0 for the types that it does not list, such as uimage2D.
                slots = gl_bindings.units(program.glo, name, member.array_length)
                reads += slots
            else:
                continue
            read_only = kind in ("texture", "uniform") or name in (self.read_only_blocks.get(program) or ())
            for slot in slots:
                binding = state.bindings.get((kind, slot))
                is_freed = binding and binding.resource.state is not State.LIVE
                sampler_type = getattr(member, "gl_type", None)
                if is_freed and read_only and self.inputs.is_bound(sampler_type, slot):
                    binding = None
                writes = not read_only and (binding is None or binding.how is not False)
                settled &= binding is not None and not writes
                if binding is None:
                    continue
                bound.append(binding.resource)
                sampler = state.samplers.get(slot, {})
                reads += name, binding.how, frozenset(binding.settings.items()), frozenset(sampler.items())
        return tuple(reads) if settled else None
