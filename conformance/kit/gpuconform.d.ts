// The types of a gpuconform adapter for an engine. There is nothing to import at run time.
declare module "gpuconform" {
  export type Format =
    | "rgba8unorm"
    | "rgba8unorm-srgb"
    | "r8unorm"
    | "rg8unorm"
    | "rgb8unorm"
    | "rgba8snorm"
    | "r16float"
    | "rgba16float"
    | "r32float"
    | "rg32float"
    | "rgb32float"
    | "rgba32float"
    | "r8uint"
    | "rgba8sint"
    | "rg16uint"
    | "r16sint"
    | "r32uint"
    | "rgba32sint"
    | "rgb565unorm"
    | "rgba4unorm"
    | "rgb10a2unorm"
    | "rg11b10ufloat"
    | "rgb9e5ufloat"
    | "bc1-rgba-unorm"
    | "bc3-rgba-unorm"
    | "etc2-rgb8unorm"
    | "etc2-rgba8unorm"
    | "astc-4x4-unorm"
    | "astc-8x5-unorm";

  /** What an engine can do besides 2D `rgba8unorm` textures from typed arrays. */
  export type Kind =
    | Exclude<Format, "rgba8unorm">
    | "array"
    | "cube"
    | "3d"
    | "wrap-per-axis"
    | "sampling-changes"
    | "supplied-mips"
    | "generated-mips"
    | "views"
    | "canvas"
    | "bitmap"
    | "image"
    | "video-frame"
    | "flip-images"
    | "flip-arrays"
    | "premultiply-images"
    | "premultiply-arrays"
    | "shared-sources"
    | "late-data"
    | "vertex-buffers"
    | "index-buffers"
    | "uniform-buffers"
    | "storage-buffers"
    | "render-targets"
    | "float-targets"
    | "depth-targets"
    | "multisampled-targets"
    | "texture-copies"
    | "target-copies"
    | "texture-reads"
    | "target-reads"
    | "buffer-reads"
    | "redefinition"
    | "loss"
    | "while-lost"
    | "drawing-while-lost"
    | "collectable"
    | "translucent-sprites"
    | "scaled-sprites"
    | "tiled-sprites"
    | "meshes"
    | "byte-colors"
    | "instances"
    | "render-layers";

  /** The module's `kinds`. */
  export type Kinds = Kind[] | { webgl?: Kind[]; webgpu?: Kind[] };

  export type Ladder =
    | "texels"
    | "side"
    | "layers"
    | "buffer-bytes"
    | "index"
    | "resources"
    | "changes"
    | "steps"
    | "uploaded-bytes"
    | "idle-frames"
    | "idle-seconds"
    | "cycle-sizes"
    | "sprites";

  /** The module's `limits`. */
  export type Limits = Partial<Record<Ladder, { most: number; reason: string }>>;

  export type TypedArray =
    | Int8Array<ArrayBuffer>
    | Uint8Array<ArrayBuffer>
    | Int16Array<ArrayBuffer>
    | Uint16Array<ArrayBuffer>
    | Int32Array<ArrayBuffer>
    | Uint32Array<ArrayBuffer>
    | Float32Array<ArrayBuffer>;
  export type Image = HTMLCanvasElement | ImageBitmap | HTMLImageElement | VideoFrame;
  export type Filter = "nearest" | "linear";
  export type Wrap = "clamp-to-edge" | "repeat" | "mirrored-repeat";

  export interface Sampling {
    filter: Filter;
    minFilter: Filter | `${Filter}-mipmap-${Filter}`;
    /** For u, v and w. */
    wrap: [Wrap, Wrap, Wrap];
    /** The filters again, as three words. */
    mag: Filter;
    min: Filter;
    mip: Filter | "none";
    /** All of it again, as WebGL's enums. */
    gl: { magFilter: number; minFilter: number; wrapS: number; wrapT: number; wrapR: number };
  }

  export interface Level {
    level: number;
    width: number;
    height: number;
    layers: number;
    /** Tightly packed, layer after layer. The first row is v = 0. */
    data: TypedArray;
    /** A view of `data` for each layer or face. */
    slices: TypedArray[];
  }

