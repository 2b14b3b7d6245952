"""BYTE-1 to BYTE-3, and BYTE-10 to BYTE-12 for buffers."""

from random import Random

import pytest

from refmodel import count_call
from tests.model.calls import (
    GPU_BUFFER,
    OPEN,
    UNDEFINED,
    array,
    assert_count,
    buffer_data,
    buffer_sub_data,
    call,
    memory,
    write_buffer,
)

UPLOADS = (buffer_data, buffer_sub_data, write_buffer)
EIGHT_FLOATS = array(8, "Float32")
ELEMENT_BITS = {
    8: "Int8 Uint8 Uint8Clamped",
    16: "Int16 Uint16 Float16",
    32: "Int32 Uint32 Float32",
    64: "BigInt64 BigUint64 Float64",
}


@pytest.mark.parametrize("upload", UPLOADS)
def test_a_typed_array_is_measured_in_its_elements(upload):
    for bits, kinds in ELEMENT_BITS.items():
        for kind in kinds.split():
            assert_count(upload(array(8, kind)), "BYTE-1", bits, bits)
            assert_count(upload(array(11, kind), 3), "BYTE-1", bits, bits)
            assert_count(upload(array(20, kind), 3, 8), "BYTE-1", bits, bits)


@pytest.mark.parametrize("upload", UPLOADS)
def test_other_memory_is_measured_in_bytes(upload):
    assert_count(upload(memory(20, "DataView"), 4, 12), "BYTE-1", 12, 12)
    assert_count(upload(memory(20)), "BYTE-1", 20, 20)
    assert_count(upload(memory(20, "SharedArrayBuffer")), "BYTE-1", 20, 20)


def test_a_window_is_the_slice_that_it_names():
    random = Random(1)
    for _ in range(50):
        elements = range(random.randint(1, 40))
        offset = random.choice(elements)
        length = random.randint(1, len(elements) - offset)
        read = 2 * len(elements[offset : offset + length])
        description = random.choice(UPLOADS)(array(len(elements), "Int16"), offset, length)
        assert_count(description, "BYTE-1", read, read)


@pytest.mark.parametrize(
    ("description", "clause", "counted"),
    [
        (buffer_data(EIGHT_FLOATS, 2, 3), "BYTE-1", 12),
        (buffer_data(EIGHT_FLOATS, 2.0, 3.0), "BYTE-1", 12),
        (buffer_data(EIGHT_FLOATS, UNDEFINED, 1), "BYTE-1", 4),
        (buffer_data(EIGHT_FLOATS, 8), "BYTE-1", 0),
        (buffer_data(array(0)), "BYTE-1", 0),
        (buffer_sub_data(EIGHT_FLOATS, start=400), "BYTE-1", 32),
        (write_buffer(memory(32), 4, 8), "BYTE-1", 8),
        (buffer_data(EIGHT_FLOATS, 2, 0), "BYTE-2", 24),
        (buffer_sub_data(EIGHT_FLOATS, 2, 0), "BYTE-2", 24),
        (buffer_sub_data(EIGHT_FLOATS, 2, UNDEFINED), "BYTE-2", 24),
        (write_buffer(EIGHT_FLOATS, 2, UNDEFINED), "BYTE-2", 24),
        (write_buffer(EIGHT_FLOATS, 2, 0), "BYTE-2", 0),
        (buffer_data(array(2**33 + 5), 2**32), "BYTE-1", 2**32 + 5),
        (buffer_sub_data(array(2**31), 1, 2**31 - 1, start=2**53 - 1), "BYTE-1", 2**31 - 1),
        (write_buffer(array(2**33), 0, 2**32 + 4), "BYTE-1", 2**32 + 4),
    ],
)
def test_an_upload_counts_what_it_reads(description, clause, counted):
    assert_count(description, clause, counted, counted)


@pytest.mark.parametrize("size", [0, 64, 64.0, 2**32 + 1, 2**53 - 1])
def test_an_allocation_counts_its_size_and_has_no_payload(size):
    assert_count(call("bufferData", 0x8892, size, 0x88E4), "BYTE-3", size, 0)


def test_null_counts_nothing():
    assert_count(buffer_data(None), "BYTE-10", 0, 0)


@pytest.mark.parametrize("upload", UPLOADS)
def test_a_window_past_the_source_is_open_and_capped(upload):
    assert_count(upload(EIGHT_FLOATS, 9), "BYTE-11", 0, 0, OPEN)
    assert_count(upload(EIGHT_FLOATS, 6, 3), "BYTE-11", 8, 0, OPEN)


@pytest.mark.parametrize(
    ("description", "counted", "payload"),
    [
        (buffer_data(7.9), 7, 0),
        (buffer_data(-3), 0, 0),
        (buffer_data(2**53), 2**53 - 1, 0),
        (buffer_data(float("nan")), 0, 0),
        (buffer_data(float("inf")), 0, 0),
        (buffer_data(EIGHT_FLOATS, "2"), 24, 24),
        (buffer_data(EIGHT_FLOATS, "two"), 32, 32),
        (buffer_data(EIGHT_FLOATS, None), 32, 32),
        (buffer_data(EIGHT_FLOATS, True), 28, 28),
        (buffer_data(array(2**32), 0, 2**31), 2**31 - 1, 2**31 - 1),
        (buffer_sub_data(EIGHT_FLOATS, start=UNDEFINED), 32, 32),
        (call("bufferData", "ARRAY_BUFFER", 8, UNDEFINED), 8, 0),
    ],
)
def test_an_argument_that_a_browser_would_coerce_leaves_the_count_open(description, counted, payload):
    assert_count(description, "BYTE-11", counted, payload, OPEN)


@pytest.mark.parametrize(
    "description",
    [
        call("bufferData"),
        call("bufferData", "ARRAY_BUFFER", 8),
        buffer_data(EIGHT_FLOATS, 0, 1, 0),
        buffer_data(memory(8), 0),
        buffer_data(8, 0),
        buffer_data("8"),
        buffer_data([1, 2]),
        buffer_data(EIGHT_FLOATS | {"detached": True}),
        buffer_sub_data(memory(8), 0),
        buffer_sub_data(None),
        buffer_sub_data(8),
        write_buffer({"$": "hostile"}),
        call("writeBuffer", GPU_BUFFER, 0),
        call("writeBuffer", None, 0, EIGHT_FLOATS),
        call("writeBuffer", UNDEFINED, 0, EIGHT_FLOATS),
    ],
)
def test_arguments_that_match_no_overload_leave_the_count_open(description):
    assert_count(description, "BYTE-11", 0, 0, OPEN)


def test_a_count_admits_its_answers_and_an_open_one_any_whole_number():
    candidates = [-1, 0, 1, 8, 8.0, 8.5, 2**40, "8", True, None, float("nan"), float("inf")]
    assert list(filter(count_call(buffer_data(8)).admits, candidates)) == [8, 8.0]
    assert list(filter(count_call(buffer_data(8.5)).admits, candidates)) == [0, 1, 8, 8.0, 2**40]


def test_a_count_is_a_value():
    assert len({count_call(buffer_data(8)), count_call(buffer_data(8))}) == 1
