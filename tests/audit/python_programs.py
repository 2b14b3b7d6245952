"""The objects that small wgpu-py and moderngl programs share, and their recording."""

import numpy as np
import wgpu

from conformance.audit import mark_frame, recording

RESENT = (1, 64, 64, "FRAME-2 resent")
RESENT_TEXTURE = (1, 64, 64, "CACHE-2 resent")
NEEDED = (1, 64, 0)
RERENDERED = (0, 0, 0, "FRAME-5 rerendered")


def ramp(length, seed=0):
    return (np.arange(length) * 7 + seed).astype(np.uint8)


def marked(data, index, value):
    data[index] = value
    return data


A, B = ramp(64), ramp(64, 1)


class Wgpu:
    def __init__(self, device):
        self.device, self.queue = device, device.queue
        self.buffers = [device.create_buffer(size=4096, usage=0xCC, label=f"b{index}") for index in range(6)]
        self.buffer = self.buffers[0]
        self.texture, self.other = (
            device.create_texture(size=(32, 32, 1), format="rgba8unorm", usage=0x1F) for _ in "ab"
        )

    def write(self, data, offset=0):
        self.queue.write_buffer(self.buffer, offset, data)

    def send(self, data, size=(4, 4, 1), stride=16):
        self.queue.write_texture({"texture": self.texture}, data, {"bytes_per_row": stride}, size)

    def submit(self, record):
        encoder = self.device.create_command_encoder()
        record(encoder)
        self.queue.submit([encoder.finish()])

    def bind(self, encoder, pipeline):
        entries = [{"binding": 0, "resource": {"buffer": self.buffer}}]
        encoder.set_pipeline(pipeline)
        encoder.set_bind_group(
            0, self.device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
        )

    def compute(self, access, body):
        module = self.device.create_shader_module(
            code=f"""@group(0) @binding(0) var<storage, {access}> data: array<u32>;
            @compute @workgroup_size(1) fn main() {{ {body}; }}"""
        )
        pipeline = self.device.create_compute_pipeline(layout="auto", compute={"module": module})

        def record(encoder):
            compute_pass = encoder.begin_compute_pass()
            self.bind(compute_pass, pipeline)
            compute_pass.dispatch_workgroups(1)
            compute_pass.end()

        self.submit(record)

    def render(self, *before_each, load="clear", blend=None):
        module = self.device.create_shader_module(
            code="""@group(0) @binding(0) var<uniform> color: vec4f;
            @vertex fn v() -> @builtin(position) vec4f { return vec4f(0); }
            @fragment fn f() -> @location(0) vec4f { return color; }"""
        )
        fragment = {"module": module, "targets": [{"format": "rgba8unorm", "blend": blend}]}
        pipeline = self.device.create_render_pipeline(
            layout="auto", vertex={"module": module}, fragment=fragment
        )

        def record(encoder):
            target = wgpu.RenderPassColorAttachment(
                view=self.texture.create_view(), load_op=load, store_op="store"
            )
            render_pass = encoder.begin_render_pass(color_attachments=[target])
            self.bind(render_pass, pipeline)
            render_pass.draw(3)
            render_pass.end()

        for data in before_each:
            if data is not None:
                self.write(data)
            self.submit(record)


class Gl:
    def __init__(self, context):
        self.context = context
        self.buffer, self.other = context.buffer(reserve=64), context.buffer(reserve=64)
        self.texture = context.texture((4, 4), 4)
        self.volume = context.texture3d((4, 4, 3), 4)
        self.cube = context.texture_cube((4, 4), 4)
        self.framebuffer, self.screen = context.framebuffer(self.texture), context.simple_framebuffer((4, 4))
        vertex = "#version 330\nout float v; void main() { v = 1; gl_Position = vec4(0); }"
        fragment = "#version 330\nuniform float gain; out vec4 c; void main() { c = vec4(gain); }"
        self.program = context.program(vertex, fragment)
        self.triangle = context.vertex_array(self.program, [])
        self.feedback = context.vertex_array(context.program(vertex, varyings=["v"]), [])
        self.screen.use()

    def render(self, *gains):
        for gain in gains:
            self.program["gain"] = gain
            self.framebuffer.use()
            self.context.clear()
            self.triangle.render(vertices=3)

    def compute(self, declaration, body):
        self.buffer.bind_to_storage_buffer(1)
        self.texture.bind_to_image(1)
        source = f"#version 430\nlayout(local_size_x = 1) in; {declaration}; void main() {{ {body}; }}"
        self.context.compute_shader(source).run()

    def draw_in_scope(self):
        self.triangle.scope = self.context.scope(self.framebuffer)
        self.triangle.render(vertices=3)


def record(frame, objects, frames=6, **options):
    with recording(**options) as audit:
        for number in range(frames):
            frame(objects, number)
            mark_frame()
    return audit
