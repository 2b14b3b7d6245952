"""Short ways to write a call, and to read what the model says of it."""

from refmodel import count_call

OPEN = None
UNDEFINED = {"$": "undefined"}
GPU_BUFFER = {"$": "GPUBuffer"}


def array(length, kind="Uint8"):
    return {"$": f"{kind}Array", "length": length}


def memory(length, tag="ArrayBuffer"):
    return {"$": tag, "length": length}


def bitmap(width, height):
    return {"$": "ImageBitmap", "width": width, "height": height}


def call(name, *args):
    return {"call": name, "args": list(args)}


def buffer_data(source, *window):
    return call("bufferData", "ARRAY_BUFFER", source, "STATIC_DRAW", *window)


def buffer_sub_data(source, *window, start=0):
    return call("bufferSubData", "ARRAY_BUFFER", start, source, *window)


def write_buffer(source, *window, start=0):
    return call("writeBuffer", GPU_BUFFER, start, source, *window)


def tex_image(size, *source, format="RGBA", type="UNSIGNED_BYTE"):
    """Two or three sides pick the entry point, and none the unsized overload."""
    sized = [*size, 0] if size else []
    return call(f"texImage{len(size) or 2}D", "TEXTURE_2D", 0, "RGBA8", *sized, format, type, *source)


def tex_sub_image(size, *source, format="RGBA", type="UNSIGNED_BYTE"):
    origin = [11, 13, 17][: len(size) or 2]
    return call(f"texSubImage{len(origin)}D", "TEXTURE_2D", 1, *origin, *size, format, type, *source)


def compressed_image(size, *source, format="COMPRESSED_RGBA_S3TC_DXT1_EXT"):
    return call(f"compressedTexImage{len(size)}D", "TEXTURE_2D", 0, format, *size, 0, *source)


def compressed_sub_image(size, *source, format="COMPRESSED_RGBA_S3TC_DXT1_EXT"):
    origin = [12, 16, 20][: len(size)]
    return call(f"compressedTexSubImage{len(size)}D", "TEXTURE_2D", 1, *origin, *size, format, *source)


def destination(format="rgba8unorm"):
    return {"texture": {"$": "GPUTexture", "format": format}}


def write_texture(size, source, format="rgba8unorm", **layout):
    return call("writeTexture", destination(format), source, layout, size)


def copy_image(size, source, format="rgba8unorm"):
    return call("copyExternalImageToTexture", {"source": source}, destination(format), size)


def assert_count(description, clause, counted, payload, allowed=()):
    """`allowed` holds the other right counts, or is OPEN."""
    count = count_call(description)
    kind = "buffer" if "buffer" in description["call"].lower() else "texture"
    assert (count.clause, count.bytes, count.payload, count.kind) == (clause, counted, payload, kind)
    assert type(count.bytes) is type(count.payload) is int
    assert count.allowed == (None if allowed is OPEN else {counted, *allowed})
