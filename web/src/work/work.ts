// What the user is working on, and the stored forms of it. A stored form is never changed once it
// has been released: add a version, a way to read the old one, and a fixture in web/tests.

import * as v from "valibot";

import type { TextFile } from "../engine/protocol";

/** The most bytes in one file, and in all that a link holds. */
export const MOST_BYTES = 2_000_000;
export const MOST_FILES = 100;

export function isFileName(name: string): boolean {
  const isPart = (part: string): boolean => /^[^\p{Cc}\\#]+$/u.test(part) && !/^\.\.?$/.test(part);
  return name.length <= 200 && name.split("/").every(isPart);
}

const File = v.object({ name: v.pipe(v.string(), v.check(isFileName)), text: v.string() });

const areDistinct = (files: TextFile[]): boolean =>
  new Set(files.map((it) => it.name)).size === files.length;

/** Version 1 of what a link holds. */
export const Shared = v.object({
  files: v.pipe(v.array(File), v.minLength(1), v.check(areDistinct)),
  /** The file that is being looked at. */
  open: v.string(),
  query: v.string(),
  handout: v.nullable(File),
});

export const SAVED_VERSION = 1;

export const Saved = v.object({
  version: v.literal(SAVED_VERSION),
  ...Shared.entries,
  /** Earlier queries, the latest last. */
  history: v.array(v.string()),
  /** The files as they were given, before any change. */
  originals: v.array(File),
  /** In milliseconds since 1970. */
  savedAt: v.number(),
});

export type Shared = v.InferOutput<typeof Shared>;
export type Work = v.InferOutput<typeof Saved>;

export function newWork(shared: Shared): Work {
  return { version: SAVED_VERSION, ...shared, history: [], originals: shared.files, savedAt: 0 };
}

export function workOn(name: string, text: string, query = ""): Shared {
  return { files: [{ name, text }], open: name, query, handout: null };
}

export function blank(): Shared {
  return workOn("main.pl", "");
}

export function isNotebook(name: string): boolean {
  return /\.swinb$/i.test(name);
}

export function openFile({ files, open }: Shared): TextFile {
  return files.find((file) => file.name === open) ?? files[0] ?? { name: open, text: "" };
}

/** With the file in place of any of its name. */
export function withFile(files: TextFile[], file: TextFile): TextFile[] {
  const isNew = files.every((other) => other.name !== file.name);
  return isNew ? [...files, file] : files.map((other) => (other.name === file.name ? file : other));
}

/** A name that no file has, such as `lab-earlier.pl` or `lab-earlier-2.pl`. */
export function nameBeside(files: TextFile[], name: string, word: string): string {
  for (let count = 1; ; count++) {
    const other = name.replace(/(\.[^./]*)?$/, `-${word}${count > 1 ? `-${count}` : ""}$1`);
    if (files.every((file) => file.name !== other)) return other;
  }
}
