import { BenillaError } from "../errors.js";
import type { SentError } from "../protocol.js";

/** Gives anything that was thrown its code. The Rust side throws `SentError`s, unless it crashes. */
export function toSentError(thrown: unknown): SentError {
  if (thrown instanceof BenillaError) return { code: thrown.code, message: thrown.message };
  // An argument that is not of its declared type fails like this.
  if (thrown instanceof TypeError) return { code: "invalid", message: thrown.message };
  if (thrown instanceof Error) {
    return { code: "stopped", message: `the viewer has crashed: ${thrown.message}` };
  }
  return thrown as SentError;
}
