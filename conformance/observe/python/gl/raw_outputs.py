"""What the GPU writes at raw GL's bidding: draws, dispatches, clears, copies and read-backs."""

from ctypes import string_at
from functools import partial

from conformance.observe.python.events import DrawCall, Firsts
from conformance.observe.python.gl import queries as gl_queries
from conformance.observe.python.gl import raw_state
from conformance.observe.python.gl.bindings import (
    CURRENT_PROGRAM,
    INDEX_BUFFER_BINDING,
    bound_buffers,
    shader_source,
)
from conformance.observe.python.gl.contexts import API, Context
from conformance.observe.python.gl.entry_points import ANY_INTEGERS
from conformance.observe.python.gl.inputs import BATCHED_DRAWS, DRAWS, GlInputs
from conformance.observe.python.gl.passes import GlPass
from conformance.observe.python.gl.queries import indexed_integer, integer
from conformance.observe.python.gl.raw_calls import BUFFER_BINDINGS, RawCalls
from conformance.observe.python.gl.raw_state import SCISSOR_TEST
from conformance.observe.python.gl.targets import DRAW_FRAMEBUFFER_BINDING, GlTargets
from conformance.observe.python.resources import byte_range

OTHER_DRAWS = """glEnd glDrawTransformFeedback glDrawTransformFeedbackInstanced glDrawTransformFeedbackStream
    glDrawTransformFeedbackStreamInstanced glMultiDrawArraysIndirectCount glMultiDrawElementsIndirectCount"""
ATTACHERS = """glFramebufferTexture glFramebufferTexture1D glFramebufferTexture2D glFramebufferTexture3D
    glFramebufferTextureLayer glFramebufferRenderbuffer glFramebufferTextureMultiviewOVR
    glFramebufferTexture2DMultisample glNamedFramebufferTexture glNamedFramebufferTexture2D
    glNamedFramebufferTextureLayer glNamedFramebufferRenderbuffer glDeleteFramebuffers"""
READ_BACKS = """glReadPixels glReadnPixels glGetTexImage glGetnTexImage glGetCompressedTexImage
    glGetTextureImage glGetTextureSubImage glGetCompressedTextureImage"""
QUERY_READS = "glGetQueryObjectiv glGetQueryObjectuiv glGetQueryObjecti64v glGetQueryObjectui64v"
READ_FRAMEBUFFER, PIXEL_PACK_BUFFER, QUERY_BUFFER, RENDERBUFFER = 0x8CA8, 0x88EB, 0x9192, 0x8D41
FEEDBACK_BINDING, FEEDBACK_START, FEEDBACK_SIZE, FEEDBACK_SLOTS = 0x8C8F, 0x8C84, 0x8C85, 0x8C8B
TEXTURE_BINDING_BUFFER, TIME_ELAPSED, COLOR_BIT, DEPTH_BIT = 0x8C2C, 0x88BF, 0x4000, 0x100
# For each buffer of glClearBuffer, its bit in glClear and the bytes of its value.
CLEARED_BUFFERS = {0x1800: (COLOR_BIT, 16), 0x1801: (DEPTH_BIT, 4), 0x1802: (0x400, 4)}
UNCOMPARED_STATE = """glBeginTransformFeedback glBeginConditionalRender glEndConditionalRender
    glEnablei glDisablei glBlendFunci glBlendFuncSeparatei glBlendEquationi glColorMaski glLogicOp
    glClipControl glUniformSubroutinesuiv glMatrixMode glLoadIdentity glLoadMatrixf glLoadMatrixd
    glPushMatrix glPopMatrix"""


