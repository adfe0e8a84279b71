// The shapes of what the runtime is given, and of what its modules give one another.
// The first part mirrors src/publish/manifest.rs, which explains each field.

import type { Options, Sketch, Value } from "../sketch.d.ts";

export type Pair = [number, number];
export type Size = [number, number, number];
export type Dimension = "2d" | "2d-array" | "cube" | "3d";
export type Extent = { scale: number } | { size: Pair };

export interface Manifest {
  size?: Pair;
  duration?: number;
  mostFps?: number;
  cadences: Cadence[];
  resources: ResourcePlan[];
  shown: number;
  params: Param[];
  looks: Record<string, Record<string, number[]>>;
  look?: string;
  sounds: SoundPlan[];
  voices: number[];
  listening?: { sound?: number; bpm?: number; countsBeats: boolean };
  blit?: string;
}

export interface Cadence {
  rate?: number;
  passes: Pass[];
  followed: number[];
}

export interface Pass extends Program {
  name: string;
  scope: string;
  isGlsl: boolean;
  extent: Extent;
  layers: number;
  targets: number[];
  writes: number[];
  shadows: number[];
  channels: (Binding | null)[];
  alwaysDraws: boolean;
  holdsState: boolean;
  dispatch?: Dispatch;
}

export interface Program {
  stages: Stage[];
  raster?: Raster;
}

export interface Stage {
  code: string;
  block?: string;
  slots: number;
  uniforms: Uniform[];
  bindings: Binding[];
}

export interface Uniform {
  slot: number;
  number: "float" | "int" | "uint" | "bool";
  width: number;
  vectors: number;
  feed?: string;
  param?: number;
  value?: number[];
}

export interface Binding {
  name?: string;
  layout?: Omit<GPUBindGroupLayoutEntry, "binding" | "visibility">;
  resource?: number;
  previous?: boolean;
  sampling?: Sampling;
  input?: string;
}

export interface Sampling {
  filter: "linear" | "nearest" | "mipmap";
  wrap: GPUAddressMode;
}

export interface Raster {
  format: GPUTextureFormat;
  outputs: number;
  topology: GPUPrimitiveTopology;
  runs: Run[];
  instances: number;
  points?: number;
  vertices?: number;
  indices?: number;
  layout?: GPUVertexBufferLayout & { attributes: GPUVertexAttribute[] };
  blend?: GPUBlendState;
  cull: GPUCullMode;
  depth: boolean;
  depthTarget?: number;
  samples: number;
  clear?: number[];
  drawsOver: boolean;
}

export interface Run {
  first: number;
  count: number;
  material: number;
}

export interface Dispatch {
  workgroup: Size;
  invocations: { count: Size } | { pixels: number } | { elements: number };
  once: boolean;
}

export interface TargetPlan {
  extent: Extent;
  layers: number;
  dimension: Dimension;
  format: GPUTextureFormat;
  blends: boolean;
  start: number[];
  stretches: boolean;
  hasPrevious: boolean;
  isStorage: boolean;
}

export interface ResourcePlans {
  target: TargetPlan;
  canvas: object;
  blank: { dimension: Dimension };
  buffer: { extent: Extent; layers: number; sizes: Pair[] };
  picture: { pictures: Picture[] };
  text: { extent: Extent; lines: TextLine[] };
  video: { file: number; type: string; size: Pair; secs: number };
  audio: { sound: number; floats: boolean };
  trail: { settings: TrailSettings; painter: Program };
  keyboard: object;
}

export type ResourceKind = keyof ResourcePlans;
export type PlanOf<Kind extends ResourceKind> = ResourcePlans[Kind] & { kind: Kind; mipmaps: boolean };
export type ResourcePlan = { [Kind in ResourceKind]: PlanOf<Kind> }[ResourceKind];

export interface Picture {
  size: Size;
  dimension: Dimension;
  format: GPUTextureFormat;
  files: number[];
  encoded: boolean;
  flips: boolean;
}

export interface TextLine {
  size: number;
  position: Pair;
  color: number[];
  glyphs: string[];
}

