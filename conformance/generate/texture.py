"""Programs of the texture profile."""

from collections import defaultdict
from collections.abc import Callable

from conformance.generate import texture_sources as sources
from conformance.generate.choices import Choices
from conformance.generate.texture_steps import NAMES, TextureWriter
from conformance.judge.planner import Program

HUGE_SIDES = (32768, 1, 65537, 46341, 100003, 4097)


class _Writer(TextureWriter):
    def __init__(self, choices: Choices) -> None:
        super().__init__(choices)
        self.labels: defaultdict[str, list[str]] = defaultdict(list)

    def label(self, name: str) -> str:
        """Names the version that the texture has after the last step."""
        if self.steps[-1]["texture"] != name or "as" in self.steps[-1]:
            self.add("read", name)
        label = self.steps[-1]["as"] = f"v{len(self.steps)}"
        self.labels[name].append(label)
        return label

    def ask(self, name: str) -> None:
        labels = self.labels[name] or [self.label(name)]
        for _ in range(self.choices.number(1, 3)):
            self.add("ask", name, since=self.choices.pick(labels[-4:]))

    def ask_ahead(self, name: str) -> None:
        self.add("ask", name, since=self.label(name), ahead=self.choices.pick((1, 2, 1000)))

    def watched(self, change: Callable[[str], None]) -> Callable[[str], None]:
        def change_and_ask(name: str) -> None:
            since = self.label(name)
            change(name)
            self.add("ask", name, since=since)

        return change_and_ask

    def refuse(self, name: str) -> None:
        source = sources.invalid_source(self.choices)
        operation, name = self.choices.pick((("assign", name), ("create", "refused")))
        self.add(operation, name, source=source)

    def mark_badly(self, name: str) -> None:
        texture = self.model(name)
        self.add("mark", name, region=self.choices.pick(sources.bad_regions(texture.width, texture.height)))

    def assign_huge(self, name: str) -> None:
        sides = self.choices.pick(HUGE_SIDES), self.choices.pick(HUGE_SIDES)
        self.add("assign", name, source=sources.valid_source(self.choices, sides, with_data=False))


def texture_program(choices: Choices) -> Program:
    writer = _Writer(choices)
    actions = {
        writer.mark_region: 8,
        writer.ask: 8,
        writer.assign: 4,
        writer.dispose: 2,
        writer.mark_whole: 2,
        writer.watched(writer.mark_burst): 2,
        writer.watched(writer.mark_run): 2,
        writer.watched(writer.assign): 1,
        writer.paint: 2,
        writer.set_field: 4,
        writer.ask_ahead: 1,
    }
    # Rarer, because a target that lacks their capability cannot run any of the program.
    if choices.chance(50):
        actions |= {writer.refuse: 4, writer.mark_badly: 1}
    if choices.chance(25):
        actions[writer.assign_huge] = 1
    actions = choices.swarm(actions, writer.mark_region, writer.ask)
    for _ in range(choices.number(1, 40)):
        names, live = list(writer.textures.by_name), writer.live_names()
        if len(names) < len(NAMES) and (not live or choices.chance(7)):
            name = writer.create()
        elif writer.model(name := choices.pick([*live, *live, *names])).disposed:
            choices.pick((writer.misuse_disposed, writer.misuse_disposed, writer.ask))(name)
        else:
            choices.weighted(actions)(name)
        if choices.chance(35):
            writer.label(name)
    for name in writer.live_names() if choices.chance(60) else ():
        writer.dispose(name)
    return {"profile": "texture", "steps": writer.steps}
