/** What the page's thread and the worker say to each other. */

import type { ErrorCode } from "./errors.js";
import type {
  Camera,
  Content,
  Control,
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
  | { type: "device"; device: "lost" | "restored" }
  | { type: "error"; error: SentError };

/** What the page asks of the worker. Places on the canvas are shares of its width and height. */
export interface Calls {
  start(canvas: OffscreenCanvas, size: Size, notify: (notice: Notice) => void): Promise<void>;
  resize(size: Size): void;
  open(source: SentSource): Promise<OpenedData>;
  listModels(): string[];
  show(content: Content, camera?: Camera): Promise<ViewState>;
  setCamera(camera: Camera): ViewState;
  setMode(mode: Mode): ViewState;
  setTime(minute: number): ViewState;
  setWeather(weather: Weather): ViewState;
  setGhost(ghost: boolean): ViewState;
  stepAnimation(steps: number): ViewState;
  stepSkin(steps: number): ViewState;
  hold(control: Control, down: boolean): void;
  /** Presses or releases the key with this `KeyboardEvent.code`. */
  key(code: string, down: boolean): void;
  releaseAll(): void;
  /** The distances are in heights of the canvas. */
  drag(right: number, down: number, steering: boolean): void;
  scroll(notches: number): void;
  pick(x: number, y: number): Picked | undefined;
  addMarker(marker: Marker): number;
  removeMarker(id: number): void;
  clearMarkers(): void;
  settled(): Promise<void>;
  pixels(size?: Size): Promise<ImageData>;
  statistics(): Statistics;
}
