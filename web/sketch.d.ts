// These are the types of a sketch that was published with wetpaint.

/** A number, a switch, a list of numbers, or a colour such as "#ff8000". */
export type Value = number | boolean | string | readonly (number | boolean)[];

export type InputSource = HTMLImageElement | HTMLVideoElement | HTMLCanvasElement | OffscreenCanvas | ImageBitmap;

export interface Options {
  /** Whether the sketch starts to play. It does by default, unless the visitor has asked for reduced motion. */
  autoplay?: boolean;
  /** The picture's size in pixels. By default it follows the canvas's size on the page. */
  size?: readonly [number, number];
  /** The first frame's iTime. */
  time?: number;
  /** How many calls of `step` make a second. The default is 60. */
  fps?: number;
  /** Whether the sketch follows the pointer over the canvas. It does by default. */
  interactive?: boolean;
  /** Whether the sketch's sound stays off. Otherwise it starts with the visitor's first click or key. */
  muted?: boolean;
}

export interface Sketch {
  /** Gives a parameter a value, or presses a trigger. It throws for an unknown name or a value of the wrong size. */
  set(name: string, value: Value): void;
  /** Returns the numbers that a parameter rests at. */
  get(name: string): number[];
  /** Chooses one of the sketch's looks, or with no name none. */
  look(name?: string): void;
  play(): void;
  pause(): void;
  /** Draws one frame at once. The promise settles when the sketch's videos are ready for the next. */
  step(): Promise<void>;
  /** Moves the pointer. `x` and `y` run from 0 to 1, from the bottom left. */
  pointer(x: number, y: number, down?: boolean): void;
  /** Feeds the texture of this name. A video or a canvas is read again on every frame. */
  input(name: string, source: InputSource): void;
  /** Stops the sketch for good, and frees its memory and its listeners. */
  dispose(): void;
  readonly playing: boolean;
}

/** Starts the sketch on `canvas`. The promise is rejected, with the reason, if the browser cannot run it. */
export function create(canvas: HTMLCanvasElement, options?: Options): Promise<Sketch>;
