"""What moderngl's draws read and write.

A pass is a run of clears and draws on a framebuffer, up to the next `use`.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import moderngl

from conformance.audit.python.moderngl_uploads import TEXTURES, UploadWatcher, resource_of
from conformance.audit.python.patches import Patches, frozen
from conformance.audit.python.resources import Records, Resource

GL_BLEND, GL_INT, GL_BOOL = 0x0BE2, 0x1404, 0x8B56
GL_IMAGE_TYPES = range(0x904C, 0x906D)
READ_ONLY_BLOCK = re.compile(r"\breadonly\s+(?:\w+\s+)*?buffer\s+(\w+)")


@dataclass
class Pass:
    framebuffer: Any
    targets: list[Resource]
    before: list[tuple[int, object]]
    hash: int = 0
    draws: int = 0
    cleared: bool = False
    pure: bool = True
    """Whether running it again would leave the same result and have no other effect."""


@dataclass
class ContextState:
    """What a recording has seen bound and enabled. A context made before it began may hold more."""

    seen_from_start: bool = False
    flags: int = 0
    queries: int = 0
    bindings: dict[tuple[str, int], tuple[Any, object]] = field(default_factory=dict)
    """By kind and slot: the object, and how it is bound."""
    scopes: list[tuple[Any, int]] = field(default_factory=list)
    current: Pass | None = None


class DrawWatcher:
    def __init__(self, patches: Patches) -> None:
        self.ledger = patches.ledger
        self.resource = partial(resource_of, self.ledger)
        self.states: Records[ContextState] = Records()
        self.settings: Records[dict[object, object]] = Records()
        self.read_only_blocks: Records[set[str]] = Records()
        self.scope_flags: Records[int | None] = Records()
        for records in (self.states, self.settings, self.read_only_blocks, self.scope_flags):
            patches.callback(records.clear)
        UploadWatcher(patches, self._end_passes_on)
        self._watch_state(patches)
        self._watch_output(patches)

    def end_passes(self) -> None:
        for state in list(self.states.by_id.values()):
            self._end_pass(state)

    def _watch_state(self, patches: Patches) -> None:
        after, context = patches.after, moderngl.Context
        for name in ("create_context", "create_standalone_context"):
            after(moderngl, name, self._new_context)
        for owner in (context, moderngl.Framebuffer, moderngl.VertexArray, moderngl.Sampler, *TEXTURES):
            for name, member in list(vars(owner).items()):
                if isinstance(member, property) and member.fset and name != "label":
                    after(owner, name, partial(self._set, name))
        for name in ("enable_only", "enable", "disable", "enable_direct", "disable_direct"):
            after(context, name, partial(self._enable, name))
        for texture in TEXTURES:
            after(texture, "use", lambda _, it, location=0: self._bind("texture", location, it))
            after(
                texture,
                "bind_to_image",
                lambda _, it, unit, read=True, write=True, level=0, format=0: self._bind(
                    "image", unit, it, write
                ),
            )
        for kind, name in (("uniform", "bind_to_uniform_block"), ("storage", "bind_to_storage_buffer")):
            after(moderngl.Buffer, name, partial(self._bind_buffer, kind))
        after(moderngl.Sampler, "use", self._use_sampler)
        after(
            moderngl.Sampler,
            "clear",
            lambda _, it, location=0: self._state(it.ctx).bindings.pop(("sampler", location), None),
        )
        after(
            moderngl.VertexArray, "bind", lambda _, it, *args, **kwargs: self._set("rebound", None, it, True)
        )
        after(
            moderngl.Uniform,
            "write",
            lambda _, it, data: self.ledger.note("uniform_bytes", memoryview(data).nbytes),
        )
        for name in ("program", "compute_shader"):
            after(context, name, self._new_program)
        after(context, "scope", self._new_scope)
        after(moderngl.Scope, "__enter__", self._enter_scope)
        after(moderngl.Scope, "__exit__", self._leave_scope)
        after(moderngl.Query, "__enter__", partial(self._query, 1))
        after(moderngl.Query, "__exit__", partial(self._query, -1))

    def _watch_output(self, patches: Patches) -> None:
        after, context, framebuffer = patches.after, moderngl.Context, moderngl.Framebuffer
        after(framebuffer, "use", lambda _, it: self._end_pass(self._state(it.ctx)))
        after(framebuffer, "clear", lambda _, it, *args, **kwargs: self._clear(it.ctx, it, args, kwargs))
        after(context, "clear", lambda _, it, *args, **kwargs: self._clear(it, it.fbo, args, kwargs))
        after(context, "copy_framebuffer", self._copy_framebuffer)
        # A vertex array with a scope of its own has left it again by the time that its call returns.
        for name in ("render", "render_indirect", "transform"):
            after(moderngl.VertexArray, name, partial(self._draw, name))
        for name in ("run", "run_indirect"):
            after(moderngl.ComputeShader, name, self._dispatch)
        for owner, name in (
            (context, "finish"),
            *((it, "read") for it in (framebuffer, moderngl.Buffer, *TEXTURES)),
        ):
            after(owner, name, self._wait)

    def _state(self, context: Any) -> ContextState:
        self.ledger.apis.add("moderngl")
        return self.states.get(context) or self.states.put(context, ContextState())

    def _new_context(self, context: Any, *_: Any, **kwargs: Any) -> None:
        self._state(context).seen_from_start = True

    def _new_program(self, program: Any, _: Any, *args: Any, **kwargs: Any) -> None:
        source = "\n".join(text for text in (*args, *kwargs.values()) if isinstance(text, str))
        self.read_only_blocks.put(program, set(READ_ONLY_BLOCK.findall(source)))

    def _set(self, name: object, _: None, owner: Any, value: Any) -> None:
        settings = self.settings.get(owner) or self.settings.put(owner, {})
        settings[name] = frozen(value)

    def _settings_of(self, owner: Any) -> frozenset[object]:
        return frozenset((self.settings.get(owner) or {}).items())

    def _enable(self, name: str, _: None, context: Any, *args: int, **kwargs: int) -> None:
        state, (flags,) = self._state(context), (*args, *kwargs.values())
        if name.endswith("direct"):
            self._set(flags, None, context, name)
            flags = moderngl.BLEND if flags == GL_BLEND else 0
        state.flags = (
            flags
            if name == "enable_only"
            else state.flags & ~flags
            if "disable" in name
            else state.flags | flags
        )

    def _bind(self, kind: str, slot: int, handle: Any, how: object = None) -> None:
        self._state(handle.ctx).bindings[kind, slot] = handle, how

    def _bind_buffer(
        self, kind: str, _: None, buffer: Any, binding: int = 0, offset: int = 0, size: int = -1
    ) -> None:
        self._bind(kind, binding, buffer, (offset, size))

    def _use_sampler(self, _: None, sampler: Any, location: int = 0) -> None:
        self._bind("sampler", location, sampler)

    def _new_scope(
        self,
        scope: Any,
        _: Any,
        framebuffer: Any = None,
        enable_only: int | None = None,
        *__: Any,
        **how: Any,
    ) -> None:
        self.scope_flags.put(scope, enable_only if how.get("enable") is None else how["enable"])

    def _enter_scope(self, _: Any, scope: Any) -> None:
        state = self._state(scope.ctx)
        state.scopes.append((scope._framebuffer, state.flags))
        flags = self.scope_flags.by_id.get(id(scope), moderngl.BLEND)
        state.flags = state.flags if flags is None else flags
        for kind, bound in (
            ("texture", scope._textures),
            ("uniform", scope._uniform_buffers),
            ("storage", scope._storage_buffers),
        ):
            for handle, slot in bound:
                self._bind(kind, slot, handle)

    def _leave_scope(self, _: None, scope: Any, *__: Any) -> None:
        state = self._state(scope.ctx)
        state.flags = state.scopes.pop()[1]

    def _query(self, step: int, _: Any, query: Any, *__: Any) -> None:
        self._state(query.ctx).queries += step

    def _wait(self, *_: Any, **__: Any) -> None:
        self.ledger.waits += 1

    def _attachments(self, framebuffer: Any) -> list[Resource]:
        attached = (
            [*(framebuffer.color_attachments or ()), framebuffer.depth_attachment] if framebuffer else []
        )
        return [self.resource(each) for each in attached if each is not None]

    def _copy_framebuffer(self, _: None, context: Any, dst: Any, src: Any) -> None:
        self._end_pass(self._state(context))
        for resource in (
            self._attachments(dst) if isinstance(dst, moderngl.Framebuffer) else [self.resource(dst)]
        ):
            resource.forget()

    def _output(self, state: ContextState, framebuffer: Any, command: object) -> Pass:
        if state.current is None or state.current.framebuffer is not framebuffer:
            self._end_pass(state)
            targets = self._attachments(framebuffer)
            state.current = Pass(framebuffer, targets, [(each.version, each.rendered_by) for each in targets])
            self.ledger.note("passes")
            if targets:
                self.ledger.note_stack(targets[0])
        for target in state.current.targets:
            target.forget(0)
        state.current.hash = hash((state.current.hash, command, self._settings_of(framebuffer)))
        return state.current

    def _end_pass(self, state: ContextState) -> None:
        if done := state.current:
            self.ledger.judge_pass(done.targets, done.before, done.hash if done.pure and done.draws else None)
        state.current = None

    def _end_passes_on(self, resource: Resource) -> None:
        if any(state.current and resource in state.current.targets for state in self.states.by_id.values()):
            self.end_passes()

    def _clear(self, context: Any, framebuffer: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        state = self._state(context)
        if state.scopes and framebuffer is context.fbo:
            framebuffer = state.scopes[-1][0]
        whole = len(args) < 6 and kwargs.get("viewport") is None
        if whole and state.current and state.current.draws:
            self._end_pass(state)
        self._output(state, framebuffer, frozen((args, kwargs))).cleared |= whole

    def _dispatch(self, _: None, shader: Any, *__: Any, **___: Any) -> None:
        self.ledger.note("dispatches")
        self._run_shaders(self._state(shader.ctx), shader)

    def _draw(self, name: str, _: None, array: Any, *args: Any, **kwargs: Any) -> None:
        context, state = array.ctx, self._state(array.ctx)
        self.ledger.note("draws")
        if array.scope:
            self._enter_scope(None, array.scope)
        inputs = self._run_shaders(state, array.program)
        if name == "transform":
            outputs = args[0] if args else kwargs["buffer"]
            for buffer in outputs if isinstance(outputs, list | tuple) else [outputs]:
                self.resource(buffer).forget()
        if not array.program.is_transform:
            buffers = [*(buffer for buffer, *_ in array._content), array.index_buffer]
            versions = tuple(self.resource(buffer).version for buffer in buffers if buffer)
            command = (
                array.glo,
                frozen((args, kwargs)),
                inputs,
                versions,
                state.flags,
                *map(self._settings_of, (context, array)),
            )
            current = self._output(state, state.scopes[-1][0] if state.scopes else context.fbo, command)
            current.draws += 1
            blends = state.flags & moderngl.BLEND or not state.seen_from_start
            unfollowed = name != "render" or state.queries or ("rebound", "True") in self._settings_of(array)
            current.pure &= not (inputs is None or unfollowed or (blends and not current.cleared))
        if array.scope:
            self._leave_scope(None, array.scope)

    def _run_shaders(self, state: ContextState, program: Any) -> object:
        """Forgets what the program may write. Returns what it reads, or None if a rerun could differ."""
        reads: dict[str, list[Any]] = defaultdict(list)
        settled = True
        for name in program:
            member: Any = program[name]
            if isinstance(member, moderngl.StorageBlock | moderngl.UniformBlock):
                kind, slots = (
                    "storage" if isinstance(member, moderngl.StorageBlock) else "uniform",
                    [member.binding],
                )
            elif hasattr(member, "gl_type") and hasattr(member, "read"):
                reads[name].append(data := member.read())
                if member.fmt != "1i" or member.gl_type in (GL_INT, GL_BOOL):
                    continue
                kind, slots = (
                    "image" if member.gl_type in GL_IMAGE_TYPES else "texture",
                    list(memoryview(data).cast("i")),
                )
            else:
                continue
            read_only = kind in ("texture", "uniform") or name in (self.read_only_blocks.get(program) or ())
            for slot in slots:
                handle, how = state.bindings.get((kind, slot), (None, None))
                writes = not read_only and how is not False
                settled &= handle is not None and not writes
                if handle is None:
                    if writes:
                        self.ledger.forget_everything()
                    continue
                if writes:
                    self.resource(handle).forget()
                sampler = state.bindings.get(("sampler", slot), (None,))[0]
                reads[name] += self.resource(handle).version, how, *map(self._settings_of, (handle, sampler))
        return tuple((name, *values) for name, values in reads.items()) if settled else None
