/** The World of Warcraft 1.12.1 frame on a canvas. Start with {@link Viewer.create}. */

export { BenillaError, type ErrorCode } from "./errors.js";
export type {
  Camera,
  Choices,
  Content,
  Control,
  DataSource,
  Figure,
  KeyHelp,
  MapEntry,
  Marker,
  Mode,
  OpenedData,
  Picked,
  Point,
  Problem,
  Progress,
  ShowOptions,
  Size,
  Statistics,
  Unit,
  ViewerOptions,
  ViewState,
  Weather,
} from "./types.js";
export { Viewer, type ViewerEvents } from "./viewer.js";
