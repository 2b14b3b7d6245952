// The steps of docs/programs.md, "An engine", and the engine of docs/any-engine.md.

import type { Region, SourceKind } from "./sources.js";
import type { Data } from "../../rows.js";

export type Handle = WebGL2RenderingContext | GPUDevice;
export type Dimension = "2d" | "array" | "cube" | "3d";
export type Scalar = "float" | "uint" | "sint";
export type Role = "vertex" | "index" | "uniform" | "storage";
export type Sampling = { filter: string; minFilter: string; wrap: string[] };
export type TextureReads = { dimension: Dimension; levels: number; scalar: Scalar };
export type BufferReads = { role: Role; bytes: number };
export type Reads = TextureReads | BufferReads;

type Named = { name: string; redefines: boolean };
type Stored = { source: SourceKind; array: string; inPlace: boolean };

export interface TextureStep extends Named, Stored {
  op: "texture";
  dimension: Dimension;
  format: string;
  width: number;
  height: number;
  layers: number;
  mipmaps: "none" | "generated" | "supplied";
  flipY: boolean;
  premultiply: boolean;
  sampling: Sampling;
  data: Data[];
  sourceOf: string | null;
  block: number[];
}

export type BufferStep = Named & Stored & { op: "buffer"; role: Role; data: Data };
export type TargetStep = Named & {
  op: "target";
  width: number;
  height: number;
  format?: string;
  depth?: boolean;
  samples?: number;
};
export type CopyStep = import("gpuconform").CopyRegion & { op: "copy"; name: string; copyOf: string };
export type MeshStep = Named &
  Record<"positions" | "colors" | "colorArray" | "indices" | "indexArray", string> & {
    op: "mesh";
    offsets: string | null;
  };
export type Definition = TextureStep | BufferStep | TargetStep | MeshStep;
export type AttributeStep = {
  op: "attribute";
  name: string;
  attribute: "positions" | "colors" | "indices" | "offsets";
  offset: number;
  length: number;
  data: string;
};
export type SpriteStep = Record<"x" | "y" | "width" | "height" | "tiles" | "style", number> & {
  name: string;
  type: "texture" | "mesh" | "target";
  translucent: boolean;
};
type Sheet = { width: number; height: number; sprites: SpriteStep[] };
export type ShowStep = Sheet & { op: "show"; layers: (Sheet & { name: string })[]; read: boolean };
export type UpdateStep = Region & { op: "update"; name: string; data: Data; announced: boolean };
export type WriteStep = {
  op: "write";
  name: string;
  offset: number;
  length: number;
  unit: string;
  data: Data;
};
export type DrawStep = { op: "draw"; name: string; through: string | null; reads: Reads | null };

export type RepeatStep = {
  op: "repeat";
  steps: EngineStep[];
  times: number;
  untilSteady?: number;
  cycles?: EngineStep[][];
};

export type EngineStep =
  | Definition
  | UpdateStep
  | WriteStep
  | DrawStep
  | AttributeStep
  | CopyStep
  | { op: "readBack"; name: string }
  | ShowStep
  | { op: "sampling"; name: string; sampling: Sampling }
  | { op: "dispose"; name: string }
  | { op: "lose" }
  | { op: "restore" }
  | RepeatStep
  | { op: "idle"; frames: number; seconds?: number }
  | { op: "collect"; frames: number }
  | { op: "close"; collect?: boolean };

/** What a draw had bound. The objects are the engine's, and may be of any type. */
export type Bound = {
  texture?: any;
  sampler?: any;
  view?: any;
  buffer?: any;
  offset?: number;
  skipped?: unknown;
};
export type BoundBuffer = { buffer: any; offset?: number; size?: number };

export interface Engine {
  create(description: any): unknown;
  update?(resource: any, change: any): unknown;
  announce?(resource: any, change: any): unknown;
  draw(resource: any, through: any): Bound | undefined | Promise<Bound | undefined>;
  copy?(resource: any, source: any, region: import("gpuconform").CopyRegion): unknown;
  read?(resource: any): unknown;
  show?(frame: import("gpuconform").Frame): unknown;
  styles?: readonly string[];
  dispose(resource: any): unknown;
  close(): unknown;
  redefine?(resource: any, description: any): unknown;
  setSampling?(resource: any, sampling: Sampling): unknown;
  restore?(gpu: Handle): unknown;
  lost?(): unknown;
}

/** What is told of one resource: the engine itself, or the kit on its behalf. */
export type Keeper = Omit<Engine, "close" | "restore" | "lost" | "show" | "styles">;

/** A context or device that can be lost. After `restore`, `handle` is the one to use. */
export interface Losable {
  handle: Handle;
  lose(): Promise<void>;
  restore(): Promise<void>;
}