  export interface TextureDescription<Native = any> {
    type: "texture";
    dimension: "2d" | "array" | "cube" | "3d";
    format: Format;
    width: number;
    height: number;
    /** 6 for a cube map, and the depth of a 3D texture. */
    layers: number;
    mipmaps: "none" | "generated" | "supplied";
    /** How many levels it has, with those that the engine generates. */
    levelCount: number;
    /** An array for level 0, or for every level if they are supplied. There is none with an image, or if the data comes later. */
    data: TypedArray[];
    /** The same arrays, with their sizes. */
    levels: Level[];
    image: Image | null;
    flipY: boolean;
    premultiply: boolean;
    sampling: Sampling;
    /** The texture that has this very source. */
    sharedWith: Native | null;
    /** WebGL2's enums. `format` and `type` are 0 for a compressed format. */
    gl: { target: number; internalFormat: number; format: number; type: number };
  }

  export interface BufferDescription {
    type: "buffer";
    role: "vertex" | "index" | "uniform" | "storage";
    data: TypedArray;
  }

  /** Only its size is ever redefined. */
  export interface TargetDescription {
    type: "target";
    width: number;
    height: number;
    format: "rgba8unorm" | "rgba16float";
    /** Whether it needs a depth buffer. */
    depth: boolean;
    samples: 1 | 4;
  }

  /** In texels. It begins at `sourceX` and `sourceY` in the source, and at `x` and `y` in the destination. */
  export interface CopyRegion {
    sourceX: number;
    sourceY: number;
    x: number;
    y: number;
    width: number;
    height: number;
  }

  /** Triangles with vertex colours. They are counter-clockwise on the screen. */
  export interface MeshDescription {
    type: "mesh";
    /** x, y and z of each vertex, in pixels from its top left corner. y grows downwards, and z is 0. */
    positions: Float32Array<ArrayBuffer>;
    /** RGB as floats, or RGBA as normalised bytes. A colour of 0.5 is shown as 128. */
    colors: Float32Array<ArrayBuffer> | Uint8Array<ArrayBuffer>;
    colorSize: 3 | 4;
    indices: Uint16Array<ArrayBuffer> | Uint32Array<ArrayBuffer>;
    /** x, y and z of each instance, if it has instances. */
    offsets: Float32Array<ArrayBuffer> | null;
  }

  /** These elements of one of a mesh's arrays have been edited in place. */
  export interface MeshChange {
    attribute: "positions" | "colors" | "indices" | "offsets";
    offset: number;
    length: number;
    /** A view of just those elements. */
    data: TypedArray;
    whole: TypedArray;
  }

  /** It has one of `texture`, `mesh` and `layer`, and the others are null. Its place and size are in pixels from the top left. */
  export interface Sprite<Texture = any, Mesh = any, Target = any> {
    texture: Texture;
    mesh: Mesh;
    /** A render target that this frame has drawn into. */
    layer: Target;
    x: number;
    y: number;
    width: number;
    height: number;
    /** Its texture coordinates run from 0 to this. */
    tiles: number;
    translucent: boolean;
    /** One of the adapter's `styles`. */
    style: string | null;
  }

  export interface Frame<Texture = any, Mesh = any, Target = any> {
    width: number;
    height: number;
    /** Later ones cover earlier ones. */
    sprites: Sprite<Texture, Mesh, Target>[];
    /** Each is drawn first, in this order, in the same way as the frame. */
    layers: { target: Target; width: number; height: number; sprites: Sprite<Texture, Mesh, Target>[] }[];
  }

  interface Change {
    /** The new data: a separate array in `update`, and null in `announce`. */
    data: TypedArray;
    /** Whether it covers all of the level or the buffer. */
    isWhole: boolean;
    /** All of the level or the buffer with the change applied: a new array in `update`, and the edited one in `announce`. */
    whole: TypedArray;
  }

