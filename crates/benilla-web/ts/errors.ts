/**
 * What kind of failure a {@link BenillaError} is.
 *
 * - `no-webgpu`: the browser has no WebGPU, or no adapter that is good enough.
 * - `not-game-data`: the folder or the files hold nothing of the game.
 * - `network`: a URL cannot be fetched, or its host does not answer range requests.
 * - `no-data`: the call needs data, and none is open.
 * - `not-found`: the data has no such map, model or unit.
 * - `bad-data`: a file is damaged, of another version, or past a limit.
 * - `invalid`: an argument is out of range, or the call does not suit what is shown.
 * - `superseded`: a later call showed or opened something else first.
 * - `device`: the graphics device failed, and could not be opened again.
 * - `stopped`: the viewer was disposed of, or its worker has crashed.
 */
export type ErrorCode =
  | "no-webgpu"
  | "not-game-data"
  | "network"
  | "no-data"
  | "not-found"
  | "bad-data"
  | "invalid"
  | "superseded"
  | "device"
  | "stopped";

/** Every failure of the package. Its message may hold names from files: show it as text. */
export class BenillaError extends Error {
  override readonly name = "BenillaError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}
