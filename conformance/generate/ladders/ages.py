"""Engines that grow old: by steps, by bytes, and by frames and hours in which a resource is not drawn."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.generate.ladders.climber import Climber, Definition
from refmodel.core.region import BYTES_PER_TEXEL
from refmodel.core.steps import Step
from refmodel.resources.steps import DefineTarget, DisposeResource, DrawResource, Idle, Update, UpdateArea

# An engine that uploads at a draw makes one upload in each turn.
TURNS, TURNS_BETWEEN_READS = 1100, 8
TURNS_BETWEEN_NEWCOMERS = 4
STREAMED_BYTES, BALLAST_BYTES = 34 << 20, 40 << 20
RESTS = ((130, 70), (1030, 3700))
# The steps that `lifetime` adds, and the most that one turn has.
SPARE_STEPS = 12


def idleness(climber: Climber) -> Iterator[list[Step]]:
    """Of each type, one is left alone, one changes before a rest, one after it, and one is never drawn."""
    offer, types = climber.offer, list[Definition]()
    types += climber.in_both_styles(climber.texture(5, 3))
    for role in climber.roles:
        types += climber.in_both_styles(climber.buffer(role, 48))
    if offer.has("generated-mips"):
        types.append(replace(climber.texture(6, 4), mipmaps="generated"))
    if offer.has("canvas"):
        types.append(replace(climber.texture(5, 3), source="canvas"))
    types = [*types, climber.texture(300, 230)][: offer.up_to("resources", 1000) // 4]
    alone, before, after, undrawn = (
        [replace(each, name=f"{group}{index}", data=climber.seed()) for index, each in enumerate(types)]
        for group in "abcd"
    )
    drawn, through = [*alone, *before, *after], list[Step]()
    steps: list[Step] = [*drawn, *undrawn]
    if types and offer.has("render-targets"):
        steps.append(DefineTarget("t", 5, 3))
        through.append(DrawResource("a0", "t"))
    # What is unloaded must come back with the changes that it had.
    for each in drawn:
        steps += [
            DrawResource(each.name, read=False),
            climber.some_part(each),
            DrawResource(each.name, read=False),
        ]
    for frames, seconds in RESTS[-1 if climber.is_brief else 0 :]:
        if offer.up_to("idle-frames", frames):
            steps += [*through, *map(climber.some_part, before)]
            steps.append(Idle(offer.up_to("idle-frames", frames), offer.up_to("idle-seconds", seconds)))
            steps += [*map(climber.some_part, after), *(DrawResource(each.name) for each in drawn)]
    yield [
        *steps,
        *through,
        *(DrawResource(each.name) for each in undrawn),
        *(DisposeResource(each.name) for each in drawn),
    ]


def many_steps(climber: Climber) -> Iterator[list[Step]]:
    """No change covers another before it is read, so each of them is seen."""
    choices, most = climber.choices, climber.offer.up_to("steps", 5000) - SPARE_STEPS
    elder, texture = climber.small("elder"), climber.texture(TURNS_BETWEEN_READS, 3)
    buffers = [climber.buffer(role, 64, "b") for role in climber.roles[:1]]
    steps: list[Step] = [elder, DrawResource("elder"), texture, *buffers]
    newcomers: list[str] = []
    for turn in range(TURNS):
        if len(steps) > most - SPARE_STEPS:
            break
        place, is_read = turn % TURNS_BETWEEN_READS, (turn + 1) % TURNS_BETWEEN_READS == 0
        y = choices.below(texture.height)
        box = UpdateArea(place % texture.width, y, 1, choices.number(1, texture.height - y))
        steps += [Update("a", box, data=climber.seed()), DrawResource("a", read=is_read)]
        if turn % TURNS_BETWEEN_NEWCOMERS == 0:
            newcomers.append(f"n{turn}")
            steps += [climber.small(newcomers[-1]), DrawResource(newcomers[-1], read=turn % 16 == 0)]
            if len(newcomers) > 3:
                steps.append(DisposeResource(newcomers.pop(choices.below(3))))
        elif turn % 2 == 0:
            for buffer in buffers:
                steps += [
                    climber.write(buffer, turn // 4 % buffer.length, 1),
                    DrawResource("b", read=turn % 64 == 62),
                ]
    yield [*steps, DrawResource("elder"), DrawResource("a"), *(DrawResource(each.name) for each in buffers)]


def many_bytes(climber: Climber) -> Iterator[list[Step]]:
    """Uploads of uneven sizes, each of which is read, so that one straddles the end of any ring. All stay
    alive, and with the ballast they are more than a budget for resident textures."""
    choices, up_to = climber.choices, climber.offer.up_to
    room = up_to("uploaded-bytes", 2 * STREAMED_BYTES + BALLAST_BYTES) - BALLAST_BYTES // 2
    elder = climber.texture(5, 3, name="elder")
    steps: list[Step] = [
        elder,
        DrawResource("elder", read=False),
        climber.some_part(elder),
        DrawResource("elder"),
    ]
    names: list[str] = []
    sent = 0
    while sent < min(room, STREAMED_BYTES + BALLAST_BYTES) and len(names) < up_to("resources", 100) - 1:
        names.append(f"t{len(names)}")
        # They grow, since a small ring takes only small uploads.
        side = 130 + min(sent >> 15, 340)
        texture = climber.texture(choices.number(side, side + 60), side, name=names[-1])
        if sent < STREAMED_BYTES:
            steps += [texture, DrawResource(texture.name), climber.whole(texture), DrawResource(texture.name)]
            sent += BYTES_PER_TEXEL * texture.width * texture.height
        else:
            texture = replace(climber.texture(2048, 2048, name=texture.name), fill="solid")
            steps += [texture, DrawResource(texture.name, read=False)]
        sent += BYTES_PER_TEXEL * texture.width * texture.height
    yield [*steps, DrawResource("elder"), *map(DrawResource, names[:3]), *map(DisposeResource, names)]
    for role in [each for each in climber.roles if each != "uniform"][:1]:
        buffer = climber.buffer(role, 900_000)
        turns = [(climber.part(buffer, choices.below(40) / 100, 1), DrawResource("a")) for _ in range(50)]
        yield [buffer, *(step for turn in turns for step in turn)]
