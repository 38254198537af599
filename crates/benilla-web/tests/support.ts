// What the tests share: their files, a server, and a page that must not fail or call other hosts.

import { fileURLToPath } from "node:url";
import { test as base, expect } from "@playwright/test";
import { preview } from "vite";

import { gameFolder } from "../game-folder.ts";

/** A path in the workspace's `target` folder. */
export function built(path: string): string {
  return fileURLToPath(new URL(`../../../target/${path}`, import.meta.url));
}

/** The game folder that `write_isle` has written. */
export const ISLE = built("web-test/WoW");

interface Fixtures {
  /** Serves a folder on localhost, with a game folder at /data/, and gives its address. */
  serve: (site: string, data?: string) => Promise<string>;
}

export const test = base.extend<Fixtures>({
  page: async ({ page }, use) => {
    const troubles: string[] = [];
    page.on("pageerror", (error) => troubles.push(String(error)));
    await page.route(
      (url) => url.protocol.startsWith("http") && url.hostname !== "localhost",
      (route) => {
        troubles.push(`a request for ${route.request().url()}`);
        return route.abort();
      },
    );
    await use(page);
    expect(troubles).toEqual([]);
  },
  serve: async ({ page }, use) => {
    const servers: { close(): Promise<void> }[] = [];
    await use(async (site, data) => {
      const server = await preview({
        configFile: false,
        appType: "mpa",
        logLevel: "error",
        build: { outDir: site },
        preview: { host: "localhost", port: 0 },
        plugins: data ? [gameFolder(data)] : [],
      });
      servers.push(server);
      return server.resolvedUrls?.local[0] ?? "";
    });
    await page.goto("about:blank");
    for (const server of servers) await server.close();
  },
});
