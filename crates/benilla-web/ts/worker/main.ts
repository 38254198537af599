/** The worker's entry. */

import { expose } from "comlink";

import type { WorkerApi } from "../protocol.js";
import { toSentError } from "./failure.js";
import { Session } from "./session.js";

let session: Session;

/** Of an `Error`, only the message would reach the page. A plain object keeps its code. */
async function withSentError<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (thrown) {
    // eslint-disable-next-line @typescript-eslint/only-throw-error
    throw toSentError(thrown);
  }
}

const api: WorkerApi = {
  start: (setup, notify) =>
    withSentError(async () => {
      session = await Session.start(setup, notify);
    }),
  call: (name, args) =>
    withSentError(() => (session[name] as (...args: unknown[]) => unknown)(...args)),
};
expose(api);
