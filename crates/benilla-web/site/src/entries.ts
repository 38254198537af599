// The rows of the lists of maps and models, and the search among them.

import type { Content, MapEntry } from "benilla-web";

import { comparable, splitPath } from "./format";

/** Something that can be shown. */
export interface Entry {
  content: Content;
  title: string;
  detail: string;
  /** A word or a number at the row's end. */
  tag: string;
  /** What a search looks in. */
  searchText: string;
}

export const DEMO: Entry = {
  content: { kind: "demo" },
  title: "Demo valley",
  detail: "Generated, with no game files",
  tag: "",
  searchText: "demo valley",
};

export function mapEntry({ name, title, id }: MapEntry): Entry {
  return {
    content: { kind: "map", name },
    title: title || name,
    detail: `World\\Maps\\${name}`,
    tag: id === undefined ? "" : `map ${id}`,
    searchText: comparable(`${title ?? ""} ${name} ${id ?? ""}`),
  };
}

export function modelEntry(name: string): Entry {
  const { folder, file } = splitPath(name);
  return {
    content: { kind: "model", name },
    title: file,
    detail: folder,
    tag: /\.wmo$/i.test(name) ? "building" : "",
    searchText: comparable(name),
  };
}

/** The entries that have every word of a query. Those whose title starts with it come first. */
export function search(entries: readonly Entry[], query: string): readonly Entry[] {
  const words = comparable(query)
    .split(/[\s*]+/)
    .filter(Boolean);
  const [firstWord] = words;
  if (firstWord === undefined) return entries;
  const best = [];
  const rest = [];
  for (const entry of entries) {
    if (!words.every((word) => entry.searchText.includes(word))) continue;
    if (entry.title.toLowerCase().startsWith(firstWord)) best.push(entry);
    else rest.push(entry);
  }
  return best.concat(rest);
}

/** Whether two contents are the same map or file, however they are spelled. */
export function isSameContent(a: Content, b: Content): boolean {
  const key = (content: Content) => ("name" in content ? comparable(content.name) : "");
  return a.kind === b.kind && key(a) === key(b);
}
