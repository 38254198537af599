/** A point in yards: x north, y west and z up, as the game and its servers have it. */
export type Point = readonly [x: number, y: number, z: number];

/** Where the eye is, and where it looks. */
export interface Camera {
  eye: Point;
  /** Degrees from north towards west. */
  yaw: number;
  /** Degrees above the horizon, from -90 to 90. The viewer keeps it within 88.8. */
  pitch: number;
}

/** How input moves the camera. Only a model or a unit can be orbited. */
export type Mode = "fly" | "walk" | "orbit";

/** What falls from the sky. */
export type Weather = "fine" | "rain" | "snow" | "sand";

/**
 * Where game files come from. Each may be the game's folder, its `Data` folder, or loose files.
 *
 * - A `FileList` or files, from `<input type="file">` with or without `webkitdirectory`.
 * - A `DataTransfer`, from a `drop` event. Pass it before the event's handler awaits anything.
 * - A `FileSystemDirectoryHandle`, from `showDirectoryPicker`.
 * - The URL of a folder, on a host that answers range requests.
 */
export type DataSource =
  FileList | readonly File[] | DataTransfer | FileSystemDirectoryHandle | URL | string;

/** A map of the open data. */
export interface MapEntry {
  /** The map's directory under `World\Maps`, by which it is shown. */
  name: string;
  /** What the game calls the map, if `Map.dbc` says. */
  title?: string;
  /** The map's id in `Map.dbc`. */
  id?: number;
}

/** What was found in a {@link DataSource}. */
export interface OpenedData {
  /** The folder's name, its URL, or the first file's name. */
  name: string;
  /** There are none among a few loose models. */
  maps: MapEntry[];
}

/** A creature by its id in `CreatureDisplayInfo`, or a character by its race, such as `troll`. */
export type Unit = { display: number } | { race: string; sex?: "male" | "female" };

/** What is on the canvas. */
export type Content =
  | { kind: "demo" }
  | { kind: "map"; name: string }
  | { kind: "model"; name: string }
  | { kind: "unit"; unit: Unit };

/** How to start showing something. */
export interface ShowOptions {
  /** By default the camera frames a model, or stands over the middle of a map. */
  camera?: Camera;
}

/** Where the figure stands. */
export interface Figure {
  feet: Point;
  /** Degrees from north towards west. */
  facing: number;
}

/** The animations or the skins of a model or a unit. Other content has none. */
export interface Choices {
  /** The variations of an animation have the same name. */
  names: string[];
  /** The index of the one that shows. A skin counts only once it has been chosen. */
  current?: number;
}

/** How the content is looked at. Input changes it, and so do the viewer's setters. */
export interface ViewState {
  content: Content;
  camera: Camera;
  mode: Mode;
  /** Whether there is a model or a unit to orbit. */
  canOrbit: boolean;
  /** The figure that the camera follows, while the mode is `walk`. */
  figure?: Figure;
  /** The minute of the day, from 0 up to 1440. */
  minute: number;
  weather: Weather;
  ghost: boolean;
  /** Whether animations, water and weather stand still. The camera moves all the same. */
  paused: boolean;
  animations: Choices;
  skins: Choices;
}

/** One line of a list of keys. */
export interface KeyHelp {
  /** Keys with spaces between them, such as `W A S D`, or a gesture in lower case. */
  label: string;
  meaning: string;
}

/** What a key does while it is held. A host's own buttons can hold these too. */
export type Control =
  | "forward"
  | "back"
  | "left"
  | "right"
  | "rise"
  | "sink"
  | "turnLeft"
  | "turnRight"
  | "tiltUp"
  | "tiltDown"
  | "otherSpeed"
  | "earlier"
  | "later";

/** The thing at a pixel. */
export interface Picked {
  kind: "terrain" | "building" | "model" | "liquid";
  point: Point;
  normal: Point;
  /** Yards from the eye. */
  distance: number;
  /** The file of a model, a building or a tile, or the kind of a liquid. */
  name?: string;
  /** The tile's column and row, such as `32_48`. */
  tile?: string;
  /** The chunk's number in its tile. */
  chunk?: number;
  /** The column and the row of the cell in its chunk. */
  cell?: [column: number, row: number];
  /** The chunk's id in `AreaTable`. */
  areaId?: number;
  /** The number of the building's group. */
  group?: number;
  /** The name in the placement. For a doodad inside a building, that is the building's. */
  placement?: string;
  /** The placement's id in its map. */
  uniqueId?: number;
}

/** A pin in the world. Walls and hills hide it. */
export interface Marker {
  position: Point;
  /** Text over the pin. */
  label?: string;
  /** Any CSS colour. The default is gold. */
  color?: string;
}

/** The size of a picture, in pixels. */
export interface Size {
  width: number;
  height: number;
}

/** How loading is getting on. */
export interface Progress {
  /** False once everything in reach of the camera is there. */
  loading: boolean;
  /** Bytes read from the open data so far. */
  bytesRead: number;
  /** The tiles in reach of the camera that are still to come. */
  missingTiles: number;
}

/** Something that loading carried on past. Its texts come from files: show them as text. */
export interface Problem {
  /** A file is missing, something else was left out, or a file could not be used. */
  kind: "missing" | "warning" | "error";
  /** A whole sentence, without its full stop. */
  message: string;
  /** The name of a missing file. */
  file?: string;
}

/** What the viewer has cost so far. */
export interface Statistics {
  /** Bytes read from the open data, or fetched from its host. */
  bytesRead: number;
  /** The reads or requests that those took. */
  reads: number;
  /** The size of the WebAssembly memory, which never shrinks. */
  wasmBytes: number;
  /** Frames drawn on the canvas. */
  frames: number;
  /** Milliseconds from the last call that showed something to its first complete picture. */
  firstPictureMs?: number;
  /** What `bytesRead` was at that picture. */
  firstPictureBytes?: number;
}

/** How to create a viewer. */
export interface ViewerOptions {
  /** Whether the mouse, keys and touches on the canvas move the camera. The default is true. */
  input?: boolean;
  /** Drawn pixels for each CSS pixel. The default is the display's, up to 2. */
  pixelRatio?: number;
  /** Whether edges are smoothed, by four samples. The default is true, but for a software device. */
  antialias?: boolean;
}
