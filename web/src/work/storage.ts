// Keeps work in the browser. Each piece is filed under the page's path and the address that opened
// it, so that no course, embed or link can overwrite another.

import * as v from "valibot";

import { SAVED_VERSION, Saved, type Work } from "./work";

const PREFIX = `hornbook ${location.pathname.replace(/index\.html$/, "")} `;

/** `address` is what follows the path: nothing for the user's own work. */
export function keyOf(address: string): string {
  return PREFIX + address;
}

/** Null too if the browser allows no storage. Saving will then say so. */
export function storedText(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function parseSaved(text: string): Work | "newer" | "damaged" {
  try {
    const value: unknown = JSON.parse(text);
    const { version } = v.parse(v.object({ version: v.number() }), value);
    return version > SAVED_VERSION ? "newer" : v.parse(Saved, value);
  } catch {
    return "damaged";
  }
}

/** All the work that is saved for this page, the latest first. */
export function allSaved(): { address: string; work: Work }[] {
  let keys: string[];
  try {
    keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    return [];
  }
  return keys
    .flatMap((key) => {
      const work = parseSaved(storedText(key) ?? "");
      return typeof work === "string" ? [] : [{ address: key.slice(PREFIX.length), work }];
    })
    .sort((first, second) => second.work.savedAt - first.work.savedAt);
}
