"""What wgpu-py's command buffers draw, read and write. It all takes effect when they are submitted."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from wgpu.backends import wgpu_native as native

from conformance.observe.python.events import DrawCall, Layout, Pass
from conformance.observe.python.resources import EVERYTHING, BlockBox, Hold, Records, Resource, byte_range
from conformance.observe.python.watcher import Watcher, frozen
from conformance.observe.python.webgpu.buffers import WgpuBoundBuffers
from conformance.observe.python.webgpu.uploads import API, WgpuUploads
from conformance.observe.python.webgpu.wgsl import read_only_bindings

Effect = Callable[[], object]


class Binding(NamedTuple):
    hold: Hold
    write: Effect
    key: object


class Pipeline(NamedTuple):
    """The defaults are the worst case, for one that is older than the watcher."""

    read_only: frozenset[tuple[int, ...]] = frozenset()
    accumulates: bool = True


@dataclass(eq=False)
class BindGroup:
    key: int
    bindings: dict[int, Binding]


@dataclass
class Commands:
    """Those of a pass or a render bundle."""

    targets: Sequence[Resource] = ()
    target_size: Sequence[int] | None = None
    fingerprint: int = 0
    draws: int = 0
    dispatches: int = 0
    accumulates: bool = False
    """Whether its result depends on what the target held: it blends, or uses the stencil."""
    inputs: dict[Resource, Hold] = field(default_factory=dict)
    writes: set[Effect] = field(default_factory=set)
    groups: dict[int, BindGroup | None] = field(default_factory=dict)
    buffers: dict[object, Resource] = field(default_factory=dict)
    """The vertex buffers by slot, and the others by the command that took them."""
    pipeline: Pipeline = field(default_factory=Pipeline)


class WgpuCommands:
    def __init__(self, watcher: Watcher, *, names_buffers: bool = False) -> None:
        self.watcher, self.listener, self.uploads = watcher, watcher.listener, WgpuUploads(watcher)
        self.bound_buffers = WgpuBoundBuffers(watcher) if names_buffers else None
        self.sources: Records[object] = watcher.records()
        self.pipelines: Records[Pipeline] = watcher.records()
        self.views: Records[Binding] = watcher.records()
        self.groups: Records[BindGroup] = watcher.records()
        self.commands: Records[Commands] = watcher.records()
        self.effects: Records[list[Effect]] = watcher.records()
        after, device, commands = watcher.after, native.GPUDevice, self.commands
        after(device, "create_shader_module", lambda made, _, code, **__: self.sources.put(made, code))
        after(device, "create_render_pipeline create_compute_pipeline", self._pipeline)
        after(device, "create_sampler", lambda made, _, **how: watcher.descriptors.put(made, how))
        after(device, "create_bind_group", self._bind_group)
        after(device, "create_render_bundle_encoder", lambda made, *_, **__: commands.put(made, Commands()))
        after(native.GPUTexture, "create_view", self._new_view)
        after(native.GPURenderBundleEncoder, "finish", self._finish_bundle)
        after(native.GPUQueue, "submit", self._submit)
        self._watch_encoder()
        for owner in (
            native.GPURenderPassEncoder,
            native.GPUComputePassEncoder,
            native.GPURenderBundleEncoder,
        ):
            for name in dir(owner):
                if re.match("set_|draw|_multi_draw|dispatch|execute", name):
                    after(owner, name, partial(self._command, name))

    def _watch_encoder(self) -> None:
        # An effect keeps the hold on its source, as the command buffer keeps the source.
        def between_buffers(
            _: None,
            source: object,
            source_offset: int,
            destination: object,
            destination_offset: int,
            size: int,
        ) -> Effect:
            hold, buffer = self.uploads.hold(source), self.uploads.hold(destination).resource
            start, offset, length = int(source_offset), int(destination_offset), int(size)
            return lambda: self.listener.buffer_copied(hold.resource, start, buffer, offset, length)

        def from_buffer(_: None, source: Any, destination: object, copy_size: object) -> Effect:
            hold, write = (
                self.uploads.hold(source["buffer"]),
                self.uploads.texture_write(destination, copy_size),
            )
            self.listener.texture_copy_recorded(write)
            stride = int(source.get("bytes_per_row") or 0)
            rows = int(source.get("rows_per_image") or write.box.height)
            layout = Layout(int(source.get("offset") or 0), stride, stride * rows)
            return lambda: self.listener.texture_copied(hold.resource, layout, write)

        def between_textures(_: None, source: object, destination: object, copy_size: object) -> Effect:
            write = self.uploads.texture_write(destination, copy_size)
            return partial(self.listener.overwritten, write.texture, write.level, write.box)

        def resolve(
            _: None, query_set: object, first_query: int, query_count: int, *args: Any, **kwargs: Any
        ) -> Effect:
            named = dict(zip(("destination", "destination_offset"), args, strict=False)) | kwargs
            return self._buffer_write(named["destination"], named["destination_offset"], query_count * 8)

        effects: dict[str, Callable[..., Effect]] = {
            "copy_buffer_to_buffer": between_buffers,
            "clear_buffer": lambda _, buffer, offset=0, size=None: self._buffer_write(
                buffer, offset or 0, size
            ),
            "copy_buffer_to_texture": from_buffer,
            "copy_texture_to_texture": between_textures,
            "copy_texture_to_buffer": lambda _, source, destination, copy_size: self._buffer_write(
                destination["buffer"], destination.get("offset", 0)
            ),
            "resolve_query_set": resolve,
            "begin_render_pass": self._render_pass,
            "begin_compute_pass": lambda made, **_: partial(self._run, self.commands.put(made, Commands())),
        }
        for name, effect_of in effects.items():
            self.watcher.after(native.GPUCommandEncoder, name, partial(self._encode, effect_of))
        self.watcher.after(native.GPUCommandEncoder, "finish", self._finish)

    def _buffer_write(self, buffer: object, offset: int, size: int | None = None) -> Effect:
        return partial(
            self.listener.overwritten, self.uploads.hold(buffer).resource, 0, byte_range(offset, size)
        )

    def _encode(
        self,
        effect_of: Callable[..., Effect],
        result: object,
        encoder: object,
        /,
        *args: object,
        **kwargs: object,
    ) -> None:
        effects = self.effects.get_or_put(encoder, list)
        # This stands if the arguments cannot be understood.
        effects.append(self.listener.lost_track)
        effects[-1] = effect_of(result, *args, **kwargs)

    def _finish(self, finished: object, encoder: object, **_: object) -> None:
        self.effects.put(finished, self.effects.get(encoder) or [])

    def _finish_bundle(self, bundle: object, encoder: object, **_: object) -> None:
        if commands := self.commands.get(encoder):
            self.commands.put(bundle, commands)

    def _submit(self, _: None, queue: object, command_buffers: Sequence[object]) -> None:
        self.watcher.apis.add(API)
        self.listener.synchronised()
        for index in range(len(command_buffers)):
            effects = self.effects.by_id[id(command_buffers[index])]
            for effect in effects:
                effect()
            effects.clear()

    def _pipeline(self, pipeline: object, _: object, **how: Any) -> None:
        stages = [how[stage] for stage in ("vertex", "fragment", "compute") if how.get(stage)]
        sources = [self.sources.get(module) for module in {stage["module"] for stage in stages}]
        is_wgsl = all(isinstance(source, str) and "void main" not in source for source in sources)
        targets = how["fragment"]["targets"] if how.get("fragment") else ()
        has_stencil = bool(how.get("depth_stencil")) and "stencil" in how["depth_stencil"]["format"]
        accumulates = has_stencil or any(target and target.get("blend") for target in targets)
        read_only = read_only_bindings("\n".join(map(str, sources)) if is_wgsl else "")
        self.pipelines.put(pipeline, Pipeline(read_only, accumulates))

    def _new_view(self, view: object, texture: object, **how: object) -> None:
        self.views.put(view, self._view(texture, self.watcher.descriptors.put(view, how)))

    def _view(self, texture: Any, how: dict[str, Any]) -> Binding:
        hold = self.uploads.hold(texture)
        layers = EVERYTHING if hold.resource.is_volume else how.get("array_layer_count") or EVERYTHING
        box = BlockBox(z=how.get("base_array_layer", 0), depth=layers)
        write = partial(self.listener.overwritten, hold.resource, how.get("base_mip_level", 0), box)
        return Binding(hold, write, (texture.uid, frozen({**how, "label": ""})))

    def _binding(self, bound: Any) -> Binding | None:
        if isinstance(bound, native.GPUSampler):
            return None
        if isinstance(bound, native.GPUTexture):
            return self._view(bound, {})
        if isinstance(bound, native.GPUTextureView):
            hold = self.uploads.hold(bound.texture)
            whole = partial(self.listener.overwritten, hold.resource)
            return self.views.get(bound) or self.views.put(bound, Binding(hold, whole, bound.uid))
        place = {"buffer": bound} if isinstance(bound, native.GPUBuffer) else bound
        # A dynamic offset can move the range up, but not down.
        write = self._buffer_write(place["buffer"], place.get("offset", 0))
        return Binding(self.uploads.hold(place["buffer"]), write, frozen(place))

    def _bind_group(self, handle: object, _: object, *, entries: Any, **__: object) -> None:
        bound = {entry["binding"]: entry["resource"] for entry in entries}
        bindings = {slot: binding for slot, each in bound.items() if (binding := self._binding(each))}
        key = tuple(
            (slot, bindings[slot].key if slot in bindings else each.uid) for slot, each in bound.items()
        )
        self.listener.group_made(
            self.groups.put(handle, BindGroup(hash(key), bindings)),
            [each for each in bound.values() if isinstance(each, native.GPUTextureView)],
            [each for each in bound.values() if isinstance(each, native.GPUSampler)],
        )

    def _render_pass(
        self, encoder: object, *, color_attachments: Any, depth_stencil_attachment: Any = None, **how: object
    ) -> Effect:
        commands, loads, has_queries = Commands(), False, bool(how.get("occlusion_query_set"))
        self.commands.put(encoder, commands)
        views: list[Binding] = []
        for attachment in filter(None, [*color_attachments, depth_stencil_attachment]):
            operations = dict(attachment)
            written = [operations.pop(key, None) for key in ("view", "resolve_target")]
            views += filter(None, map(self._binding, filter(None, written)))
            loads |= "load" in (operations.get("load_op"), operations.get("stencil_load_op"))
            commands.fingerprint = hash((commands.fingerprint, frozen(operations), *(it.key for it in views)))
        commands.targets = [view.hold.resource for view in views]
        commands.target_size = next((each["view"].size for each in color_attachments if each), None)
        render_pass, listener = Pass(commands.targets), self.listener
        listener.pass_recorded(render_pass)

        def run() -> None:
            has_effects = commands.writes or has_queries or (loads and commands.accumulates)
            render_pass.fingerprint = commands.fingerprint
            render_pass.is_repeatable = bool(commands.draws) and not has_effects
            listener.pass_began(render_pass)
            listener.pass_read(render_pass, commands.inputs)
            for view in views:
                view.write()
            self._run(commands)
            listener.pass_ended(render_pass)

        return run

    def _run(self, commands: Commands) -> None:
        self.listener.shaders_ran(commands.draws, commands.dispatches)
        for write in commands.writes:
            write()

    def _command(self, name: str, _: None, encoder: object, /, *args: Any, **kwargs: Any) -> None:
        commands = self.commands.get(encoder)
        if commands is None:
            return self.watcher.lose_track(name, "its pass or bundle was begun before the recording")
        given = [*args, *kwargs.values()]
        for each in given:
            if isinstance(each, native.GPUBuffer):
                hold = self.uploads.hold(each)
                commands.inputs[hold.resource] = hold
                slot = kwargs.get("slot", given[0]) if name == "set_vertex_buffer" else name
                commands.buffers[slot] = hold.resource
        if name == "execute_bundles":
            for bundle in given[0]:
                self._include(commands, self.commands.get(bundle))
        elif name == "set_pipeline":
            commands.pipeline = self.pipelines.get(given[0]) or Pipeline()
        elif name == "set_bind_group":
            handle = kwargs["bind_group"] if len(args) < 2 else args[1]
            group = commands.groups[args[0] if args else kwargs["index"]] = self.groups.get(handle)
            given = [group.key if group and each is handle else each for each in given]
        elif name == "set_immediates":
            named = (
                dict(zip(("range_offset", "data", "data_offset", "data_size"), args, strict=False)) | kwargs
            )
            rest = memoryview(named["data"]).nbytes - (named.get("data_offset") or 0)
            self.listener.immediates_written(named.get("data_size") or rest)
        elif name.startswith("dispatch"):
            commands.dispatches += 1
            self._run_shaders(commands)
        elif not name.startswith("set_"):
            commands.draws += 1
            bound = [*self._run_shaders(commands), *commands.buffers.values(), *commands.targets]
            instances = args[1] if len(args) > 1 else kwargs.get("instance_count", 1)
            if commands.targets:
                device, groups = commands.targets[0].device, list(commands.groups.values())
                buffers = self.bound_buffers.of(encoder, name, args, kwargs) if self.bound_buffers else ()
                instances = None if "indirect" in name else int(instances)
                draw = DrawCall(
                    device, commands.target_size, instances, bound, groups, buffers, targets=commands.targets
                )
                self.listener.draw_recorded(draw)
        commands.fingerprint = hash((commands.fingerprint, name, *kwargs, *map(frozen, given)))
        return None

    def _include(self, commands: Commands, bundle: Commands | None) -> None:
        bundle = bundle or Commands(writes={self.listener.storage_overwritten})
        commands.draws += bundle.draws
        commands.accumulates |= bundle.accumulates
        commands.inputs |= bundle.inputs
        commands.writes |= bundle.writes

    def _run_shaders(self, commands: Commands) -> list[Resource]:
        """Returns what the bind groups hold."""
        commands.accumulates |= commands.pipeline.accumulates
        bound = []
        for index, group in commands.groups.items():
            if group is None:
                commands.writes.add(self.listener.storage_overwritten)
                continue
            for slot, (hold, write, _) in group.bindings.items():
                bound.append(resource := hold.resource)
                commands.inputs[resource] = hold
                if resource.is_storage and (index, slot) not in commands.pipeline.read_only:
                    commands.writes.add(write)
        return bound
