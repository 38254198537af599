/** What the page's thread and the worker say to each other. */

import type { ErrorCode } from "./errors.js";
import type {
  Camera,
  Content,
  Control,
  Figure,
  KeyHelp,
  Marker,
  Mode,
  OpenedData,
  Picked,
  Problem,
  Progress,
  Size,
  Statistics,
  ViewState,
  Weather,
} from "./types.js";

/** A data source in a form that can be sent to a worker. Paths have `/` between their parts. */
export type SentSource = { name: string; files: Map<string, File> } | { url: string };

/** A `BenillaError` in a form that can be sent from a worker. */
export interface SentError {
  code: ErrorCode;
  message: string;
}

/** What the worker tells the page unasked. */
export type Notice =
  | { type: "state"; state: ViewState }
  | { type: "progress"; progress: Progress }
  | { type: "problems"; problems: Problem[] }
  | { type: "note"; note: string }
  | { type: "device"; device: "lost" | "restored" }
  | { type: "error"; error: SentError };

/** How the worker starts. */
export interface Setup {
  canvas: OffscreenCanvas;
  size: Size;
  antialias: boolean | undefined;
}

/** A change to the view answers with the new state. There is none until something is shown. */
type Changed = ViewState | undefined;

/** What the page asks of the worker. Places on the canvas are shares of its width and height. */
export interface Calls {
  resize(size: Size): void;
  open(source: SentSource): Promise<OpenedData>;
  listModels(): string[];
  show(content: Content, camera?: Camera): Promise<Changed>;
  setCamera(camera: Camera): Changed;
  setMode(mode: Mode): Changed;
  walkFrom(figure: Figure): Changed;
  setTime(minute: number): Changed;
  setWeather(weather: Weather): Changed;
  setGhost(ghost: boolean): Changed;
  setPaused(paused: boolean): Changed;
  setAnimation(index: number): Changed;
  setSkin(index: number): Changed;
  keyHelp(): KeyHelp[];
  hold(control: Control, down: boolean): void;
  /** Presses or releases the key with this `KeyboardEvent.code`. */
  key(code: string, down: boolean): void;
  releaseAll(): void;
  /** The distances are in heights of the canvas. */
  drag(right: number, down: number, steering: boolean): void;
  scroll(notches: number): void;
  /** Two fingers are now `scale` times as far apart. */
  pinch(scale: number): void;
  pick(x: number, y: number): Picked | undefined;
  addMarker(marker: Marker): number;
  removeMarker(id: number): void;
  clearMarkers(): void;
  settled(): Promise<void>;
  pixels(size?: Size): Promise<ImageData>;
  statistics(): Statistics;
}

/** What the worker exposes. Each rejects with a {@link SentError}. */
export interface WorkerApi {
  start(setup: Setup, notify: (notice: Notice) => void): Promise<void>;
  call(name: keyof Calls, args: unknown[]): Promise<unknown>;
}
