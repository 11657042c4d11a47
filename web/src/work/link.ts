// Work as the fragment of a link: `#v1.`, then its JSON, deflated and in URL-safe base 64.

import * as v from "valibot";

import { handoutFacts, studentCopy } from "../engine/local";
import { readAtMost } from "./files";
import { MOST_BYTES, MOST_FILES, Shared, blank } from "./work";

const VERSION = "1";
/** Browsers take no address much longer. */
const LONGEST = 1_000_000;

const FORM = /^#v(\d+)\.(.*)$/s;
const TOO_LARGE = `it holds more than ${MOST_BYTES / 1e6} MB or ${MOST_FILES} files`;

export function isLink(fragment: string): boolean {
  return FORM.test(fragment);
}

/** Without the handout's hidden questions, and the files that only those are given. */
function forStudents({ files, open, query, handout }: Shared): Shared {
  if (!handout) return { files, open, query, handout };
  const { text, given } = studentCopy(handout.text);
  const lastPart = (name: string): string => name.slice(name.lastIndexOf("/") + 1).toLowerCase();
  const secret = handoutFacts(handout.text)
    .given.filter((name) => !given.includes(name))
    .map(lastPart);
  const rest = files.filter(
    (file) => !secret.includes(lastPart(file.name)) && file.text !== handout.text,
  );
  return {
    files: rest.length > 0 ? rest : blank().files,
    open,
    query,
    handout: { ...handout, text },
  };
}

/** Throws the reason if there can be none. */
export async function fragmentOf(shared: Shared): Promise<string> {
  const { files, open, query, handout } = forStudents(shared);
  const json = new Blob([JSON.stringify({ files, open, query, handout })]);
  if (json.size > MOST_BYTES || files.length > MOST_FILES) throw new Error(TOO_LARGE);
  const bytes = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(
    Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""),
  );
  if (base64.length > LONGEST) throw new Error("it would be too long for a browser");
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

async function unpack(base64: string): Promise<Shared | undefined> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  const bytes = await readAtMost(packed.stream().pipeThrough(new DecompressionStream("deflate")));
  return bytes && v.parse(Shared, JSON.parse(new TextDecoder().decode(bytes)));
}

/** Throws the reason if it cannot be opened. */
export async function sharedIn(fragment: string): Promise<Shared> {
  const [, version, base64 = ""] = FORM.exec(fragment) ?? [];
  if (version !== VERSION) throw new Error("it was made by a newer Hornbook");
  const shared = await unpack(base64).catch(() => {
    throw new Error("it is damaged, perhaps cut short when it was copied");
  });
  if (!shared || shared.files.length > MOST_FILES) throw new Error(TOO_LARGE);
  return shared;
}
