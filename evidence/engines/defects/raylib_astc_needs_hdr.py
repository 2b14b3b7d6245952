"""raylib 6.2.0.0: an ASTC texture is refused by a driver that has ASTC, unless it has the HDR profile too."""

import raylib as rl

rl.SetTraceLogLevel(rl.LOG_NONE)
rl.SetConfigFlags(rl.FLAG_WINDOW_HIDDEN)
rl.InitWindow(8, 8, b"ASTC")
has_astc = bool(rl.glfwExtensionSupported(b"GL_KHR_texture_compression_astc_ldr"))
# A block that is white all over.
block = rl.ffi.from_buffer(bytes.fromhex("fcfd") + b"\xff" * 14)
texture = rl.LoadTextureFromImage((block, 4, 4, 1, rl.PIXELFORMAT_COMPRESSED_ASTC_4x4_RGBA))
print(f"expected {has_astc}, got {rl.IsTextureValid(texture)}")
