import { proxy, transfer, wrap } from "comlink";

import { BenillaError } from "./errors.js";
import type { Calls, Notice, SentError, Setup, WorkerApi } from "./protocol.js";

type Answer<K extends keyof Calls> = Awaited<ReturnType<Calls[K]>>;

/** The page's end of the worker. */
export class Connection {
  readonly #worker = new Worker(new URL("./worker/main.js", import.meta.url), { type: "module" });
  readonly #remote = wrap<WorkerApi>(this.#worker);
  readonly #onError: (error: BenillaError) => void;
  /** Rejects each call that has no answer yet. */
  readonly #pending = new Set<(error: BenillaError) => void>();
  #stopped: BenillaError | undefined;

  /** `onError` hears of the failures that no call is waiting for. */
  constructor(onError: (error: BenillaError) => void) {
    this.#onError = onError;
    this.#worker.addEventListener("error", (event) => {
      const why = event.message || "its script did not load";
      this.fail(new BenillaError("stopped", `the viewer's worker has stopped: ${why}`));
    });
  }

  /** Hands the canvas to the worker, which from then on calls `hear` with its notices. */
  start(setup: Setup, hear: (notice: Notice) => void): Promise<void> {
    return this.#ask(() => this.#remote.start(transfer(setup, [setup.canvas]), proxy(hear)));
  }

  /** Calls the worker, and waits for its answer. */
  call<K extends keyof Calls>(name: K, ...args: Parameters<Calls[K]>): Promise<Answer<K>> {
    return this.#ask(() => this.#remote.call(name, args) as Promise<Answer<K>>);
  }

  /** Calls the worker, and does not wait. */
  send<K extends keyof Calls>(name: K, ...args: Parameters<Calls[K]>): void {
    this.call(name, ...args).catch((error: unknown) => {
      this.fail(error as BenillaError);
    });
  }

  /** Reports a failure that no call is waiting for, and ends a worker that cannot go on. */
  fail(error: BenillaError): void {
    if (this.#stopped) return;
    if (error.code === "device" || error.code === "stopped") this.stop(error);
    this.#onError(error);
  }

  /** Ends the worker. Every call then rejects with `error`. */
  stop(error: BenillaError): void {
    this.#stopped ??= error;
    this.#worker.terminate();
    for (const reject of this.#pending) reject(error);
    this.#pending.clear();
  }

  #ask<T>(question: () => Promise<T>): Promise<T> {
    if (this.#stopped) return Promise.reject(this.#stopped);
    return new Promise((resolve, reject) => {
      this.#pending.add(reject);
      void question()
        .then(resolve, (thrown: unknown) => {
          const { code, message } = thrown as SentError;
          // An argument that cannot be sent fails on this side, with the browser's own error.
          const error = new BenillaError(thrown instanceof Error ? "invalid" : code, message);
          if (error.code === "stopped") this.fail(error);
          reject(error);
        })
        .finally(() => this.#pending.delete(reject));
    });
  }
}