export interface TrailSettings {
  maxAge: number;
  radius: number;
  intensity: number;
  interpolate: number;
  minForce: number;
  smoothing: number;
  ease: "cubic" | "circular" | "linear";
  size: number;
}

export type SoundPlan = { file: number; samples: number } | { synth: Manifest; block: Pair };

export interface Param {
  name: string;
  number: Uniform["number"];
  value: number[];
  isSet: boolean;
  style: "slider" | "color" | "trigger" | "menu";
  range: Pair;
  menu: [number, string][];
  help: string;
  keys: Key[];
  follow?: { band: string; to: number[] };
}

export interface Key {
  time_secs: number;
  value: number[];
  interpolation: "linear" | "smooth" | "step";
}

// The rest is made by the runtime.

/** This is one draw's place in time. `clock` only runs forward, and `secs` is iTime. */
export interface Moment {
  frame: number;
  clock: number;
  secs: number;
  delta: number;
  fps: number;
  /** These are the milliseconds of a UTC date that reads as the local one. */
  date: number;
  /** The sketch plays in real time, and so cannot wait for anything. */
  isLive: boolean;
}

export interface InputEvent {
  clock: number;
  to?: Pair;
  down?: boolean;
  leaves?: boolean;
  key?: number;
}

export interface PointerState {
  hover: Pair;
  velocity: Pair;
  drag: Pair;
  press: Pair;
  isHeld: boolean;
  isNewPress: boolean;
}

/** This is all that the passes of one step share. */
export interface Step extends Moment {
  cadence: Cadence;
  events: InputEvent[];
  pointer: PointerState;
  values: number[][];
}

export interface Texture {
  size: Size;
  dimension: Dimension;
  format: GPUTextureFormat;
  mipmaps: boolean;
  samples: number;
}

export type TextureRequest = Partial<Texture> & { size: Size; blends?: boolean; isStorage?: boolean };

export interface GpuBuffer {
  bytes: number;
}

export type ImageSource = ImageBitmap | HTMLImageElement | HTMLVideoElement | HTMLCanvasElement | OffscreenCanvas;
export type Texels = Uint8Array<ArrayBuffer> | Float32Array<ArrayBuffer>;
export type Bound = Texture | GpuBuffer | undefined;

export interface Geometry {
  vertices?: GpuBuffer;
  indices?: GpuBuffer;
  runs: Run[];
  instances: number;
  depth?: Texture;
  samples?: Texture[];
}

export interface Job {
  uniforms: Uint32Array<ArrayBuffer>[];
  /** Returns what is in a binding while a material is drawn. */
  find(binding: Binding, material: number): Bound;
}

export interface DrawJob extends Job {
  /** With no targets, the canvas is drawn to. */
  targets: Texture[];
  layer: number;
  geometry: Geometry;
}

export interface Pipeline {
  draw?(job: DrawJob): void;
  dispatch?(job: Job, workgroups: Size): void;
}

/** A backend is what the engine needs of WebGL or WebGPU. Row 0 of a texture is the bottom of its picture. */
export interface Backend {
  texture(request: TextureRequest): Texture;
  buffer(contents: number | ArrayBufferView<ArrayBuffer>, use: "vertex" | "index" | "storage"): GpuBuffer;
  destroy(thing: Texture | GpuBuffer): void;
  write(texture: Texture, texels: Texels): void;
  writeImage(texture: Texture, image: ImageSource, how: { layer?: number; flips?: boolean; premultiplies?: boolean }): void;
  writeBuffer(buffer: GpuBuffer, contents: ArrayBufferView<ArrayBuffer>): void;
  clear(texture: Texture, color: number[]): void;
  copy(from: Texture, to: Texture, stretches?: boolean): void;
  copyBuffer?(from: GpuBuffer, to: GpuBuffer): void;
  copyDepth(from: Texture, to: Texture): void;
  makeMipmaps(texture: Texture): void;
  pipeline(program: Program, label: string): Promise<Pipeline>;
  present(texture: Texture): void;
  read?(texture: Texture): Float32Array;
  dispose(): void;
}

