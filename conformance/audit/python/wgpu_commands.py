"""What wgpu-py's command buffers draw, read and write. It all takes effect when they are submitted."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from wgpu.backends import wgpu_native

from conformance.audit.python.patches import Patches, frozen
from conformance.audit.python.resources import Records, Resource
from conformance.audit.python.shadow import EVERYTHING, Box
from conformance.audit.python.wgpu_uploads import destination_box, resource_of

Effect = Callable[[], object]

WGSL_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
WGSL_BINDING = re.compile(r"((?:@\w+\s*\([^()]*\)\s*)*)\bvar\s*(<[^>]*>)?\s*[^\s:;=]+\s*:\s*(\w+)")


class Binding(NamedTuple):
    resource: Resource
    write: Effect
    key: object


class Pipeline(NamedTuple):
    """The defaults are the worst case, for one made before the recording began."""

    read_only: frozenset[tuple[int, ...]] = frozenset()
    accumulates: bool = True


class BindGroup(NamedTuple):
    key: int
    bindings: dict[int, Binding]


@dataclass
class Commands:
    """Those of a pass or a render bundle."""

    hash: int = 0
    draws: int = 0
    dispatches: int = 0
    accumulates: bool = False
    """Whether its result depends on what the target held: it blends, or uses the stencil."""
    inputs: dict[Resource, None] = field(default_factory=dict)
    writes: set[Effect] = field(default_factory=set)
    groups: dict[int, BindGroup | None] = field(default_factory=dict)
    pipeline: Pipeline = field(default_factory=Pipeline)


def read_only_bindings(code: str) -> frozenset[tuple[int, ...]]:
    """The (group, binding) of all that WGSL shaders plainly cannot write."""
    read_only: set[tuple[int, ...]] = set()
    writable: set[tuple[int, ...]] = set()
    for attributes, space, type in WGSL_BINDING.findall(WGSL_COMMENT.sub(" ", code)):
        writes = "read_write" in space if space else type.startswith("texture_storage")
        numbers = [re.search(rf"@{name}\s*\(\s*(\d+)\s*\)", attributes) for name in ("group", "binding")]
        if writes and None in numbers:
            return frozenset()
        plain = not writes and (space or type.startswith("texture_"))
        (read_only if plain else writable).add(tuple(int(number[1]) for number in numbers if number))
    return frozenset(read_only - writable)


class CommandWatcher:
    def __init__(self, patches: Patches) -> None:
        self.patches, self.ledger = patches, patches.ledger
        self.facts: Records[Any] = Records()
        patches.callback(self.facts.clear)
        self._watch_device()
        self._watch_encoder()
        native = wgpu_native
        for owner in (
            native.GPURenderPassEncoder,
            native.GPUComputePassEncoder,
            native.GPURenderBundleEncoder,
        ):
            for name in dir(owner):
                if re.match("set_|draw|_multi_draw|dispatch|execute", name):
                    patches.after(owner, name, partial(self._command, name))

    def _watch_device(self) -> None:
        after, facts, device = self.patches.after, self.facts, wgpu_native.GPUDevice
        after(device, "create_shader_module", lambda module, _, code, **__: facts.put(module, code))
        after(device, "create_render_pipeline", self._pipeline)
        after(device, "create_compute_pipeline", self._pipeline)
        after(device, "create_bind_group", self._bind_group)
        after(
            device, "create_render_bundle_encoder", lambda encoder, *_, **__: facts.put(encoder, Commands())
        )
        after(
            wgpu_native.GPUTexture,
            "create_view",
            lambda view, texture, **how: facts.put(view, self._view(texture, how)),
        )

    def _watch_encoder(self) -> None:
        def buffer(handle: Any, offset: int = 0, size: int | None = None) -> Effect:
            return partial(resource_of(self.ledger, handle).forget_range, offset, size)

        def texture(_: None, source: Any, destination: Any, copy_size: Any) -> Effect:
            resource = resource_of(self.ledger, destination["texture"])
            return partial(
                resource.forget, destination.get("mip_level", 0), destination_box(destination, copy_size)
            )

        def copy_buffer(
            _: None,
            source: Any,
            source_offset: int,
            destination: Any,
            destination_offset: int,
            size: int | None = None,
        ) -> Effect:
            return buffer(destination, destination_offset, size)

        def resolve(
            _: None,
            query_set: Any,
            first_query: int,
            query_count: int,
            destination: Any,
            destination_offset: int,
        ) -> Effect:
            return buffer(destination, destination_offset, query_count * 8)

        effects: dict[str, Callable[..., Effect]] = {
            "copy_buffer_to_buffer": copy_buffer,
            "copy_buffer_to_texture": texture,
            "copy_texture_to_texture": texture,
            "copy_texture_to_buffer": lambda _, source, destination, copy_size: buffer(
                destination["buffer"], destination.get("offset", 0)
            ),
            "clear_buffer": lambda _, buffer, offset=0, size=None: partial(
                resource_of(self.ledger, buffer).forget_range, offset, size
            ),
            "resolve_query_set": resolve,
            "begin_render_pass": self._render_pass,
            "begin_compute_pass": lambda encoder, **_: partial(
                self._run, self.facts.put(encoder, Commands())
            ),
        }
        for name, effect_of in effects.items():
            self.patches.after(wgpu_native.GPUCommandEncoder, name, partial(self._encode, effect_of))
        for owner, empty in (
            (wgpu_native.GPUCommandEncoder, list),
            (wgpu_native.GPURenderBundleEncoder, type(None)),
        ):
            self.patches.after(owner, "finish", partial(self._finish, empty))
        self.patches.after(wgpu_native.GPUQueue, "submit", self._submit)

    def _encode(
        self, effect_of: Callable[..., Effect], result: Any, encoder: Any, /, *args: Any, **kwargs: Any
    ) -> None:
        effects = self.facts.get(encoder) or self.facts.put(encoder, [])
        # This stands if the arguments cannot be understood.
        effects.append(self.ledger.forget_everything)
        effects[-1] = effect_of(result, *args, **kwargs)

    def _finish(self, empty: Callable[[], object], finished: Any, encoder: Any, **_: Any) -> None:
        self.facts.put(finished, self.facts.get(encoder) or empty())

    def _submit(self, _: None, queue: Any, command_buffers: Any) -> None:
        self.ledger.apis.add("wgpu-py")
        self.ledger.waits += 1
        for index in range(len(command_buffers)):
            for effect in self.facts.by_id[id(command_buffers[index])]:
                effect()

    def _pipeline(self, pipeline: Any, _: Any, **how: Any) -> None:
        stages = [how[stage] for stage in ("vertex", "fragment", "compute") if how.get(stage)]
        sources = [self.facts.get(module) for module in {stage["module"] for stage in stages}]
        is_wgsl = all(isinstance(source, str) and "void main" not in source for source in sources)
        targets = how["fragment"]["targets"] if how.get("fragment") else ()
        has_stencil = bool(how.get("depth_stencil")) and "stencil" in how["depth_stencil"]["format"]
        accumulates = has_stencil or any(target and target.get("blend") for target in targets)
        self.facts.put(
            pipeline,
            Pipeline(read_only_bindings("\n".join(map(str, sources)) if is_wgsl else ""), accumulates),
        )

    def _view(self, texture: Any, how: dict[str, Any]) -> Binding:
        resource = resource_of(self.ledger, texture)
        layers = EVERYTHING if texture.dimension == "3d" else how.get("array_layer_count") or EVERYTHING
        write = partial(
            resource.forget, how.get("base_mip_level", 0), Box(z=how.get("base_array_layer", 0), depth=layers)
        )
        return Binding(resource, write, (texture.uid, frozen({**how, "label": ""})))

    def _binding(self, bound: Any) -> Binding | None:
        if isinstance(bound, wgpu_native.GPUSampler):
            return None
        if isinstance(bound, wgpu_native.GPUTexture):
            return self._view(bound, {})
        if isinstance(bound, wgpu_native.GPUTextureView):
            resource = resource_of(self.ledger, bound.texture)
            view: Binding = self.facts.get(bound) or self.facts.put(
                bound, Binding(resource, resource.forget, bound.uid)
            )
            return view
        place = {"buffer": bound} if isinstance(bound, wgpu_native.GPUBuffer) else bound
        resource = resource_of(self.ledger, place["buffer"])
        # A dynamic offset can move the range up, but not down.
        return Binding(resource, partial(resource.forget_range, place.get("offset", 0)), frozen(place))

    def _bind_group(self, group: Any, _: Any, *, entries: Any, **__: Any) -> None:
        bound = {entry["binding"]: entry["resource"] for entry in entries}
        bindings = {slot: binding for slot, each in bound.items() if (binding := self._binding(each))}
        key = tuple(
            (slot, bindings[slot].key if slot in bindings else each.uid) for slot, each in bound.items()
        )
        self.facts.put(group, BindGroup(hash(key), bindings))

    def _render_pass(
        self, encoder: Any, *, color_attachments: Any, depth_stencil_attachment: Any = None, **how: Any
    ) -> Effect:
        commands = self.facts.put(encoder, Commands())
        views: list[Binding] = []
        loads = False
        for attachment in filter(None, [*color_attachments, depth_stencil_attachment]):
            operations = dict(attachment)
            written = [operations.pop(key, None) for key in ("view", "resolve_target")]
            views += filter(None, map(self._binding, filter(None, written)))
            loads |= "load" in (operations.get("load_op"), operations.get("stencil_load_op"))
            commands.hash = hash((commands.hash, frozen(operations), *(view.key for view in views)))
        targets = [view.resource for view in views]
        self.ledger.note_stack(targets[0])

        def run() -> None:
            before = [(target.version, target.rendered_by) for target in targets]
            inputs = commands.hash, *(resource.version for resource in commands.inputs)
            impure = commands.writes or how.get("occlusion_query_set") or (loads and commands.accumulates)
            for view in views:
                view.write()
            self.ledger.note("passes")
            self._run(commands)
            self.ledger.judge_pass(targets, before, inputs if commands.draws and not impure else None)

        return run

    def _run(self, commands: Commands) -> None:
        self.ledger.note("draws", commands.draws)
        self.ledger.note("dispatches", commands.dispatches)
        for write in commands.writes:
            write()

    def _command(self, name: str, _: None, encoder: Any, /, *args: Any, **kwargs: Any) -> None:
        commands: Commands = self.facts.by_id[id(encoder)]
        given = [*args, *kwargs.values()]
        if name == "execute_bundles":
            for bundle in given[0]:
                self._include(commands, self.facts.get(bundle))
        elif name == "set_pipeline":
            commands.pipeline = self.facts.get(given[0]) or Pipeline()
        elif name == "set_bind_group":
            handle = kwargs["bind_group"] if len(args) < 2 else args[1]
            group = commands.groups[args[0] if args else kwargs["index"]] = self.facts.get(handle)
            given = [group.key if group and each is handle else each for each in given]
        elif name == "set_immediates":
            named = (
                dict(zip(("range_offset", "data", "data_offset", "data_size"), args, strict=False)) | kwargs
            )
            rest = memoryview(named["data"]).nbytes - (named.get("data_offset") or 0)
            self.ledger.note("uniform_bytes", named.get("data_size") or rest)
        elif not name.startswith("set_"):
            commands.dispatches += name.startswith("dispatch")
            commands.draws += not name.startswith("dispatch")
            self._run_shaders(commands)
        for each in given:
            if isinstance(each, wgpu_native.GPUBuffer):
                commands.inputs[resource_of(self.ledger, each)] = None
        commands.hash = hash((commands.hash, name, *kwargs, frozen(given)))

    def _include(self, commands: Commands, bundle: Commands | None) -> None:
        bundle = bundle or Commands(writes={self._forget_storage})
        commands.draws += bundle.draws
        commands.accumulates |= bundle.accumulates
        commands.inputs |= bundle.inputs
        commands.writes |= bundle.writes

    def _run_shaders(self, commands: Commands) -> None:
        commands.accumulates |= commands.pipeline.accumulates
        for index, group in commands.groups.items():
            if group is None:
                commands.writes.add(self._forget_storage)
                continue
            for slot, binding in group.bindings.items():
                commands.inputs[binding.resource] = None
                if binding.resource.storage and (index, slot) not in commands.pipeline.read_only:
                    commands.writes.add(binding.write)

    def _forget_storage(self) -> None:
        """For a bind group made before the recording began, whose entries wgpu-py does not keep."""
        for resource in list(self.ledger.resources.by_id.values()):
            if resource.storage:
                self.ledger.unfollowed += bool(resource.levels)
                resource.forget()
