// Types and helpers shared by the drivers of the JavaScript peers.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";

/**
 * Runs a round's untimed setup, and returns the function to time, which returns the checksum.
 * @typedef {(size: number, iterationCount: number) => () => number} Round
 * @typedef {Record<string, Round>} Driver The rounds by operation.
 */

/**
 * Imports `name` from node_modules, NODE_PATH or npm's global directory. Returns null if absent.
 * @param {string} name
 * @returns {Promise<any>}
 */
export async function importOptionalPackage(name) {
  const globalDirectory = join(dirname(process.execPath), "../lib/");
  for (const base of [import.meta.url, globalDirectory, "/usr/local/lib/"]) {
    let file;
    try {
      file = createRequire(base).resolve(name);
    } catch (error) {
      if (/** @type {NodeJS.ErrnoException} */ (error).code === "MODULE_NOT_FOUND") continue;
      throw error;
    }
    return import(pathToFileURL(file).href);
  }
  return null;
}
