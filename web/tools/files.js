// Gathers a program's files from the disk, for a Prolog that has only files in memory.

import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";

/**
 * A file, and those whose paths stand in it between quotes. Each is named by its path from the root.
 * @param {string} path
 */
export function filesFrom(path) {
  const paths = new Set([resolve(path)]);
  const files = [];
  for (const own of paths) {
    const text = readFileSync(own, "utf8");
    files.push({ name: own.slice(1), text });
    for (const [, quoted = ""] of text.matchAll(/'([\w./-]+)'/g)) {
      const named = ["", ".pl"].map((ending) => resolve(dirname(own), quoted + ending));
      named
        .filter((it) => statSync(it, { throwIfNoEntry: false })?.isFile())
        .forEach((it) => paths.add(it));
    }
  }
  return files;
}
