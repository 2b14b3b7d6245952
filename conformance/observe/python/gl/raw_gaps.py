"""The raw GL calls that move data in ways which are not decoded. Each is named to the listener."""

from functools import partial

from conformance.observe.python.gl.entry_points import ANY_INTEGERS
from conformance.observe.python.gl.queries import integer
from conformance.observe.python.gl.raw_calls import BUFFER_BINDINGS, RawCalls

ARRAY_BUFFER = 0x8892
STATE_ACCESS_UPLOADS = [
    *(f"gl{verb}NamedBuffer{part}" for verb in ("", "Clear") for part in ("Data", "SubData")),
    *(
        f"gl{verb}{owner}{part}{sides}D"
        for verb in ("", "Compressed", "Copy")
        for owner in ("Texture", "MultiTex")
        for part in ("Image", "SubImage", "Storage")
        for sides in (1, 2, 3)
    ),
]
OTHER_STATE_ACCESS = """glNamedBufferStorage glMapNamedBuffer glMapNamedBufferRange
    glCopyNamedBufferSubData glNamedCopyBufferSubData glGenerateTextureMipmap
    glTextureBuffer glTextureBufferRange glTextureStorage2DMultisample
    glTextureStorage3DMultisample glNamedRenderbufferStorage
    glNamedRenderbufferStorageMultisample glBlitNamedFramebuffer
    glClearNamedFramebufferfv glClearNamedFramebufferiv glClearNamedFramebufferuiv
    glInvalidateNamedFramebufferData"""
NO_STATE_ACCESS = "direct state access is not decoded"
NO_PIXELS = "pixels sent straight to the framebuffer are not counted"
# By the names and their signature.
REASONS = {
    (" ".join([*STATE_ACCESS_UPLOADS, OTHER_STATE_ACCESS]), ANY_INTEGERS): NO_STATE_ACCESS,
    ("glClearNamedFramebufferfi", "iiifi"): NO_STATE_ACCESS,
    ("glDrawPixels", ANY_INTEGERS): NO_PIXELS,
    ("glBitmap", "iiffffp"): NO_PIXELS,
    ("glCallList glCallLists", ANY_INTEGERS): "what a display list does is not heard",
    ("gluBuild1DMipmaps gluBuild2DMipmaps gluBuild3DMipmaps", ANY_INTEGERS): "GLU's own calls are not heard",
    ("glTextureView glEGLImageTargetTexture2D", ANY_INTEGERS): "storage that textures share is not followed",
    ("glMakeImageHandleResident", ANY_INTEGERS): "what bindless images write is not followed",
    ("glUseProgramStages", ANY_INTEGERS): "what a program pipeline writes is not followed",
}
# Which argument is the pointer.
ARRAY_POINTERS = {
    "glVertexAttribPointer": 5,
    "glVertexAttribIPointer glVertexAttribLPointer": 4,
    "glVertexPointer glColorPointer glSecondaryColorPointer glTexCoordPointer": 3,
    "glNormalPointer glFogCoordPointer glInterleavedArrays": 2,
}
UNPACK_SETTINGS = {0x0CF0: "UNPACK_SWAP_BYTES", 0x912A: "UNPACK_COMPRESSED_BLOCK_SIZE"}


def name_unfollowed_calls(calls: RawCalls) -> None:
    after, listener = calls.entry_points.after, calls.listener

    def lose_track(name: str, reason: str, *_: object) -> None:
        calls.watcher.lose_track(name, reason)

    def point(name: str, at: int, _: int, *arguments: int) -> None:
        if arguments[at] and not integer(BUFFER_BINDINGS[ARRAY_BUFFER]):
            listener.not_followed(name, "vertices in client memory are not counted")

    def store(_: None, setting: int, value: int) -> None:
        if value and setting in UNPACK_SETTINGS:
            listener.not_followed("glPixelStorei", f"{UNPACK_SETTINGS[setting]} is not decoded")

    for (names, signature), reason in REASONS.items():
        for name in names.split():
            after(name, signature, partial(lose_track, name, reason))
    for names, at in ARRAY_POINTERS.items():
        for name in names.split():
            after(name, ANY_INTEGERS, partial(point, name, at))
    after("glPixelStorei", "ii", store)
