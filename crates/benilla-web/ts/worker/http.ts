/**
 * Finds the files of a folder on a web host, and reads them by range requests.
 *
 * A host does not list its folders. It may say what it has in a `files.json`. Otherwise it is asked
 * for each archive that the game would open, in the spellings that installs have.
 */

import { BenillaError } from "../errors.js";
import type { RandomAccessFile } from "./folder.js";

const INDEX = "files.json";
const DATA_FOLDERS = ["", "Data/", "data/"];
const BASE_ARCHIVES = "dbc terrain model texture wmo misc interface".split(" ");
const PATCH_SUFFIXES = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ".split("");
const PATCHES = ["patch", ...PATCH_SUFFIXES.map((suffix) => `patch-${suffix}`)];
const PARTIAL_CONTENT = 206;
/** Object stores answer 403 for a file that is not there. */
const ABSENT = [403, 404, 410];
/** A read that takes longer fails, since it holds up the frames. */
const TIMEOUT_MS = 60_000;

type Files = Map<string, RandomAccessFile>;

/** The files of the folder at `url`, by their paths. */
export async function remoteFiles(url: string): Promise<Files> {
  const paths = (await readIndex(url)) ?? (await findArchives(url));
  const [first] = paths;
  if (first === undefined) {
    const expected = `terrain.MPQ or another archive of 1.12.1, in it or in Data/, or a ${INDEX}`;
    throw new BenillaError("not-game-data", `${url} has no game files; expected ${expected}`);
  }
  await checkRanges(fileUrl(url, paths.find((path) => /\.mpq$/i.test(path)) ?? first));
  return new Map(paths.map((path) => [path, remoteFile(fileUrl(url, path))]));
}

/** The folder's query stays, since it may be a signature. */
function fileUrl(folder: string, path: string): string {
  const url = new URL(folder);
  url.pathname += path.split("/").map(encodeURIComponent).join("/");
  return url.href;
}

async function readIndex(folder: string): Promise<string[] | undefined> {
  const url = fileUrl(folder, INDEX);
  const response = await request(url, {});
  if (!response) return undefined;
  const paths: unknown = await response.json().catch(() => undefined);
  if (Array.isArray(paths) && paths.every(isPath)) return paths;
  throw new BenillaError("bad-data", `${url} is not a JSON array of paths inside its folder`);
}

function isPath(path: unknown): path is string {
  return typeof path === "string" && path.split("/").every((part) => !/^\.{0,2}$/.test(part));
}

async function findArchives(url: string): Promise<string[]> {
  for (const folder of DATA_FOLDERS) {
    const base = await findStems(url, folder, BASE_ARCHIVES);
    if (base.length > 0) return [...base, ...(await findStems(url, folder, PATCHES))];
  }
  return [];
}

/** The first spelling of each archive that the host has. */
async function findStems(url: string, folder: string, stems: string[]): Promise<string[]> {
  const find = async (stem: string) => {
    const lower = stem.toLowerCase();
    for (const name of new Set([`${stem}.MPQ`, `${stem}.mpq`, `${lower}.mpq`, `${lower}.MPQ`])) {
      if (await request(fileUrl(url, folder + name), { method: "HEAD" })) return [folder + name];
    }
    return [];
  };
  return (await Promise.all(stems.map(find))).flat();
}

/** A host that ignores ranges would send a whole archive for each read. */
async function checkRanges(url: string): Promise<void> {
  const response = await request(url, { headers: { Range: "bytes=0-1" } });
  if (!response)
    throw new BenillaError("network", `${url} is listed in ${INDEX}, and is not there`);
  await response.body?.cancel();
  if (response.status !== PARTIAL_CONTENT) {
    throw new BenillaError("network", `the host of ${url} does not answer range requests`);
  }
}

/** Fetches a file, unless the host lacks it. Some hosts answer with their front page instead. */
async function request(url: string, options: RequestInit): Promise<Response | undefined> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const response = await fetch(url, { ...options, signal }).catch(() => {
    const why = "its host is down, or does not allow this page to read it (CORS)";
    throw new BenillaError("network", `cannot fetch ${url}: ${why}`);
  });
  if (ABSENT.includes(response.status)) return undefined;
  if (!response.ok) throw new BenillaError("network", `${url} gave the status ${response.status}`);
  return response.headers.get("Content-Type")?.startsWith("text/html") ? undefined : response;
}

function remoteFile(url: string): RandomAccessFile {
  let size: number | undefined;
  return {
    size: () => (size ??= requestSize(url)),
    read(start, end) {
      const answer = requestNow("GET", url, `bytes=${start}-${end - 1}`);
      const bytes = new Uint8Array(answer.response as ArrayBuffer);
      if (bytes.length !== end - start) {
        throw new Error(`its host sent ${bytes.length} bytes for a range of ${end - start}`);
      }
      return bytes;
    },
  };
}

/** With a range, the length is that of the file and never of a compressed copy. */
function requestSize(url: string): number {
  const length = requestNow("HEAD", url, "bytes=0-").getResponseHeader("Content-Length");
  if (length === null) throw new Error("its host does not give its length");
  return Number(length);
}

function requestNow(method: string, url: string, range: string): XMLHttpRequest {
  const request = new XMLHttpRequest();
  request.open(method, url, false);
  request.responseType = "arraybuffer";
  request.timeout = TIMEOUT_MS;
  request.setRequestHeader("Range", range);
  request.send();
  if (request.status >= 300) throw new Error(`its host gave the status ${request.status}`);
  return request;
}
