/** Turns whatever a browser gives for a folder or some files into one list of files. */

import { BenillaError } from "./errors.js";
import type { SentSource } from "./protocol.js";
import type { DataSource } from "./types.js";

/** A folder with more files than this is no game's. An extracted 1.12.1 has about 100,000. */
const MAX_FILES = 500_000;

type FilesByPath = Map<string, File>;

/** Lists a source's files without reading any. A `DataTransfer` is emptied before any wait. */
export async function toSentSource(source: DataSource): Promise<SentSource> {
  if (typeof source === "string" || source instanceof URL) {
    return { url: folderUrl(source) };
  }
  const files: FilesByPath = new Map();
  try {
    if (source instanceof DataTransfer) {
      await addDropped(files, source);
    } else if ("kind" in source) {
      await addHandle(files, source, source.name);
    } else {
      for (const file of source) add(files, file.webkitRelativePath || file.name, file);
    }
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
    throw new BenillaError("bad-data", `the folder cannot be read: ${error.message}`);
  }
  return withoutCommonFolder(files);
}

function folderUrl(source: URL | string): string {
  const url = URL.parse(source, document.baseURI);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new BenillaError("invalid", `${String(source)} is not the http or https URL of a folder`);
  }
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  return url.href;
}

function add(files: FilesByPath, path: string, file: File): void {
  if (files.size >= MAX_FILES) {
    throw new BenillaError("not-game-data", `the folder has more than ${MAX_FILES} files`);
  }
  files.set(path, file);
}

async function addDropped(files: FilesByPath, dropped: DataTransfer): Promise<void> {
  const folders = [];
  for (const item of dropped.items) {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) folders.push(entry);
    else if (file) add(files, file.name, file);
  }
  await Promise.all(folders.map((folder) => addEntry(files, folder)));
}

async function addEntry(files: FilesByPath, entry: FileSystemEntry): Promise<void> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => {
      (entry as FileSystemFileEntry).file(resolve, reject);
    });
    add(files, entry.fullPath.slice(1), file);
    return;
  }
  // A reader gives a folder's entries in batches, and then an empty one.
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => {
      reader.readEntries(resolve, reject);
    });
    if (batch.length === 0) return;
    await Promise.all(batch.map((child) => addEntry(files, child)));
  }
}

async function addHandle(
  files: FilesByPath,
  handle: FileSystemDirectoryHandle | FileSystemFileHandle,
  path: string,
): Promise<void> {
  if (handle.kind === "file") {
    add(files, path, await handle.getFile());
    return;
  }
  for await (const child of handle.values()) await addHandle(files, child, `${path}/${child.name}`);
}

/** Names the source after its one folder, or else after its first file. */
function withoutCommonFolder(files: FilesByPath): SentSource {
  const [first] = files.keys();
  if (first === undefined) throw new BenillaError("not-game-data", "no files were given");
  const name = first.split("/", 1).join();
  const prefix = `${name}/`;
  const inside: FilesByPath = new Map();
  for (const [path, file] of files) {
    if (!path.startsWith(prefix)) return { name, files };
    inside.set(path.slice(prefix.length), file);
  }
  return { name, files: inside };
}
