"""A cache reads the target's own Texture, so a fault of the Texture shows in both profiles."""

from conformance.files.programs import JsonObject, Program


def as_texture_program(program: Program) -> Program:
    """What a program of the cache profile does to its textures, and what a cache would ask of them."""
    steps: list[JsonObject] = []
    labels = set()
    for step in program["steps"]:
        if step["op"] in ("use", "prepare"):
            label = f"{step.get('reader', 0)} {step['texture']}"
            question: JsonObject = {"op": "ask", "since": label} if label in labels else {"op": "read"}
            steps.append(question | {"texture": step["texture"], "as": label})
            labels.add(label)
        elif step["op"] != "lose":
            steps.append(step)
    return {"profile": "texture", "steps": steps}