class RawOutputs:
    def __init__(self, calls: RawCalls, inputs: GlInputs, targets: GlTargets) -> None:
        self._calls, self._inputs, self._listener = calls, inputs, calls.listener
        self._targets, self._passes = targets, targets.passes
        self._epoch = 0
        """Passes of different epochs may differ in state that is not compared."""
        self._watch_passes()
        self._watch_copies()

    def _watch_passes(self) -> None:
        after = self._calls.after
        signatures = {names: signature for names, (signature, *_) in DRAWS.items()} | BATCHED_DRAWS
        for names, signature in (*signatures.items(), (OTHER_DRAWS, ANY_INTEGERS)):
            for name in names.split():
                after(name, signature, partial(self._draw, name))
        after("glDispatchCompute glDispatchComputeIndirect", ANY_INTEGERS, self._dispatch)
        after("glClear", "i", self._clear)
        after("glClearBufferfv glClearBufferiv glClearBufferuiv", "iip", self._clear_buffer)
        after("glClearBufferfi", "iifi", lambda it, *value: self._clear(it, DEPTH_BIT, value))
        after("glBeginQuery glEndQuery", ANY_INTEGERS, self._query)
        after(UNCOMPARED_STATE, ANY_INTEGERS, self._end_epoch)
        after("glBindFramebuffer", "ii", self._bind_framebuffer)
        after(ATTACHERS, ANY_INTEGERS, self._attach)
        after("glLinkProgram", "i", self._link)
        after("glProgramBinary", "iipi", lambda it, name, *_: self._targets.linked(it.device, name, ""))
        after("glTexBuffer", "iii", self._alias)
        after("glTexBufferRange", "iiipp", self._alias)
        after("glEndTransformFeedback glPauseTransformFeedback", "", self._end_feedback)
        after("glFinish", "", lambda _: self._listener.synchronised())

    def _watch_copies(self) -> None:
        after, overwrite = self._calls.after, self._targets.overwrite
        after("glBlitFramebuffer", "i" * 10, self._blit)
        after("glInvalidateFramebuffer glInvalidateSubFramebuffer", ANY_INTEGERS, self._blit)
        after("glCopyBufferSubData", "iippp", lambda it, _, to, __, *span: self._write_buffer(it, to, *span))
        after("glClearBufferData", "iiiip", lambda it, target, *_: self._write_buffer(it, target))
        after(
            "glClearBufferSubData", "iippiip", lambda it, to, _, *rest: self._write_buffer(it, to, *rest[:2])
        )
        after("glInvalidateBufferData", "i", self._orphan)
        after(
            "glInvalidateBufferSubData",
            "ipp",
            lambda it, name, *span: overwrite(it.device, "buffer", name, 0, byte_range(*span)),
        )
        after(READ_BACKS, ANY_INTEGERS, self._read_back)
        after(QUERY_READS, "iip", self._read_query)
        after("glGenerateMipmap", "i", self._build_mipmaps)
        for sides in (1, 2, 3):
            after(f"glTexStorage{sides}D", "i" * (3 + sides), self._allocate)
            after(f"glCopyTexSubImage{sides}D", "i" * (6, 8, 9)[sides - 1], self._copy_texels)
        after("glCopyTexImage1D", "i" * 7, self._copy_texels)
        after("glCopyTexImage2D", "i" * 8, self._copy_texels)
        after("glCopyImageSubData glCopyImageSubDataNV", "i" * 15, self._copy_image)
        for name, signature in {
            "glClearTexImage": "iiiip",
            "glClearTexSubImage": "i" * 10 + "p",
            "glInvalidateTexImage": "ii",
            "glInvalidateTexSubImage": "i" * 8,
        }.items():
            after(
                name,
                signature,
                lambda it, texture, level, *_: overwrite(it.device, "texture", texture, level),
            )

    def _output(self, context: Context, command: object) -> GlPass:
        self._calls.watcher.apis.add(API)
        framebuffer = integer(DRAW_FRAMEBUFFER_BINDING)
        current = self._passes.on(context.device, framebuffer) or self._begin(context, framebuffer)
        self._targets.overwrite_framebuffer(context.device, framebuffer)
        current.is_repeatable &= current.is_compared
        if current.is_repeatable:
            current.fingerprint = hash((current.fingerprint, command, self._epoch, raw_state.raster_state()))
        return current

    def _begin(self, context: Context, framebuffer: int) -> GlPass:
        attached = list(raw_state.attached()) if framebuffer else []
        targets = dict.fromkeys(self._calls.in_use(context, *name) for name, _ in attached)
        begun = self._passes.begin(context.device, framebuffer, list(targets))
        begun.fingerprint = hash(str(attached))
        begun.is_compared = self._listener.may_repeat(begun)
        return begun

    def _compare_draw(self, context: Context, current: GlPass, firsts: Firsts) -> None:
        program = integer(CURRENT_PROGRAM)
        reads_its_target = (
            (integer(raw_state.BLEND) and not current.is_cleared)
            or (integer(raw_state.DEPTH_TEST) and not current.is_depth_cleared)
            or integer(raw_state.STENCIL_TEST)
        )
        if not program or reads_its_target or self._targets.uses_storage(context.device, program):
            current.is_repeatable = False
            return
        current.fingerprint = hash((current.fingerprint, *raw_state.program_state(), *bound_buffers(firsts)))
        self._listener.pass_read(current, self._inputs.of_a_raw_draw(context, firsts))

    def _draw(self, name: str, context: Context, *args: int) -> None:
        firsts, instances = Firsts(index_byte=0 if "Elements" in name else None), None
        if places := DRAWS.get(name):
            firsts, instances = places.firsts(args), args[places.instances] if places.instances else 1
        inputs = self._inputs.of_a_raw_draw(context, firsts) if self._listener.wants_inputs else []
        current = self._output(context, (name, args))
        current.has_drawn = True
        self._targets.overwrite_storage(context.device, integer(CURRENT_PROGRAM))
        # The numbers of any other draw are in memory that is not compared.
        current.is_repeatable &= name in DRAWS
        if current.is_repeatable:
            self._compare_draw(context, current, firsts)
        self._listener.shaders_ran(1, 0)
        self._listener.draw_recorded(DrawCall(context.device, None, instances, inputs, firsts=firsts))
        if name == "glEnd":
            self._listener.not_followed(name, "the vertices of immediate mode are not counted")
        elif "Elements" in name and not integer(INDEX_BUFFER_BINDING):
            self._listener.not_followed(name, "indices in client memory are not counted")

    def _dispatch(self, context: Context, *_: int) -> None:
        self._targets.overwrite_storage(context.device, integer(CURRENT_PROGRAM))
        self._listener.shaders_ran(0, 1)

    def _clear(self, context: Context, mask: int, value: object = None) -> None:
        is_whole = not integer(SCISSOR_TEST)
        if is_whole:
            self._passes.end_if_drawn(context.device)
        current = self._output(context, (mask, value))
        current.is_cleared |= is_whole and bool(mask & COLOR_BIT)
        current.is_depth_cleared |= is_whole and bool(mask & DEPTH_BIT)

    def _clear_buffer(self, context: Context, buffer: int, index: int, pointer: int) -> None:
        # The driver has read as much, unless it refused the call.
        mask, length = CLEARED_BUFFERS.get(buffer, (0, 0))
        self._clear(context, mask, (index, string_at(pointer, length) if pointer else None))

    def _end_epoch(self, *_: object) -> None:
        self._epoch += 1

    def _query(self, context: Context, target: int, *_: int) -> None:
        if target != TIME_ELAPSED:
            self._end_epoch()

    def _bind_framebuffer(self, context: Context, target: int, name: int) -> None:
        if target != READ_FRAMEBUFFER:
            self._passes.raw_changes += 1
            self._passes.end(context.device)

    def _attach(self, context: Context, *_: int) -> None:
        self._passes.end(context.device)
        self._passes.raw_changes += 1
        self._targets.forget_attachments()

    def _link(self, context: Context, program: int) -> None:
        """A shader may be deleted once it is linked, so its source is read now."""
        self._targets.linked(context.device, program, shader_source(program))
        self._end_epoch()

    def _alias(self, context: Context, target: int, format: int, name: int, *_: int) -> None:
        self._targets.texel_buffers[context.device, integer(TEXTURE_BINDING_BUFFER)] = name

    def _end_feedback(self, context: Context) -> None:
        for slot in range(integer(FEEDBACK_SLOTS)):
            name, start, size = (
                indexed_integer(each, slot) for each in (FEEDBACK_BINDING, FEEDBACK_START, FEEDBACK_SIZE)
            )
            self._targets.overwrite(context.device, "buffer", name, 0, byte_range(start, size or None))

    def _blit(self, context: Context, *_: int) -> None:
        self._passes.end(context.device)
        if self._targets.overwrite_framebuffer(context.device):
            for (kind, name), _image in raw_state.attached():
                if kind == "renderbuffer":
                    self._targets.overwrite(context.device, kind, name)

    def _write_buffer(self, context: Context, target: int, offset: int = 0, size: int | None = None) -> None:
        if target in BUFFER_BINDINGS:
            name = integer(BUFFER_BINDINGS[target])
            self._targets.overwrite(context.device, "buffer", name, 0, byte_range(offset, size))

    def _orphan(self, context: Context, name: int) -> None:
        if buffer := context.device.live.get(("buffer", name)):
            self._listener.storage_replaced(buffer, 0)

    def _read_back(self, context: Context, *_: int) -> None:
        self._listener.synchronised()
        self._write_buffer(context, PIXEL_PACK_BUFFER)

    def _read_query(self, context: Context, *_: int) -> None:
        if gl_queries.has_version((4, 4)):
            self._write_buffer(context, QUERY_BUFFER)

    def _build_mipmaps(self, context: Context, target: int) -> None:
        if texture := self._calls.measured_texture(context, target):
            self._passes.end_on(texture)
            self._listener.mipmaps_built(texture)

    def _allocate(self, context: Context, target: int, levels: int, *_: int) -> None:
        if texture := self._calls.measured_texture(context, target):
            for level in range(min(levels, max(texture.extent).bit_length())):
                self._listener.storage_replaced(texture, level)

    def _copy_texels(self, context: Context, target: int, level: int, *_: int) -> None:
        if texture := self._calls.measured_texture(context, target):
            self._passes.end_on(texture)
            self._listener.overwritten(texture, level)

    def _copy_image(self, context: Context, *args: int) -> None:
        name, target, level = args[6:9]
        if target != RENDERBUFFER:
            self._targets.overwrite(context.device, "texture", name, level)
