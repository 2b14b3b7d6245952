"""JSON that describes no call is refused, with its cause and place."""

import pytest

from refmodel import MalformedCall, count_call
from refmodel.core.overloads import bind
from tests.model.calls import array, buffer_data, call, tex_image, write_texture

NOT_A_CALL = 'a call is an object with "call" and "args"'
NEEDS_LENGTH = 'args[1]: Uint8Array needs a "length" that is a whole number ≥ 0, '


@pytest.mark.parametrize(
    ("description", "message"),
    [
        ([], NOT_A_CALL),
        ({"call": "bufferData"}, NOT_A_CALL),
        ({"args": []}, NOT_A_CALL),
        ({"call": "bufferData", "args": 4}, '"args" must be a list'),
        (call("buferData"), "unknown entry point 'buferData'; did you mean bufferData?"),
        (call("clear"), "unknown entry point 'clear'"),
        (call(["x"]), "unknown entry point ['x']"),
        (call("x" * 10_000), "unknown entry point '" + "x" * 79),
        (
            buffer_data({"$": "Flaot32Array"}),
            "args[1]: unknown tag 'Flaot32Array'; did you mean Float32Array?",
        ),
        (buffer_data({"$": "Uint8Array"}), NEEDS_LENGTH + "and has none"),
        (buffer_data(array(-1)), NEEDS_LENGTH + "not -1"),
        (buffer_data(array(1.5)), NEEDS_LENGTH + "not 1.5"),
        (buffer_data(array(True)), NEEDS_LENGTH + "not True"),
        (buffer_data([array("8")]), NEEDS_LENGTH + "not '8'"),
        (
            tex_image((), {"$": "ImageData", "width": -2}),
            'args[5]: ImageData needs a "width" that is a whole number ≥ 0, not -2',
        ),
        (
            tex_image((1, 1), None, type="UNSIGNED_BITE"),
            "args[7]: unknown GL enum 'UNSIGNED_BITE'; did you mean UNSIGNED_BYTE?",
        ),
        (
            write_texture([1], array(4), "rgba8unrom"),
            "args[0]: unknown GPUTexture format 'rgba8unrom'; did you mean rgba8unorm?",
        ),
    ],
)
def test_a_malformed_call_names_its_cause(description, message):
    with pytest.raises(MalformedCall) as raised:
        count_call(description)
    assert str(raised.value) == message


def test_names_are_read_in_any_letter_case_and_with_gl_prefixes():
    clean = count_call(tex_image((3, 2), array(99, "Float32"), format="RG", type="FLOAT"))
    loose = tex_image((3, 2), {"$": "float32array", "length": 99.0}, format="gl.rg", type="GL_FLOAT")
    assert count_call(loose | {"call": " TEXIMAGE2D "}) == clean
    assert clean.bytes == 48


def test_a_bound_call_has_its_overloads_parameters_and_an_unmatched_one_has_none():
    assert bind(buffer_data(4)).parameters == ("target", "source", "usage")
    assert bind(call("bufferData")).parameters == ()
