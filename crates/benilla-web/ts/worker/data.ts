import { GameData, type Loaded } from "../../wasm/benilla_web.js";
import { BenillaError } from "../errors.js";
import type { SentSource } from "../protocol.js";
import type { Content } from "../types.js";
import { Folder, localFile } from "./folder.js";
import { remoteFiles } from "./http.js";

/** Game files that are open. */
export interface OpenData {
  name: string;
  folder: Folder;
  game: GameData;
}

/** Opens a source. `onRead` is called in the middle of the Rust side's work, so must not call it. */
export async function openData(source: SentSource, onRead: () => void): Promise<OpenData> {
  const isRemote = "url" in source;
  // A URL's query may be a signature, which has no place in messages.
  const name = isRemote ? source.url.replace(/\/?([?#].*)?$/, "") : source.name;
  const files = isRemote
    ? await remoteFiles(source.url)
    : new Map([...source.files].map(([path, file]) => [path, localFile(file)]));
  const folder = new Folder(files, onRead);
  return { name, folder, game: new GameData(folder, name) };
}

export function loadContent(game: GameData, content: Content): Loaded {
  switch (content.kind) {
    case "map":
      return game.map(content.name);
    case "model":
      return game.model(content.name);
    case "unit": {
      const { unit } = content;
      if ("display" in unit) return game.display(unit.display);
      return game.character(unit.race, unit.sex ?? "male");
    }
    default:
      throw new BenillaError("invalid", `invalid content: there is no kind ${content.kind}`);
  }
}
