/** A folder as the Rust side reads it: at once, and in pieces. Only a worker may do that. */

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

/** A file that can be read from any position. */
export interface RandomAccessFile {
  size(): number;
  /** The bytes from `start` up to `end`, which lie inside the file. */
  read(start: number, end: number): Uint8Array;
}

/** A file that the user has chosen or dropped. */
export function localFile(file: File): RandomAccessFile {
  return {
    size: () => file.size,
    read: (start, end) =>
      new Uint8Array(new FileReaderSync().readAsArrayBuffer(file.slice(start, end))),
  };
}

/** A tree of files, which counts what is read. Paths have `/` between their parts. */
export class Folder {
  bytesRead = 0;
  reads = 0;
  readonly #files: Map<string, RandomAccessFile>;
  readonly #onRead: () => void;

  constructor(files: Map<string, RandomAccessFile>, onRead: () => void) {
    this.#files = files;
    this.#onRead = onRead;
  }

  paths(): string[] {
    return [...this.#files.keys()];
  }

  size(path: string): number {
    return this.#file(path).size();
  }

  read(path: string, start: number, end: number): Uint8Array {
    const bytes = this.#file(path).read(start, end);
    this.bytesRead += bytes.length;
    this.reads += 1;
    this.#onRead();
    return bytes;
  }

  #file(path: string): RandomAccessFile {
    const file = this.#files.get(path);
    if (!file) throw new Error("there is no such file");
    return file;
  }
}