export interface BackendOptions {
  manifest: Manifest;
  /** Other code may read the canvas at any time, so its picture must outlast being shown. */
  isRead: boolean;
  onLost(): void;
  onRestored(): void;
}

/** A resource is something that passes read or write. `version` rises whenever its contents change. */
export interface Resource {
  version: number;
  texture?: Texture;
  previous?: Texture;
  materials?: Texture[];
  buffer?: GpuBuffer;
  elements?: number;
  secs?: number;
  resize?(size: Pair): void;
  follow?(step: Step): void;
  prepare?(secs: number): Promise<void>;
  rest?(): void;
  dispose?(): void;
}

export interface Sound {
  /** Adds the samples from number `first` on. */
  addTo(left: Float32Array, right: Float32Array, first: number): void;
  position(secs: number): number;
  tune(values: number[][]): void;
  dispose?(): void;
}

export interface Music {
  /** These are the low, middle, high and overall levels. */
  bands: number[];
  beats: number;
  bpm: number;
  pulse: number;
  confidence: number;
}

/** This is the count of beats at the start of one second. */
export interface Count {
  beats: number;
  beatsPerSec: number;
  bpm: number;
  confidence: number;
}

/** A comb is a row of evenly spaced beats. Its lengths are in slices, which are hundredths of a second. */
export interface Comb {
  period: number;
  sinceBeat: number;
}

/** This is what the modules of one running sketch share. */
export interface Context {
  kit: Kit;
  manifest: Manifest;
  backend: Backend;
  sounds: Sound[];
  file(index: number): Promise<Uint8Array<ArrayBuffer>>;
}

export interface FeedInput {
  step: Step;
  pass: Pass;
  size: Pair;
  pointerSize: Pair;
  layer: number;
  context: Context;
  channel(index: number): Resource | undefined;
}

/** Returns vector `index` of a built-in uniform. */
export type Feed = (input: FeedInput, index: number) => number[];

export type Maker<Kind extends ResourceKind> = (plan: PlanOf<Kind>, context: Context) => Resource | Promise<Resource>;

export interface Shape {
  geometry: Geometry;
  resize(size: Pair): void;
}

/** The kit holds the modules that this sketch was published with. Each adds itself. */
export interface Kit {
  openWebGl?(canvas: HTMLCanvasElement, options: BackendOptions): Backend;
  openWebGpu?(canvas: HTMLCanvasElement, options: BackendOptions): Promise<Backend>;
  openSound?(plan: SoundPlan, context: Omit<Context, "sounds">): Promise<Sound>;
  openShape?(raster: Raster, context: Context): Promise<Shape>;
  makers: { [Kind in ResourceKind]?: Maker<Kind> };
  feeds: Record<string, Feed>;
  /** This gives the value that a parameter's keys put in place of its resting one. */
  animate?(param: Param, resting: number[], moment: Moment, context: Context): number[];
  /** This gives a parameter's value once the music has pulled at it. A trigger only fires in a cadence's step. */
  pull?(param: Param, own: number[], moment: Moment, context: Context, cadence?: Cadence): number[];
  /** Each is given the sketch once it has started. */
  companions: ((session: Session) => void)[];
}

export interface Parameters {
  set(name: string, value: Value): void;
  get(name: string): number[];
  look(name?: string): void;
  /** With a cadence, this also takes one waiting press of each trigger. */
  values(moment: Moment, context: Context, cadence?: Cadence): number[][];
}

/** A session is what a companion, such as the speakers or the controls, sees of a running sketch. */
export interface Session {
  canvas: HTMLCanvasElement;
  manifest: Manifest;
  options: Options;
  sketch: Sketch;
  /** This is aborted when the sketch is disposed of. */
  signal: AbortSignal;
  send(event: Omit<InputEvent, "clock">): void;
  /** These are told of each frame that is played, and with nothing when the sketch comes to rest. */
  listeners: ((frame?: { moment: Moment; context: Context }) => void)[];
}

declare global {
  interface Window {
    /** A page's packed runtime declares this. */
    openRuntime(files: string[]): (canvas: HTMLCanvasElement, options: Options & { isRead: boolean }) => Promise<Sketch>;
  }
}
