"""Upload calls of either API, valid or not."""

from typing import Literal, NamedTuple

from conformance.files.programs import Api
from conformance.generate import webgl_calls, webgpu_calls
from conformance.generate.choices import Choices
from conformance.generate.invalid_calls import malformed_call, refused_call
from refmodel.core.overloads import WEBGL_OVERLOADS
from refmodel.core.steps import Call

Validity = Literal["valid", "refused", "malformed"]


class Dialect(NamedTuple):
    """A program keeps to one, so that an API without images or enums can run its share of programs whole."""

    api: Api
    name: Literal["plain", "enums", "images"]

    @property
    def needs(self) -> list[str]:
        return [
            f"{self.api}-calls",
            *{"plain": [], "enums": ["gl-enums"], "images": ["image-sources"]}[self.name],
        ]

    @property
    def entry_points(self) -> tuple[str, ...]:
        if self.api == "webgpu":
            return webgpu_calls.CALLS[2:] if self.name == "images" else webgpu_calls.CALLS[:2]
        others = {"plain": webgl_calls.BUFFER_CALLS, "enums": tuple(WEBGL_OVERLOADS), "images": ()}
        return (*others[self.name], *webgl_calls.PIXEL_CALLS)


DIALECTS = {
    Dialect("webgl", "plain"): 8,
    Dialect("webgl", "enums"): 10,
    Dialect("webgl", "images"): 1,
    Dialect("webgpu", "plain"): 10,
    Dialect("webgpu", "images"): 1,
}


def upload_call(choices: Choices, name: str, validity: Validity, dialect: str) -> Call:
    if name in WEBGL_OVERLOADS:
        call = webgl_calls.valid_call(choices, name, plain=dialect == "plain", images=dialect == "images")
    else:
        call = webgpu_calls.valid_call(choices, name)
    if validity == "refused":
        return refused_call(choices, call, plain=dialect == "plain")
    return malformed_call(choices, call) if validity == "malformed" else call
