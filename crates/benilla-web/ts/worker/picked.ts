import type { Picked } from "../types.js";

/** A {@link Picked} as `benilla pick --json` writes it, and as the Rust side gives it. */
export interface RawPicked extends Omit<Picked, "areaId" | "uniqueId"> {
  area_id?: number;
  unique_id?: number;
}

export function toPicked({ area_id, unique_id, ...rest }: RawPicked): Picked {
  return { ...rest, areaId: area_id, uniqueId: unique_id };
}
