import type { Notice, SentError } from "../protocol.js";
import type { Problem, Progress, ViewState } from "../types.js";
import { throttled } from "./time.js";

const INTERVAL_MS = 100;

/** Tells the page what has changed, and no more often than it can use. */
export class Reporter {
  readonly #notify: (notice: Notice) => void;
  /** The last notice of each type that is sent only when it changes, as JSON. */
  readonly #sent = new Map<Notice["type"], string>();
  #progress: Progress | undefined;
  #readState: (() => ViewState | undefined) | undefined;
  readonly #sendProgress = throttled(INTERVAL_MS, () => {
    if (this.#progress) this.#sendIfNew({ type: "progress", progress: this.#progress });
  });
  readonly #sendState = throttled(INTERVAL_MS, () => {
    const state = this.#readState?.();
    if (state) this.#sendIfNew({ type: "state", state });
  });

  constructor(notify: (notice: Notice) => void) {
    this.#notify = notify;
  }

  progress(progress: Progress): void {
    this.#progress = progress;
    this.#sendProgress();
  }

  /** The state is read as it is sent, so that it is never older than the answer to a call. */
  state(read: () => ViewState | undefined): void {
    this.#readState = read;
    this.#sendState();
  }

  /** Has the next state sent even if it is as the last, since the page has been given another. */
  forgetState(): void {
    this.#sent.delete("state");
  }

  problems(problems: Problem[]): void {
    if (problems.length > 0) this.#notify({ type: "problems", problems });
  }

  note(note: string | undefined): void {
    if (note) this.#notify({ type: "note", note });
  }

  /** A failure that comes back in every frame is sent once. */
  failure(error: SentError): void {
    this.#sendIfNew({ type: "error", error });
  }

  #sendIfNew(notice: Notice): void {
    const json = JSON.stringify(notice);
    if (this.#sent.get(notice.type) === json) return;
    this.#sent.set(notice.type, json);
    this.#notify(notice);
  }
}
