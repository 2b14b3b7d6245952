"""Programs of the cache profile."""

from conformance.generate import texture_sources as sources
from conformance.generate.choices import Choices
from conformance.generate.texture_steps import TextureWriter
from conformance.judge.planner import Program

MAX_TEXTURES = 4
# A software driver compiles a shader for each sampler state that it meets, so few uses are sampled.
SAMPLE_PERCENT = 3


class _Writer(TextureWriter):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.readers = choices.pick(((0,), (0, 1)))
        self.seen: dict[tuple[int, str], int] = {}
        self.losses_left = choices.weighted({0: 17, 1: 1, 4: 2})

    def use(self, name: str, operation: str = "use", reader: int | None = None) -> None:
        reader = self.choices.pick(self.readers) if reader is None else reader
        tracked = self.textures.by_name[name]
        will_upload = self.seen.get((reader, name)) != tracked.texture.version
        if will_upload and tracked.has_unannounced_fields and not tracked.texture.disposed:
            self.announce(name)
        self.seen[reader, name] = tracked.texture.version
        step = self.add(operation, name, **({"reader": reader} if reader else {}))
        if operation == "use" and self.choices.chance(SAMPLE_PERCENT):
            step["sample"] = True

    def announce(self, name: str) -> None:
        self.choices.pick((self.mark_region, self.mark_whole))(name)

    def change_field(self, name: str) -> None:
        self.set_field(name)
        self.announce(name)

    def prepare(self, name: str) -> None:
        reader = self.choices.pick(self.readers)
        if self.choices.chance(60):
            self.announce(name)
        self.use(name, "prepare", reader)
        self.use(name, "use", reader)

    def repaint_in_parts(self, name: str) -> None:
        """Ends on one colour after a regional update, so that the mip levels can be judged."""
        texture = self.model(name)
        if texture.data is None or texture.width < 2:
            return
        color, split = sources.texels(self.choices, 100), self.choices.number(1, texture.width - 1)
        for x, width in ((0, split), (split, texture.width - split)):
            self.add(
                "mark", name, region={"x": x, "y": 0, "width": width, "height": texture.height}, data=color
            )
            self.use(name, reader=0)

    def blot_and_mend(self, name: str) -> None:
        """A mip level that misses the last, small update keeps a trace of the blot."""
        if self.model(name).data is None:
            return
        color, region = sources.texels(self.choices, 100), self.region(name)
        self.add("mark", name, data=color)
        for data in (sources.texels(self.choices), color):
            self.add("mark", name, region=region, data=data)
            self.use(name, reader=0)

    def lose(self, name: str) -> None:
        if self.losses_left:
            self.losses_left -= 1
            reader = self.choices.pick((0, *self.readers))
            self.steps.append({"op": "lose", **({"reader": reader} if reader else {})})
            self.seen = {key: version for key, version in self.seen.items() if key[0] != reader}
            for each in self.live_names()[: self.choices.number(0, 2)]:
                self.use(each, reader=reader)

    def rest(self, name: str) -> None:
        """Nothing happens before the next use."""


def cache_program(choices: Choices) -> Program:
    writer = _Writer(choices)
    actions = {
        writer.mark_region: 8,
        writer.rest: 3,
        writer.mark_whole: 3,
        writer.mark_burst: 3,
        writer.mark_run: 2,
        writer.assign: 6,
        writer.paint: 2,
        writer.set_field: 2,
        writer.change_field: 6,
        writer.repaint_in_parts: 2,
        writer.blot_and_mend: 2,
        writer.dispose: 1,
    }
    actions = choices.swarm(actions, writer.mark_region)
    if writer.losses_left:
        actions[writer.lose] = 6
    if choices.chance(30):
        actions[writer.prepare] = 3
    for _ in range(choices.number(1, 24)):
        names, live = list(writer.textures.by_name), writer.live_names()
        if len(names) < MAX_TEXTURES and (not live or choices.chance(12)):
            name = writer.create()
        elif writer.model(name := choices.pick([*live, *live, *names])).disposed:
            writer.misuse_disposed(name)
        else:
            choices.weighted(actions)(name)
        if choices.chance(75):
            writer.use(name)
    for name in writer.textures.by_name:
        for reader in writer.readers:
            writer.use(name, reader=reader)
    return {"profile": "cache", "steps": writer.steps}
