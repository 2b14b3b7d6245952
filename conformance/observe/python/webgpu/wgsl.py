"""Reads from WGSL which bindings a shader may write."""

import re

WGSL_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
WGSL_BINDING = re.compile(r"((?:@\w+\s*\([^()]*\)\s*)*)\bvar\s*(<[^>]*>)?\s*[^\s:;=]+\s*:\s*(\w+)")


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
