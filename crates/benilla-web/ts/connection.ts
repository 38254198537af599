import { wrap } from "comlink";

import { BenillaError } from "./errors.js";
import type { Calls, SentError } from "./protocol.js";

type Answer<K extends keyof Calls> = Awaited<ReturnType<Calls[K]>>;

/** The page's end of the worker. */
export class Connection {
  readonly #worker = new Worker(new URL("./worker/main.js", import.meta.url), { type: "module" });
  readonly #remote = wrap<Record<keyof Calls, (...args: unknown[]) => unknown>>(this.#worker);
  readonly #onError: (error: BenillaError) => void;
  /** Rejects each call that has no answer yet. */
  readonly #pending = new Set<(error: BenillaError) => void>();
  #stopped: BenillaError | undefined;

  /** `onError` hears of the failures that no call is waiting for. */
  constructor(onError: (error: BenillaError) => void) {
    this.#onError = onError;
    this.#worker.addEventListener("error", (event) => {
      const why = event.message || "its script did not load";
      const error = new BenillaError("stopped", `the viewer's worker has stopped: ${why}`);
      this.#stop(error);
      onError(error);
    });
  }

  /** Calls the worker, and waits for its answer. */
  call<K extends keyof Calls>(name: K, ...args: Parameters<Calls[K]>): Promise<Answer<K>> {
    if (this.#stopped) return Promise.reject(this.#stopped);
    return new Promise((resolve, reject) => {
      this.#pending.add(reject);
      const answer = this.#remote[name](...args) as Promise<Answer<K>>;
      void answer
        .then(resolve, (thrown: unknown) => {
          const { code, message } = thrown as SentError;
          // An argument that cannot be sent fails on this side, with the browser's own error.
          reject(new BenillaError(thrown instanceof Error ? "invalid" : code, message));
        })
        .finally(() => this.#pending.delete(reject));
    });
  }

  /** Calls the worker, and does not wait. */
  send<K extends keyof Calls>(name: K, ...args: Parameters<Calls[K]>): void {
    this.call(name, ...args).catch((error: unknown) => {
      if (!this.#stopped) this.#onError(error as BenillaError);
    });
  }

  /** Ends the worker. */
  close(): void {
    this.#stop(new BenillaError("stopped", "the viewer has been disposed of"));
  }

  #stop(error: BenillaError): void {
    this.#stopped ??= error;
    this.#worker.terminate();
    for (const reject of this.#pending) reject(error);
    this.#pending.clear();
  }
}