  /** In texels. If the source is an image, the change has that and no arrays. */
  export interface TextureChange extends Change {
    level: number;
    x: number;
    y: number;
    /** The first layer or face. */
    z: number;
    width: number;
    height: number;
    layers: number;
    /** A view of `data` for each layer or face. */
    slices: TypedArray[];
    image: Image | null;
  }

  export interface BufferChange extends Change {
    /** In elements. */
    offset: number;
    length: number;
    byteOffset: number;
    byteLength: number;
    /** Which of the two ranges to use, if the engine takes both. */
    unit: "elements" | "bytes";
  }

  /**
   * What the engine does with one type of resource. `Native` is the engine's own object for it. Any method may be async.
   * If `redefine`, `update`, `announce` or `setSampling` returns an object, that is the native one from then on.
   */
  interface Part<Native, Description> {
    create(description: Description): Native | Promise<Native>;
    /** Gives it a new size, format or source. Without this, it is disposed of and created again. */
    redefine?(native: Native, description: Description): unknown;
    /** For `content`. Draws one frame, whose last draw call binds this texture and no other, or this buffer. */
    draw?(native: Native, description: Description): unknown;
    /** For the kinds that copy. `native` is the destination. */
    copy?(native: Native, source: Native, region: CopyRegion, description: Description): unknown;
    /** For the kinds that read. Gives a buffer's bytes, or RGBA8 texels from row 0 on, as an ArrayBuffer or a view. */
    read?(native: Native, description: Description): unknown;
    dispose(native: Native, description: Description): unknown;
  }

  /** It needs one of the two. */
  interface Changeable<Native, Description, Change> extends Part<Native, Description> {
    /** Hands the engine new data in a call. */
    update?(native: Native, change: Change, description: Description): unknown;
    /** Tells the engine where the array or canvas that it already has was edited. */
    announce?(native: Native, change: Change, description: Description): unknown;
  }

  export interface TexturePart<Native = any> extends Changeable<
    Native,
    TextureDescription<Native>,
    TextureChange
  > {
    /** For the kind `sampling-changes`. */
    setSampling?(native: Native, sampling: Sampling, description: TextureDescription<Native>): unknown;
  }

  export type BufferPart<Native = any> = Changeable<Native, BufferDescription, BufferChange>;

  export interface TargetPart<Native = any, Texture = any> extends Part<Native, TargetDescription> {
    /** For the kind `render-targets`. Draws a texture of the same size into it, row 0 to row 0. */
    fill?(native: Native, texture: Texture, description: TargetDescription): unknown;
  }

  export interface MeshPart<Native = any> extends Omit<
    Part<Native, MeshDescription>,
    "draw" | "copy" | "read"
  > {
    update(native: Native, change: MeshChange, description: MeshDescription): unknown;
  }

  /** What `createWebGLEngine(gl)` and `createWebGPUEngine(device)` return. One serves many programs. */
  export interface Adapter<Texture = any, Buffer = any, Target = any, Mesh = any> {
    texture: TexturePart<Texture>;
    /**
     * For `picture`. Draws one frame on opaque black. It returns nothing if it drew on `gl.canvas`, which has the frame's
     * size. Otherwise it returns a canvas, a texture of the API, or RGBA8 bytes from the top row down.
     */
    show?(frame: Frame<Texture, Mesh, Target>): unknown;
    /** The names of up to four ways in which `show` can draw a sprite. */
    styles?: readonly string[];
    /** For the kind `meshes`. */
    mesh?: MeshPart<Mesh>;
    /** For the kinds `vertex-buffers`, `index-buffers`, `uniform-buffers` and `storage-buffers`. */
    buffer?: BufferPart<Buffer>;
    /** For the kinds `render-targets` and `render-layers`. */
    target?: TargetPart<Target, Texture>;
    /** For the kind `loss`. It gets the restored context, or the device that replaces the lost one. */
    restore?(gpu: any): unknown;
    /** It is called at the loss. */
    lost?(): unknown;
    /** Disposes of the engine. */
    close(): unknown;
  }
}
