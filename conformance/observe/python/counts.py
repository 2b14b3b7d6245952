"""Python's upload calls in the browser's terms, as SPEC.md maps them, for the model to count."""

from functools import lru_cache

from refmodel import Count, count_call

GL_FORMATS = {1: "RED", 2: "RG", 3: "RGB", 4: "RGBA"}
GL_TYPES = {1: "UNSIGNED_BYTE", 2: "HALF_FLOAT", 4: "FLOAT"}


@lru_cache(maxsize=4096)
def buffer_write(length: int, offset: int = 0, size: int | None = None) -> Count:
    source = {"$": "ArrayBuffer", "length": length}
    sizes = [int(size)] if size else []
    return count_call({"call": "writeBuffer", "args": [{"$": "GPUBuffer"}, 0, source, int(offset), *sizes]})


@lru_cache(maxsize=4096)
def buffer_reserve(size: int) -> Count:
    return count_call({"call": "bufferData", "args": ["ARRAY_BUFFER", int(size), "DYNAMIC_DRAW"]})


@lru_cache(maxsize=4096)
def wgpu_texture_write(format: str, length: int, offset: int, bytes_per_row: int | None, *size: int) -> Count:
    destination = {"texture": {"$": "GPUTexture", "format": format}}
    layout = {"offset": int(offset)} | ({} if bytes_per_row is None else {"bytesPerRow": int(bytes_per_row)})
    source = {"$": "ArrayBuffer", "length": length}
    return count_call({"call": "writeTexture", "args": [destination, source, layout, list(size)]})


@lru_cache(maxsize=4096)
def gl_texture_write(components: int, component_bytes: int, length: int | None, *size: int) -> Count:
    """Any type of the right width serves, since no rule tells them apart. A length of None is no data."""
    source = None if length is None else {"$": "Uint8Array", "length": length}
    pixel = [GL_FORMATS[components], GL_TYPES[component_bytes]]
    return count_call({"call": "texSubImage3D", "args": ["TEXTURE_3D", 0, 0, 0, 0, *size, *pixel, source]})


@lru_cache(maxsize=4096)
def gl_blocks_write(format: int, length: int | None, *size: int) -> Count:
    source = [0, 0] if length is None else [{"$": "Uint8Array", "length": length}]
    region = ["TEXTURE_3D", 0, 0, 0, 0, *size, format]
    return count_call({"call": "compressedTexSubImage3D", "args": [*region, *source]})
