// Numbers, names and messages as the page shows them.

/** Such as `07:05`. */
export function clockTime(minuteOfDay: number): string {
  const minutes = Math.floor(minuteOfDay);
  const twoDigits = (number: number) => String(number).padStart(2, "0");
  return `${twoDigits(Math.floor(minutes / 60))}:${twoDigits(minutes % 60)}`;
}

/** Such as `1 file` or `20,000 files`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Splits a game file's name at its last separator. */
export function splitPath(path: string): { folder: string; file: string } {
  const separator = Math.max(path.lastIndexOf("\\"), path.lastIndexOf("/"));
  return { folder: path.slice(0, Math.max(separator, 0)), file: path.slice(separator + 1) };
}

/** The form in which two spellings of a game file's name are equal. */
export function comparable(name: string): string {
  return name.toLowerCase().replaceAll("\\", "/");
}

/** Makes a sentence of a message from the package. One that opens with a name keeps its case. */
export function sentence(message: string): string {
  const opensWithWord = /^(the|this|there|a|an|no|its|cannot|only) /.test(message);
  return `${opensWithWord ? message.charAt(0).toUpperCase() + message.slice(1) : message}.`;
}

/** What went wrong, as a sentence. */
export function reasonOf(error: unknown): string {
  return sentence(error instanceof Error ? error.message.replace(/\.$/, "") : String(error));
}
